use std::time::Duration;

use rokade_engine::Clock;

use crate::{Limit, Player};

/// One player's limit during one game.
pub(super) struct Timer {
    limit: Limit,
    margin: Duration,
    clock: Option<Clock>,
}

impl Timer {
    pub fn new(player: &Player) -> Self {
        let limit = player.limit;
        Self::of(limit, if limit.is_timed() { player.time_margin } else { Duration::ZERO })
    }

    pub fn of(limit: Limit, margin: Duration) -> Self {
        let clock = limit.time_control().map(|control| Clock {
            remaining: control.base + control.increment,
            increment: control.increment,
            moves_to_go: control.moves,
        });
        Self { limit, margin, clock }
    }

    pub fn clock(&self) -> Option<Clock> {
        self.clock
    }

    /// The longest that the next move may take.
    pub fn flag(&self) -> Option<Duration> {
        self.clock.map(|clock| clock.remaining + self.margin)
    }

    /// Charges for a move, and returns the time charged; `None` if the flag fell.
    pub fn charge(&mut self, elapsed: Duration, nodes: u64) -> Option<Duration> {
        let time = match self.limit {
            Limit::VirtualClock { nps, .. } => {
                let nanos = u128::from(nodes) * 1_000_000_000 / u128::from(nps);
                Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
            }
            _ => elapsed,
        };
        let (Some(clock), Some(control)) = (&mut self.clock, self.limit.time_control()) else {
            return Some(time);
        };
        if time > clock.remaining + self.margin {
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
