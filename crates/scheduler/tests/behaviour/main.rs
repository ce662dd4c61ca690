//! The scheduler's promises, one at a time.

mod anomalies;
mod audits;
mod groups;
mod joint;
mod leases;
mod restrictions;
mod rig;
mod sharing;
mod verdicts;
mod versions;
