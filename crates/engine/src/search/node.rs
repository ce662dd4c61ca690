//! Principal-variation search: the steps of one node.

use rokade_chess::{Move, MoveList, cpu::Cpu};

use super::{Board, Line, MAX_PLY, Searcher, is_quiet, picker::Picker, pruning::Verdict};
use crate::{
    score::{INFINITE, MATE},
    table::{Bound, Entry},
};

/// The values that matter to the caller lie strictly between these two.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The window that only asks whether a value is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a search that started with this window and gave `value` has proved.
    #[inline(always)]
    pub fn bound(self, value: i32) -> Bound {
        if value >= self.beta {
            Bound::Lower
        } else if value > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// What the steps of a node know about it.
pub(super) struct Node<'a> {
    pub board: &'a Board,
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    /// Whether a cut-off is expected.
    pub cut: bool,
    pub in_check: bool,
    /// The static evaluation; 0 in check.
    pub eval: i32,
    /// Whether the evaluation is higher than at this side's last turn.
    pub improving: bool,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// How many moves the picker gave before it.
    pub index: i32,
    pub quiet: bool,
    /// Whether it is a capture or promotion that loses material.
    pub losing: bool,
}

impl<C: Cpu> Searcher<'_, C> {
    /// The value of a position, or a bound on it outside the window. `PV` marks the nodes whose
    /// window may be wider than one; `cut` those where a cut-off is expected.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        board: &Board,
        window: Window,
        depth: i32,
        ply: usize,
        cut: bool,
    ) -> i32 {
        if PV {
            self.memory.lines[ply].clear();
        }
        if depth <= 0 {
            return self.quiesce(board, window, ply, 0);
        }
        self.cpu.call(
            #[inline(always)]
            move || {
                let in_check = board.position.in_check();
                let node =
                    Node { board, window, depth, ply, cut, in_check, eval: 0, improving: false };
                self.visit::<PV>(node)
            },
        )
    }

    #[inline(always)]
    fn visit<const PV: bool>(&mut self, mut node: Node<'_>) -> i32 {
        let (position, ply) = (&node.board.position, node.ply);
        let is_root = PV && ply == 0;
        if self.memory.path.enter(position, ply) && !is_root {
            return 0;
        }
        if ply >= MAX_PLY {
            return self.evaluate(node.board);
        }
        if !is_root && let Some(value) = node.prune_by_mate_distance() {
            return value;
        }
        let entry = self.table.probe(position.key());
        if !PV && let Some(value) = node.prune_by_table(entry) {
            return value;
        }
        self.assess(&mut node, entry);
        if !PV
            && !node.in_check
            && let Some(value) = self.prune_node(&node, entry)
        {
            return value;
        }
        let mut hash_move = entry.map_or(Move::NONE, Entry::mv);
        if is_root && self.iteration > 1 {
            hash_move = self.best_line.first();
        } else if hash_move == Move::NONE && node.depth >= self.tuning.knobs.no_hash_move_depth {
            // A node that no earlier search found a move for is probably unimportant.
            node.depth -= 1;
        }
        self.search_moves::<PV>(&mut node, hash_move)
    }

    /// Evaluates the position, and readies the frames for the nodes below.
    #[inline(always)]
    fn assess(&mut self, node: &mut Node<'_>, entry: Option<Entry>) {
        if !node.in_check {
            node.eval = match entry {
                Some(entry) => entry.eval(),
                None => self.evaluate(node.board),
            };
            let earlier = node.ply.checked_sub(2).and_then(|ply| self.memory.frames[ply].eval);
            node.improving = earlier.is_none_or(|earlier| node.eval > earlier);
        }
        self.memory.frames[node.ply].eval = (!node.in_check).then_some(node.eval);
        self.memory.frames[node.ply + 2].killers = [Move::NONE; 2];
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, node: &mut Node<'_>, hash_move: Move) -> i32 {
        let (position, ply, window) = (&node.board.position, node.ply, node.window);
        let is_root = PV && ply == 0;
        let mut picker = Picker::new(hash_move);
        let mut tried = MoveList::new();
        let (mut best, mut best_move, mut count) = (-INFINITE, Move::NONE, 0);
        while let Some(mv) = picker.next(self, position, ply) {
            if is_root && !self.root.moves.contains(&mv) {
                continue;
            }
            let (quiet, losing) = (is_quiet(position, mv), picker.is_losing());
            let candidate = Candidate { mv, index: count, quiet, losing };
            count += 1;
            match if is_root { Verdict::Search } else { self.judge(node, candidate, best) } {
                Verdict::Search => {}
                Verdict::Skip => continue,
                Verdict::SkipQuietMoves => {
                    picker.skip_quiet_moves();
                    continue;
                }
            }
            let Some(value) = self.search_move::<PV>(node, candidate) else { return 0 };
            best = best.max(value);
            if value > node.window.alpha {
                (best_move, node.window.alpha) = (mv, value);
                if PV {
                    self.extend_line(ply, mv);
                }
                if value >= window.beta {
                    self.learn(node, mv, &tried);
                    break;
                }
            }
            tried.push(mv);
        }
        if count == 0 {
            return if node.in_check { ply as i32 - MATE } else { 0 };
        }
        let entry = Entry::new(best_move, best, node.eval, node.depth, window.bound(best), ply);
        self.table.store(position.key(), entry);
        best
    }

    /// The value of one move, or `None` if the search must end. Moves after the first are expected
    /// to fail, which a shallower search with an empty window shows cheaply; one that does not is
    /// searched again, at full depth and then with the full window.
    #[inline(always)]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
    ) -> Option<i32> {
        if !self.budget.take_node() {
            return None;
        }
        let child = self.make(node.board, candidate.mv, node.ply);
        let gives_check = child.position.in_check();
        let depth = node.depth - 1 + self.extension(node, candidate, gives_check);
        let (Window { alpha, beta }, ply) = (node.window, node.ply + 1);
        let mut value = 0;
        if !PV || candidate.index > 0 {
            let scout = Window::above(alpha).flipped();
            let reduction =
                self.reduction::<PV>(node, candidate, gives_check).min(depth - 1).max(0);
            value = -self.search::<false>(
                &child,
                scout,
                depth - reduction,
                ply,
                reduction > 0 || !node.cut,
            );
            if value > alpha && reduction > 0 && !self.budget.aborted {
                value = -self.search::<false>(&child, scout, depth, ply, !node.cut);
            }
        }
        if PV && !self.budget.aborted {
            if candidate.index == 0 || value > alpha && (value < beta || node.ply == 0) {
                value = -self.search::<true>(&child, node.window.flipped(), depth, ply, false);
            } else {
                self.memory.lines[ply].clear();
            }
        }
        (!self.budget.aborted).then_some(value)
    }

    #[inline(always)]
    fn extend_line(&mut self, ply: usize, mv: Move) {
        self.memory.lines[ply] = Line::joining(mv, &self.memory.lines[ply + 1]);
        if ply == 0 {
            self.best_line = self.memory.lines[0];
        }
    }
}
