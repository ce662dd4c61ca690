//! Principal-variation search: the moves of one node.

use rokade_chess::{Move, MoveList, cpu::Cpu};

use super::{
    Board, Line, Searcher, Window, extension::Singularity, history::Context, is_quiet, node::Node,
    picker::Picker, skipping::Verdict,
};
use crate::{
    score::{INFINITE, MATE},
    table::Entry,
};

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// How many moves the picker gave before it.
    pub index: i32,
    pub quiet: bool,
    /// Whether it is a capture or promotion that loses material.
    pub losing: bool,
    /// The sum of its histories.
    pub history: i32,
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn search_moves<const PV: bool>(&mut self, node: &mut Node<'_>) -> i32 {
        let (position, ply, window) = (&node.board.position, node.ply, node.window);
        let is_root = PV && ply == 0;
        let hash_move_plies = match self.test_singularity::<PV>(node) {
            Singularity::Extend(plies) => plies,
            Singularity::CutOff(value) => return value,
        };
        self.survey(position, ply);
        let context = Context::at(&self.memory.frames, ply, position.side_to_move());
        let mut picker = Picker::new(node.hash_move);
        let mut tried = MoveList::new();
        let (mut best, mut best_move, mut count) = (-INFINITE, Move::NONE, 0);
        while let Some(mv) = picker.next(self, position, ply) {
            if mv == node.excluded || is_root && !self.root.moves.contains(&mv) {
                continue;
            }
            self.expect(position, mv);
            let (quiet, losing) = (is_quiet(position, mv), picker.is_losing());
            let history = self.memory.history.of(&context, position, mv);
            let candidate = Candidate { mv, index: count, quiet, losing, history };
            count += 1;
            match if is_root { Verdict::Search } else { self.judge(node, candidate, best) } {
                Verdict::Search => {}
                Verdict::Skip => continue,
                Verdict::SkipQuietMoves => {
                    picker.skip_quiet_moves();
                    continue;
                }
            }
            let plies = if mv == node.hash_move { hash_move_plies } else { 0 };
            let nodes = self.budget.nodes;
            let Some(value) = self.search_move::<PV>(node, candidate, plies, best) else {
                return 0;
            };
            if is_root {
                self.memory.efforts.add(&self.root.moves, mv, self.budget.nodes - nodes);
            }
            best = best.max(value);
            if value > node.window.alpha {
                (best_move, node.window.alpha) = (mv, value);
                node.raised_alpha = true;
                if PV {
                    self.extend_line(ply, mv);
                }
                if value >= window.beta {
                    self.learn_from_cut_off(node, &context, mv, &tried);
                    break;
                }
            }
            tried.push(mv);
        }
        match count {
            0 if !node.is_whole() => window.alpha,
            0 if node.in_check => ply as i32 - MATE,
            0 => 0,
            _ => self.conclude(node, window, best, best_move),
        }
    }

    /// Keeps what the node has shown, and gives its value. `window` is the one that it began with.
    #[inline(always)]
    fn conclude(&mut self, node: &Node<'_>, window: Window, best: i32, best_move: Move) -> i32 {
        if node.is_whole() {
            let bound = window.bound(best);
            if best_move == Move::NONE {
                self.learn_from_fail_low(node);
            }
            self.learn_correction(node, best, best_move, bound);
            let entry = Entry::new(best_move, best, node.raw_eval, node.depth, bound, node.ply);
            self.table.store(node.board.position.key(), entry.on_pv(node.was_pv));
        }
        best
    }

    /// The value of one move, or `None` if the search must end. Moves after the first are expected
    /// to fail, which an empty window shows cheaply; one that does not gets the full window.
    #[inline(always)]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        singular_plies: i32,
        best: i32,
    ) -> Option<i32> {
        if !self.budget.take_node() {
            return None;
        }
        let child = self.make(node.board, candidate.mv, node.ply);
        let extension = match singular_plies {
            0 => i32::from(child.position.in_check() && self.extends_check(node, candidate.mv)),
            plies => plies,
        };
        let (mut value, mut depth) = (0, node.depth - 1 + extension);
        let (Window { alpha, beta }, ply) = (node.window, node.ply + 1);
        if !PV || candidate.index > 0 {
            (value, depth) = self.scout::<PV>(node, candidate, &child, depth, best);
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

    /// Asks whether a move beats alpha: first at a reduced depth, and if so again. Gives the value,
    /// and the depth that the move has earned.
    #[inline(always)]
    fn scout<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        child: &Board,
        mut depth: i32,
        best: i32,
    ) -> (i32, i32) {
        let (alpha, ply) = (node.window.alpha, node.ply + 1);
        let window = Window::above(alpha).flipped();
        let reduction = self.reduction::<PV>(node, candidate, child.position.in_check());
        let reduced = depth - reduction.min(depth - 1).max(0);
        let cut = reduced < depth || !node.cut;
        self.memory.frames[ply].reduced = depth - reduced;
        let mut value = -self.search::<false>(child, window, reduced, ply, cut);
        self.memory.frames[ply].reduced = 0;
        if value > alpha && reduced < depth && !self.budget.aborted {
            depth += self.second_look(value - best, depth);
            if reduced < depth {
                value = -self.search::<false>(child, window, depth, ply, !node.cut);
                self.learn_from_second_look(node, candidate, value > alpha);
            }
        }
        (value, depth)
    }

    #[inline(always)]
    fn extend_line(&mut self, ply: usize, mv: Move) {
        self.memory.lines[ply] = Line::joining(mv, &self.memory.lines[ply + 1]);
        if ply == 0 {
            self.best_line = self.memory.lines[0];
        }
    }
}
