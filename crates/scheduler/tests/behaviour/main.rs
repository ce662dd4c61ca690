//! The scheduler's promises, one at a time.

mod anomalies;
mod audits;
mod leases;
mod rig;
mod sharing;
mod verdicts;
mod versions;
