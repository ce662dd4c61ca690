//! The worker: takes jobs from a coordinator, plays them on plain threads, and keeps each result
//! until the coordinator has it on disk.

mod background;
mod backoff;
mod build;
mod cache;
mod call;
mod external;
mod fault;
mod idle;
mod jobs;
mod link;
mod materials;
mod setups;
mod slots;
mod speed;
#[cfg(all(test, unix))]
mod tests;
mod worker;

pub use backoff::Backoff;
pub use worker::{Config, WorkerError, run};
