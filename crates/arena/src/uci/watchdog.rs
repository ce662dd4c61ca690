//! When to give up on an engine that has no clock.

use std::time::Duration;

use super::search::Thinking;
use crate::Limit;
use crate::play::MAX_DELAY;

/// What every search is allowed on top of what its limit may take.
const GRACE: Duration = Duration::from_secs(12);
/// The time allowed for a node: a thousandth of an ordinary engine's speed.
const TIME_PER_NODE: Duration = Duration::from_millis(1);
/// The time allowed for depth 0. It doubles with each ply, up to the maximum.
const TIME_FOR_NO_DEPTH: Duration = Duration::from_millis(250);
const MAX_TIME_FOR_DEPTH: Duration = Duration::from_secs(3600);
/// However it progresses, a search may last only this many times its patience.
const MAX_RENEWALS: u32 = 40;

/// Barks when an engine has used up its patience. A report of more nodes or more depth renews the
/// patience while the search is within its limit, so that a slow engine is safe and an endless
/// search is not.
pub(super) struct Watchdog {
    limit: Option<Limit>,
    patience: Duration,
    last_look: Duration,
    waited: Duration,
    waited_at_progress: Duration,
    progress: (u8, u64),
}

impl Watchdog {
    /// One that nothing renews.
    pub fn fixed(patience: Duration) -> Self {
        let zero = Duration::ZERO;
        let progress = (0, 0);
        Self {
            limit: None,
            patience,
            last_look: zero,
            waited: zero,
            waited_at_progress: zero,
            progress,
        }
    }

    /// One for a search. With a clock it never barks, since the flag falls instead.
    pub fn for_search(limit: Limit) -> Self {
        let needed = match limit {
            Limit::Nodes(nodes) => TIME_PER_NODE * nodes.try_into().unwrap_or(u32::MAX),
            Limit::Depth(depth) => {
                (TIME_FOR_NO_DEPTH * (1 << depth.min(20))).min(MAX_TIME_FOR_DEPTH)
            }
            Limit::MoveTime(time) => time * 2,
            Limit::Clock(_) | Limit::VirtualClock { .. } => Duration::MAX,
        };
        Self { limit: Some(limit), ..Self::fixed(needed.saturating_add(GRACE)) }
    }

    /// Whether to give up, `elapsed` after the start, on an engine that has said this much.
    pub fn barks(&mut self, elapsed: Duration, thinking: &Thinking) -> bool {
        self.waited += elapsed.saturating_sub(self.last_look).min(MAX_DELAY);
        self.last_look = elapsed;
        let within_limit = match self.limit {
            Some(Limit::Nodes(nodes)) => thinking.nodes <= nodes,
            Some(Limit::Depth(depth)) => thinking.depth <= depth,
            _ => false,
        };
        if within_limit && self.progress != (thinking.depth, thinking.nodes) {
            self.progress = (thinking.depth, thinking.nodes);
            self.waited_at_progress = self.waited;
        }
        self.waited - self.waited_at_progress >= self.patience
            || self.waited >= self.patience.saturating_mul(MAX_RENEWALS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which the watchdog barks at an engine with this depth and node count in time.
    fn barks_at(limit: Limit, engine: impl Fn(u64) -> (u8, u64)) -> Option<u64> {
        let mut watchdog = Watchdog::for_search(limit);
        (1..10_000).find(|&second| {
            let (depth, nodes) = engine(second);
            let thinking = Thinking { depth, nodes, ..Thinking::default() };
            watchdog.barks(Duration::from_secs(second), &thinking)
        })
    }

    #[test]
    fn a_silent_engine_gets_time_in_keeping_with_its_limit() {
        for (limit, second) in [
            (Limit::Nodes(1000), Some(13)),
            (Limit::Nodes(1_000_000), Some(1012)),
            (Limit::Depth(8), Some(76)),
            (Limit::Depth(100), Some(3612)),
            (Limit::MoveTime(Duration::from_secs(5)), Some(22)),
            (Limit::Clock("1+0.01".parse().unwrap()), None),
        ] {
            assert_eq!(barks_at(limit, |_| (0, 0)), second, "{limit}");
        }
    }

    #[test]
    fn a_slow_engine_is_safe_while_it_progresses_within_its_limit() {
        assert_eq!(barks_at(Limit::Nodes(1000), |second| (1, second / 5 * 25)), Some(200 + 13));
    }

    #[test]
    fn an_endless_search_ends_however_much_it_reports() {
        assert_eq!(barks_at(Limit::Nodes(1000), |second| (9, second * 1_000_000)), Some(13));
        assert_eq!(barks_at(Limit::Depth(2), |second| (9, second)), Some(13));
        assert_eq!(barks_at(Limit::Depth(2), |second| (1, second)), Some(13 * 40));
    }

    #[test]
    fn time_in_which_we_were_suspended_does_not_count() {
        let mut watchdog = Watchdog::for_search(Limit::Nodes(1000));
        assert!(!watchdog.barks(Duration::from_secs(3600), &Thinking::default()));
    }
}
