use std::time::Duration;

use rokade_engine::{Clock, Limits};

use crate::Limit;

/// By how much a move may overrun a wall clock, for delays that are the operating system's doing.
pub(super) const WALL_CLOCK_MARGIN: Duration = Duration::from_millis(100);

/// One player's limit during one game.
pub(super) struct Timer {
    limit: Limit,
    clock: Option<Clock>,
}

impl Timer {
    pub fn new(limit: Limit) -> Self {
        let clock = limit.time_control().map(|control| Clock {
            remaining: control.base + control.increment,
            increment: control.increment,
            moves_to_go: control.moves,
        });
        Self { limit, clock }
    }

    /// What to tell the player before its move.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        match self.limit {
            Limit::Nodes(nodes) => limits.nodes = Some(nodes),
            Limit::Depth(depth) => limits.depth = Some(depth),
            Limit::MoveTime(time) => limits.move_time = Some(time),
            Limit::Clock(_) => {}
            Limit::VirtualClock { nps, .. } => limits.virtual_nps = Some(nps),
        }
        Limits { clock: self.clock, ..limits }
    }

    /// Charges for a move, and returns the time charged; `None` if the flag fell.
    pub fn charge(&mut self, elapsed: Duration, nodes: u64) -> Option<Duration> {
        let (time, margin) = match self.limit {
            Limit::VirtualClock { nps, .. } => {
                let nanos = u128::from(nodes) * 1_000_000_000 / u128::from(nps);
                (Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX)), Duration::ZERO)
            }
            _ => (elapsed, WALL_CLOCK_MARGIN),
        };
        let (Some(clock), Some(control)) = (&mut self.clock, self.limit.time_control()) else {
            return Some(time);
        };
        if time > clock.remaining + margin {
            return None;
        }
        clock.remaining = clock.remaining.saturating_sub(time) + control.increment;
        if clock.moves_to_go == Some(1) {
            clock.remaining += control.base;
            clock.moves_to_go = control.moves;
        } else if let Some(moves) = &mut clock.moves_to_go {
            *moves -= 1;
        }
        Some(time)
    }
}
