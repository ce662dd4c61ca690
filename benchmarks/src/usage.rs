//! What processes and folders use.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// `/proc` counts CPU time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

/// `VmRSS` (now) or `VmHWM` (the peak) of a process, in MiB.
pub fn memory(pid: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field));
    let kib = line.and_then(|line| line.split_whitespace().nth(1)).context("no such field")?;
    Ok(kib.parse::<f64>()? / 1024.0)
}

/// User and system time of a process.
pub fn cpu_seconds(pid: u32) -> Result<f64> {
    stat_seconds(pid, 14)
}

/// User and system time of this process's children that have ended.
pub fn children_cpu_seconds() -> Result<f64> {
    stat_seconds(std::process::id(), 16)
}

/// The sum of two neighbouring fields, numbered as in proc_pid_stat(5).
fn stat_seconds(pid: u32, field: usize) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let from_third = stat.rsplit_once(')').context("malformed stat")?.1.split_whitespace();
    let ticks = from_third.skip(field - 3).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}

/// The database of a data folder with its write-ahead log, in bytes.
pub fn database_bytes(data: &Path) -> f64 {
    let size = |name| fs::metadata(data.join(name)).map_or(0, |file| file.len());
    (size("rokade.db") + size("rokade.db-wal")) as f64
}
