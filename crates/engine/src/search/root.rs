//! What a search is asked, and the form in which every thread gets it.

use std::time::{Duration, Instant};

use rokade_chess::{Game, Move, MoveList, Position};

use super::{DEFAULT_OVERHEAD, draw::Past, time::Plan};
use crate::{Limits, params::knobs::Knobs};

/// [`Limits`], with what only UCI or the making of data asks for.
pub(crate) struct Request<'a> {
    pub limits: Limits,
    /// The legal moves to choose among; all of them if this is empty.
    pub moves: &'a [Move],
    /// Ends the search once it finds a mate in so many moves.
    pub mate: Option<u32>,
    /// The wall clock does not run until the watcher signals a ponder hit.
    pub ponder: bool,
    /// Kept back on a wall clock, for delays outside the search.
    pub overhead: Duration,
    /// No iteration starts after so many nodes.
    pub soft_nodes: Option<u64>,
}

impl Request<'_> {
    pub fn new(limits: Limits) -> Self {
        let (mate, soft_nodes) = (None, None);
        Self { limits, moves: &[], mate, ponder: false, overhead: DEFAULT_OVERHEAD, soft_nodes }
    }
}

#[derive(Clone)]
pub(crate) struct Root {
    pub(super) position: Position,
    pub(super) past: Past,
    /// The moves to choose among, at least one.
    pub(super) moves: MoveList,
    pub(super) plan: Plan,
    /// When the wall clock started, if it is running and matters.
    pub(super) started: Option<Instant>,
}

impl Root {
    /// `None` if there is no legal move.
    pub fn new(game: &Game, request: &Request<'_>, knobs: &Knobs, threads: usize) -> Option<Self> {
        let position = game.position().clone();
        let legal = position.legal_moves();
        let plan = Plan::new(request, knobs, legal.len() == 1, threads);
        let started = (plan.deadline.is_some() && !request.ponder).then(Instant::now);
        let mut moves = MoveList::new();
        legal.iter().filter(|mv| request.moves.contains(mv)).for_each(|&mv| moves.push(mv));
        let moves = if moves.is_empty() { legal } else { moves };
        (!moves.is_empty()).then(|| Self { position, past: Past::of(game), moves, plan, started })
    }

    /// The last iteration.
    pub fn depth(&self) -> u8 {
        self.plan.depth
    }
}
