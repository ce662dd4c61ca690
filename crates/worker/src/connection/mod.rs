//! Talks to the coordinator. The protocol's messages stay in this module.

mod call;
mod downloader;
mod messages;

pub(crate) use self::call::Call;
pub(crate) use self::downloader::Downloader;
