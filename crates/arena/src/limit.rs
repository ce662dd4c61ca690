use std::fmt;
use std::time::Duration;

use rokade_engine::MAX_DEPTH;

use crate::setting::{SettingError, check_range};
use crate::time_control::{MAX_TIME, Seconds, TimeControl};

/// The most nodes a move, and the most a virtual second.
const MAX_NODES: u64 = 1_000_000_000_000;

/// A typical speed of one thread, to size the hash table for a wall-clock limit.
const TYPICAL_NPS: u64 = 2_000_000;

/// How long a player may think.
///
/// ```
/// use rokade_arena::Limit;
///
/// let limit = Limit::Clock("10+0.1".parse()?);
/// assert_eq!(limit.scaled(2.0).to_string(), "20+0.2");
/// assert_eq!(Limit::Nodes(1000).scaled(2.0), Limit::Nodes(1000));
/// # Ok::<(), rokade_arena::SettingError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    /// This many nodes a move.
    Nodes(u64),
    /// To this depth at every move.
    Depth(u8),
    /// This much wall time a move. An overrun is not a forfeit.
    MoveTime(Duration),
    /// A chess clock that runs on wall time.
    Clock(TimeControl),
    /// A chess clock that is charged for nodes searched, so that games are reproducible.
    VirtualClock {
        /// The clock's setting.
        control: TimeControl,
        /// The nodes that count as one second.
        nps: u64,
    },
}

impl Limit {
    /// Whether play depends on the wall clock.
    pub const fn is_timed(&self) -> bool {
        matches!(self, Self::MoveTime(_) | Self::Clock(_))
    }

    /// The same limit for a machine that is `factor` times slower. Only wall-clock limits change,
    /// and only for a positive, finite factor. A valid limit stays valid.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let scale = |time: Duration| {
            if time.is_zero() || !(factor > 0.0 && factor.is_finite()) {
                return time;
            }
            let micros = (time.as_secs_f64() * factor * 1e6).round() as u64;
            Duration::from_micros(micros.max(1)).min(MAX_TIME)
        };
        match *self {
            Self::MoveTime(time) => Self::MoveTime(scale(time)),
            Self::Clock(TimeControl { moves, base, increment }) => {
                Self::Clock(TimeControl { moves, base: scale(base), increment: scale(increment) })
            }
            untimed => untimed,
        }
    }

    /// A hash size that holds a few moves' search: 1 MB for short searches, whose table then stays
    /// in the CPU's cache, 16 MB at 10+0.1, and at most 256 MB.
    pub fn default_hash_mb(&self) -> usize {
        let nodes_in =
            |time: Duration, nps| time.as_millis().saturating_mul(u128::from(nps)) / 1000;
        let a_move = |tc: TimeControl| {
            (tc.base / tc.moves.unwrap_or(30).max(1)).saturating_add(tc.increment)
        };
        let nodes = match *self {
            Self::Nodes(nodes) => u128::from(nodes),
            Self::Depth(depth) => 32 << depth.min(32),
            Self::MoveTime(time) => nodes_in(time, TYPICAL_NPS),
            Self::Clock(control) => nodes_in(a_move(control), TYPICAL_NPS),
            Self::VirtualClock { control, nps } => nodes_in(a_move(control), nps),
        };
        (nodes.div_ceil(85_000).clamp(1, 256) as usize).next_power_of_two()
    }

    /// Refuses a limit of zero, or one too large to mean anything.
    pub fn validate(&self) -> Result<(), SettingError> {
        match *self {
            Self::Nodes(nodes) => check_range("the node limit", nodes, 1..=MAX_NODES),
            Self::Depth(depth) => check_range("the depth limit", depth, 1..=MAX_DEPTH),
            Self::MoveTime(time) if time.is_zero() || time > MAX_TIME => {
                Err(SettingError(format!(
                    "the move time is {} s, but must be above zero and at most a week",
                    Seconds(time)
                )))
            }
            Self::MoveTime(_) => Ok(()),
            Self::Clock(control) => control.validate(),
            Self::VirtualClock { control, nps } => {
                control.validate()?;
                check_range("the virtual speed in nodes a second", nps, 1..=MAX_NODES)
            }
        }
    }

    /// The setting of the clock on which a player can lose, if there is one.
    pub(crate) const fn time_control(&self) -> Option<TimeControl> {
        match *self {
            Self::Clock(control) | Self::VirtualClock { control, .. } => Some(control),
            Self::Nodes(_) | Self::Depth(_) | Self::MoveTime(_) => None,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Nodes(1) => write!(f, "1 node"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::MoveTime(time) => write!(f, "{} s a move", Seconds(time)),
            Self::Clock(control) => write!(f, "{control}"),
            Self::VirtualClock { control, nps } => write!(f, "{control} at {nps} virtual nps"),
        }
    }
}
