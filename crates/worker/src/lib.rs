//! The worker: takes jobs from a coordinator, plays them on plain threads, and keeps each result
//! until the coordinator has it on disk.

mod background;
mod backoff;
mod build;
mod cache;
mod config;
mod connection;
mod cpu;
mod downloader;
mod external;
mod failure;
mod idle;
mod jobs;
#[doc(hidden)]
pub mod local;
mod slots;
mod speed;
#[cfg(all(test, unix))]
mod tests;
mod worker;
mod workspace;

pub use backoff::Backoff;
pub use config::Config;
#[doc(hidden)]
pub use worker::this_machine;
pub use worker::{WorkerError, run};
