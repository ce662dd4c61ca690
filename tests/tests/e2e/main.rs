//! Tests that drive the real `rokade` and `rokade-engine`.
//!
//! They build both first, unless `ROKADE_TEST_BINARIES` names a folder that holds them, built from
//! the same sources. None depends on how fast anything is, or on which moves the engine prefers.

mod access;
mod bad_input;
mod books;
mod control;
mod faulty_workers;
mod guarantees;
mod harness;
#[cfg(unix)]
mod interruptions;
mod leases;
mod outages;
mod output;
mod parameters;
#[cfg(target_os = "linux")]
mod partition;
mod receipts;
mod reproducibility;
mod tools;
mod transport;
