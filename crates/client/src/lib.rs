//! Internal to Rokade, with no promise of stability: the client of a coordinator.
//!
//! A [`Connection`] makes the calls, and takes and gives plain values. A [`draft::Draft`] puts a
//! request together from [`settings`] or from a [`spec_file`]. Nothing here prints, and only
//! [`programs`] starts a program, when its caller asks for that.

#![doc(hidden)]
#![warn(unreachable_pub)]
#![allow(missing_docs, reason = "an internal crate documents what a name does not say")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod changes;
mod connection;
mod downloads;
pub mod draft;
mod error;
mod files;
mod notice;
pub mod programs;
pub mod project;
mod run_name;
pub mod settings;
pub mod spec_file;
mod temporary;

mod url;

pub use self::connection::{
    Access, Connection, Invitation, News, Pairs, Pruned, Scope, Search, Updates,
};
pub use self::downloads::{Downloads, web_agent};
pub use self::error::{Error, ErrorKind, Result};
pub use self::notice::{Listener, Notice};
pub use self::run_name::RunName;
pub use self::temporary::Temporary;
