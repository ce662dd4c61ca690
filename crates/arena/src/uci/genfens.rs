//! Openings that an engine makes itself, by OpenBench's convention.

use std::time::{Duration, Instant};

use rokade_chess::Position;
use rokade_engine::Control;

use super::link::{Hangup, Link};
use super::output::Lines;
use super::search::Thinking;
use super::watchdog::Watchdog;
use super::{SetupError, file_name};
use crate::record::MAX_REPORT_BYTES;
use crate::{PlayError, UciEngine};

/// For each opening, as in OpenBench.
const PATIENCE: Duration = Duration::from_secs(15);

/// Starts an engine with the arguments `genfens COUNT WORDS` and `quit`, and gives the first so many
/// positions that it prints. A sandbox leaves room for a hash table of `hash_mb`.
pub fn genfens(
    engine: &UciEngine,
    hash_mb: usize,
    count: usize,
    words: &str,
    control: &Control,
) -> Result<Vec<Position>, PlayError> {
    let (command, mut engine) = (format!("genfens {count} {words}"), engine.clone());
    engine.args.extend([command.clone(), "quit".to_owned()]);
    let name = file_name(&engine.program);
    let mut link = Link::start(&engine, [hash_mb, 1])
        .map_err(|error| SetupError::new(format!("cannot start {name}: {error}")))?;
    // OpenBench takes both outputs as one.
    link.error_lines = Some(Lines::default());
    read(&mut link, count, control).map_err(|fault| match fault {
        None => PlayError::Cancelled,
        Some(fault) => {
            let error = SetupError::new(format!("{name}, started with `{command}`, {fault}"));
            SetupError { log: link.last_output(MAX_REPORT_BYTES), ..error }.into()
        }
    })
}

/// The fault is `None` if it was cancelled.
fn read(link: &mut Link, count: usize, control: &Control) -> Result<Vec<Position>, Option<String>> {
    let (mut positions, mut end) = (Vec::with_capacity(count), None);
    let new_wait = || (Instant::now(), Watchdog::fixed(PATIENCE));
    let (mut since, mut watchdog) = new_wait();
    loop {
        while let Some(line) = link.line() {
            let Some(position) = opening(line) else { continue };
            positions.push(position?);
            if positions.len() == count {
                return Ok(positions);
            }
            (since, watchdog) = new_wait();
        }
        let so_far =
            || format!("after {} of {count} lines `info string genfens FEN`", positions.len());
        if let Some(how) = end {
            return Err(Some(format!("{how} {}", so_far())));
        }
        if watchdog.barks(since.elapsed(), &Thinking::default()) {
            return Err(Some(format!("stalled for {} s {}", PATIENCE.as_secs(), so_far())));
        }
        match link.wait(PATIENCE, control) {
            Ok(()) => {}
            Err(Hangup::Cancelled) => return Err(None),
            Err(Hangup::Ended(how)) => {
                link.end_lines();
                end = Some(how);
            }
        }
    }
}

/// The position on a line, if the line gives one.
pub(super) fn opening(line: &[u8]) -> Option<Result<Position, String>> {
    let line = String::from_utf8_lossy(line);
    let fen = line.trim().strip_prefix("info string genfens ")?.trim();
    let illegal = |error| format!("gave the illegal position {fen:.200}: {error}");
    Some(Position::from_fen(fen).map_err(illegal))
}
