//! The worker: takes jobs from a coordinator, plays them on plain threads, and keeps each result
//! until the coordinator has it on disk.

mod backoff;
mod cache;
mod call;
mod jobs;
mod materials;
mod slots;
mod speed;
mod worker;

pub use backoff::Backoff;
pub use worker::{Config, WorkerError, run};
