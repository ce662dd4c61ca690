//! Iterative deepening with aspiration windows.

use rokade_chess::cpu::{Cpu, Task};

use super::{
    Board, Budget, Frame, Line, Memory, Root, Searcher, Signals, Watcher, Window, pace::Signs,
};
use crate::{
    Score,
    eval::Tuning,
    score::{INFINITE, MATE, is_mate},
    table::TableView,
};

/// One thread's part in a search.
pub(crate) struct Search<'a> {
    pub root: &'a Root,
    pub tuning: &'a Tuning,
    pub table: TableView<'a>,
    pub signals: &'a Signals,
    pub memory: &'a mut Memory,
    /// The first thread has one, and decides when the search ends.
    pub watcher: Option<&'a mut dyn Watcher>,
}

/// What one thread found.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// Never empty. An unfinished iteration may have improved on the last finished one's line.
    pub line: Line,
    /// From the last finished iteration.
    pub score: Score,
    /// The last finished iteration, or 0.
    pub depth: u8,
    pub nodes: u64,
}

impl Task for Search<'_> {
    type Output = Finding;

    fn run<C: Cpu>(self, cpu: C) -> Finding {
        let Self { root, tuning, table, signals, memory, watcher } = self;
        memory.path.start(&root.past);
        memory.efforts.start(&root.moves);
        memory.frames[..2].fill(Frame::EMPTY);
        memory.history.pawn_weight = tuning.knobs.history_pawns;
        let budget = Budget::new(root, signals, watcher.map(|watcher| watcher as _));
        let mut searcher = Searcher {
            cpu,
            root,
            tuning,
            table,
            memory,
            budget,
            iteration: 0,
            confirming: 0,
            best_line: Line::EMPTY,
        };
        let finding = searcher.deepen();
        searcher.budget.poll();
        if finding.depth == root.plan.depth {
            signals.stop();
        }
        finding
    }
}

impl<C: Cpu> Searcher<'_, C> {
    fn deepen(&mut self) -> Finding {
        let position = self.root.position.clone();
        let board = Board { placement: self.tuning.placement.of(&position), position };
        let (mut value, mut finished, mut steady, mut average) = (0, 0, 0, 0);
        for depth in 1..=self.root.plan.depth {
            let former_best = self.best_line.first();
            self.iteration = depth.into();
            let Some(found) = self.aspire(&board, value) else { break };
            (value, finished) = (found, depth);
            steady = if self.best_line.first() == former_best { steady + 1 } else { 0 };
            average = if depth == 1 { value } else { (average + value) / 2 };
            if depth == 1 {
                self.budget.end_first_iteration();
            }
            let (finding, nodes) = (self.finding(value, depth), self.budget.total_nodes());
            if let Some(watcher) = &mut self.budget.watcher {
                watcher.iteration(&finding, nodes);
                if nodes >= self.root.plan.soft_nodes
                    || self.is_proven(value)
                    || self.is_time_to_move(steady, average - value)
                {
                    break;
                }
            }
        }
        if finished == 0 {
            value = self.evaluate(&board);
            if self.best_line.moves().is_empty() {
                self.best_line = Line::joining(self.root.moves[0], &Line::EMPTY);
            }
        }
        self.finding(value, finished)
    }

    fn finding(&self, value: i32, depth: u8) -> Finding {
        Finding { line: self.best_line, score: Score::new(value), depth, nodes: self.budget.nodes }
    }

    /// One iteration: a narrow window around the last value cuts more, and widens when it fails.
    /// A move that fails high is good enough, so its exact value is sought at less depth.
    fn aspire(&mut self, board: &Board, guess: i32) -> Option<i32> {
        let knobs = &self.tuning.knobs;
        let narrow = self.iteration >= knobs.aspiration_depth && !is_mate(guess);
        let mut width = if narrow { knobs.aspiration_window } else { 2 * INFINITE };
        let (mut alpha, mut beta) = (guess - width, guess + width);
        let mut depth = self.iteration;
        loop {
            let window = Window { alpha: alpha.max(-INFINITE), beta: beta.min(INFINITE) };
            let value = self.search::<true>(board, window, depth, 0, false);
            if self.budget.aborted {
                return None;
            }
            width = (width + 1 + width * knobs.aspiration_growth / 100).min(2 * INFINITE);
            if value <= alpha {
                (alpha, beta) = (value - width, (alpha + beta) / 2);
                depth = self.iteration;
            } else if value >= beta {
                beta = value + width;
                let least = (self.iteration - knobs.aspiration_reduction).max(1);
                depth = if is_mate(value) { self.iteration } else { (depth - 1).max(least) };
            } else {
                return Some(value);
            }
        }
    }

    /// Whether `value` is a mate that ends the search.
    fn is_proven(&self, value: i32) -> bool {
        let plan = &self.root.plan;
        let plies_to_mate = MATE - value.abs();
        let asked_for = |moves: u32| value > 0 && i64::from(plies_to_mate) < 2 * i64::from(moves);
        // Reductions hide shorter mates, so a mate counts as proven only well within the depth.
        let proven = plan.thrifty && self.iteration > 2 * plies_to_mate;
        is_mate(value) && (proven || plan.mate.is_some_and(asked_for))
    }

    /// Whether the clock speaks against another iteration.
    fn is_time_to_move(&self, steady: u32, fall: i32) -> bool {
        self.root.plan.target.is_some() && {
            let share = self.memory.efforts.share(&self.root.moves, self.best_line.first());
            self.budget.is_past_target(Signs { steady, share, fall }.patience(&self.tuning.knobs))
        }
    }
}
