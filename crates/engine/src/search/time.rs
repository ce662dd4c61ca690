//! Time management: turning limits and a clock into points at which to stop.

use std::time::Duration;

use super::Request;
use crate::{Clock, MAX_DEPTH, params::knobs::Knobs};

/// Kept back on a wall clock unless the user says otherwise: a few of the scheduler's time slices.
pub(crate) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(20);

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// An amount of searching.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effort {
    Nodes(u64),
    Time(Duration),
}

/// When a search stops. A virtual clock has been turned into nodes.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub depth: u8,
    pub mate: Option<u32>,
    /// Whether nodes or time are limited, so that a proven mate should end the search.
    pub thrifty: bool,
    /// No iteration starts after this, unless the best move is unsettled.
    pub target: Option<Effort>,
    /// No iteration starts after this many nodes, settled or not.
    pub soft_nodes: u64,
    /// The search is broken off after this much wall time.
    pub deadline: Option<Duration>,
    /// The search is broken off after this many nodes.
    pub nodes: u64,
    /// Even depth 1 is broken off after this many nodes.
    pub last_resort: u64,
    pub threads: u64,
}

impl Plan {
    pub fn new(request: &Request<'_>, knobs: &Knobs, only_move: bool, threads: usize) -> Self {
        let limits = &request.limits;
        let overhead = if limits.virtual_nps.is_some() { Duration::ZERO } else { request.overhead };
        let allotted = limits.clock.map(|clock| allot(clock, overhead, knobs));
        // A forced move is searched only for its score.
        let target = allotted.map(|(soft, _)| if only_move { soft / 8 } else { soft });
        let deadline = allotted.map(|(_, hard)| hard).into_iter().chain(limits.move_time).min();
        let mut plan = Self {
            depth: limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH),
            mate: request.mate,
            thrifty: limits.nodes.is_some() || deadline.is_some(),
            target: target.map(Effort::Time),
            soft_nodes: request.soft_nodes.unwrap_or(u64::MAX),
            deadline,
            nodes: limits.nodes.unwrap_or(u64::MAX),
            last_resort: u64::MAX,
            threads: threads as u64,
        };
        if let Some(nps) = limits.virtual_nps {
            let nodes_in = |time: Duration| {
                let nodes = time.as_nanos().saturating_mul(nps.into()) / NANOS_PER_SECOND;
                u64::try_from(nodes).unwrap_or(u64::MAX)
            };
            plan.target = target.map(|time| Effort::Nodes(nodes_in(time)));
            plan.nodes = plan.nodes.min(plan.deadline.take().map_or(u64::MAX, nodes_in));
            plan.last_resort =
                limits.clock.map_or(u64::MAX, |clock| nodes_in(clock.remaining / 4 * 3));
        }
        plan
    }
}

/// The time after which no iteration starts, and the time at which the search is broken off.
/// Whatever the knobs, the second leaves a quarter of the clock.
fn allot(clock: Clock, overhead: Duration, knobs: &Knobs) -> (Duration, Duration) {
    let percent = |time: Duration, percent: i32| (time / 100).saturating_mul(percent as u32);
    let usable = clock.remaining.saturating_sub(overhead);
    let moves = clock.moves_to_go.unwrap_or(u32::MAX).clamp(1, knobs.time_horizon as u32);
    let share = (usable / moves).saturating_add(percent(clock.increment, knobs.time_increment));
    let hard =
        percent(share, knobs.time_hard).min(percent(usable, if moves == 1 { 75 } else { 50 }));
    (percent(share, knobs.time_soft).min(hard), hard)
}
