use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::setting::{SettingError, check_range};

/// The longest base time, increment or move time: a week.
pub(crate) const MAX_TIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// A chess clock's setting, written `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`. As in fastchess,
/// seconds may end in `s`, and `MOVES` may be `inf`.
///
/// ```
/// use rokade_arena::TimeControl;
///
/// let control: TimeControl = "40/1:30+0.5".parse()?;
/// assert_eq!(control.moves, Some(40));
/// assert_eq!(control.to_string(), "40/90+0.5");
/// # Ok::<(), rokade_arena::SettingError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimeControl {
    /// The moves in a period, after which `base` is added again; `None` for the whole game.
    pub moves: Option<u32>,
    /// The time for a period.
    pub base: Duration,
    /// The time added before every move.
    pub increment: Duration,
}

impl TimeControl {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        if let Some(moves) = self.moves {
            check_range("the number of moves in a period", moves, 1..=1000)?;
        }
        if self.base.max(self.increment) > MAX_TIME {
            return Err(SettingError(format!("the time control {self} is longer than a week")));
        }
        if self.base.is_zero() && self.increment.is_zero() {
            return Err(SettingError(format!("the time control {self} leaves no time to move")));
        }
        Ok(())
    }

    fn parse(text: &str) -> Option<Self> {
        let (moves, text) = match text.split_once('/').map(|(moves, rest)| (moves.trim(), rest)) {
            Some(("inf" | "infinite", rest)) => (None, rest),
            Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
            None => (None, text),
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
        let minutes = parse_decimal(minutes.trim())?;
        let base = minutes.checked_mul(60)?.checked_add(parse_seconds(seconds)?)?;
        Some(Self { moves, base, increment: parse_seconds(increment)? })
    }
}

fn parse_seconds(text: &str) -> Option<Duration> {
    let text = text.trim();
    parse_decimal(text.strip_suffix('s').unwrap_or(text))
}

/// Reads seconds without floating point, so that `0.1` is exact. What is below a nanosecond, as in a
/// scaled time that a script printed, is dropped.
fn parse_decimal(text: &str) -> Option<Duration> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    if digits.peek().is_none() || !digits.all(|b| b.is_ascii_digit()) {
        return None;
    }
    let nanos = format!("{fraction:0<9.9}").parse().ok()?;
    Some(Duration::new(format!("0{whole}").parse().ok()?, nanos))
}

/// What to give for a limit that OpenBench, fastchess or Cute Chess writes as a time control.
fn other_limit(text: &str) -> Option<String> {
    let per_move = |seconds| Some(format!("--movetime {}", parse_seconds(seconds)?.as_millis()));
    if let Some(seconds) = text.strip_suffix("/move") {
        return per_move(seconds);
    }
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    let flag = match key.trim() {
        "n" | "nodes" => "--nodes",
        "d" | "depth" | "plies" => "--depth",
        "mt" | "movetime" => "--movetime",
        "st" => return per_move(value),
        "inf" | "infinite" => return Some("--nodes or --depth alone".to_owned()),
        _ => return None,
    };
    Some(format!("{flag} {}", value.trim().parse::<u64>().ok()?))
}

impl FromStr for TimeControl {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lower = text.trim().to_ascii_lowercase();
        let bare = lower.strip_prefix("tc=").unwrap_or(&lower);
        let control = Self::parse(bare).ok_or_else(|| {
            let usual = "seconds and an increment, as in 10+0.1, 60, 1:30+1 or 40/10+0.1";
            let hint = other_limit(bare).unwrap_or_else(|| usual.to_owned());
            SettingError(format!("{text:?} is not a time control; give {hint}"))
        })?;
        control.validate().map(|()| control)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", Seconds(self.base))?;
        if !self.increment.is_zero() {
            write!(f, "+{}", Seconds(self.increment))?;
        }
        Ok(())
    }
}

/// Shows a duration as the shortest exact decimal number of seconds.
pub(crate) struct Seconds(pub Duration);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:09}", self.0.as_secs(), self.0.subsec_nanos());
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
