//! Tests that drive the real `rokade` and `rokade-engine`.
//!
//! They build both first, unless `ROKADE_TEST_BINARIES` names a folder that holds them, built from
//! the same sources. None depends on how fast anything is, or on which moves the engine prefers.

mod access;
#[cfg(unix)]
mod approval;
mod bad_input;
mod batch;
mod books;
#[cfg(target_os = "linux")]
mod branches;
mod browser;
#[cfg(target_os = "linux")]
mod builds;
mod control;
mod damage;
#[cfg(target_os = "linux")]
mod dashboard;
mod editing;
#[cfg(unix)]
mod engine_files;
#[cfg(unix)]
mod exports;
mod external;
mod faulty_workers;
#[cfg(unix)]
mod finding_games;
mod fitting;
mod fleet;
#[cfg(unix)]
mod forms;
mod genfens;
mod guarantees;
mod harness;
#[cfg(unix)]
mod interruptions;
mod leases;
mod listing;
mod mixed_versions;
mod neighbours;
#[cfg(unix)]
mod networks;
mod outages;
mod output;
mod pages;
mod parameters;
#[cfg(target_os = "linux")]
mod partition;
mod pgn_stats;
#[cfg(unix)]
mod pool_faults;
#[cfg(unix)]
mod pools;
mod projects;
mod race;
mod receipts;
#[cfg(unix)]
mod released;
mod reproducibility;
#[cfg(unix)]
mod requirements;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(unix)]
mod sources;
mod stored;
mod stored_files;
mod tools;
mod tournaments;
mod training_data;
mod transport;
mod tuning;
mod upkeep;
mod watching;
mod webhook;
