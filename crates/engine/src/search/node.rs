//! Principal-variation search: the steps of one node, up to its moves.

use rokade_chess::{Move, Piece, cpu::Cpu};

use super::{Board, MAX_PLY, Searcher, Window};
use crate::table::Entry;

/// What the steps of a node know about it.
pub(super) struct Node<'a> {
    pub board: &'a Board,
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    /// Whether a cut-off is expected.
    pub cut: bool,
    pub in_check: bool,
    /// The move that a test for singularity leaves out, or [`Move::NONE`].
    pub excluded: Move,
    /// What the table knows of the position.
    pub entry: Option<Entry>,
    /// The legal move to try first, or [`Move::NONE`].
    pub hash_move: Move,
    /// Whether the position is on the principal variation, or was in an earlier search.
    pub was_pv: bool,
    /// The static evaluation; 0 in check.
    pub raw_eval: i32,
    /// The same after its correction.
    pub eval: i32,
    /// Whether the evaluation is higher than at this side's last turn.
    pub improving: bool,
    /// By how much the last move lowered the evaluation for its side; 0 if that is not known.
    pub setback: i32,
    /// Whether a move has beaten the alpha that the node began with.
    pub raised_alpha: bool,
}

impl Node<'_> {
    /// Whether every move counts, so that the table's value and the node's are about the same thing.
    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.excluded == Move::NONE
    }

    /// The knights, bishops, rooks and queens of the side to move. With none, zugzwang is likely.
    #[inline(always)]
    pub fn pieces(&self) -> u32 {
        let position = &self.board.position;
        (position.side(position.side_to_move()) & !position.kind(Piece::Pawn)).len() - 1
    }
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
                let node = Node {
                    board,
                    window,
                    depth: depth.min(MAX_PLY as i32),
                    ply,
                    cut,
                    in_check: board.position.in_check(),
                    excluded: if PV { Move::NONE } else { self.memory.frames[ply].excluded },
                    entry: None,
                    hash_move: Move::NONE,
                    was_pv: PV,
                    raw_eval: 0,
                    eval: 0,
                    improving: false,
                    setback: 0,
                    raised_alpha: false,
                };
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
        if let Some(value) = self.prune_by_repetition(&mut node) {
            return value;
        }
        node.entry = self.table.probe(position.key());
        node.was_pv |= node.entry.is_some_and(Entry::was_pv);
        if !PV && let Some(value) = node.prune_by_table() {
            self.learn_from_table(&node, value);
            return value;
        }
        self.expect(position, node.entry.map_or(Move::NONE, Entry::mv));
        self.assess(&mut node);
        node.depth += i32::from(!PV && self.was_reduced_too_much(&node));
        if !PV && let Some(value) = self.prune_node(&node) {
            return value;
        }
        node.hash_move = self.hash_move(&node, is_root);
        if node.hash_move == Move::NONE && node.depth >= self.tuning.knobs.no_hash_move_depth {
            // A node that no earlier search found a move for is probably unimportant.
            node.depth -= 1;
        }
        self.search_moves::<PV>(&mut node)
    }

    /// Evaluates the position, and readies the frames for the nodes below.
    #[inline(always)]
    fn assess(&mut self, node: &mut Node<'_>) {
        let (position, ply) = (&node.board.position, node.ply);
        if !node.in_check {
            node.raw_eval = match node.entry {
                Some(entry) => entry.eval(),
                None => self.evaluate(node.board),
            };
            if node.entry.is_none() {
                // The node may be pruned before it has a value to store.
                self.table.store(position.key(), Entry::of_eval(node.raw_eval));
            }
            node.eval = self.corrected(position, ply, node.raw_eval);
            let before = |plies| self.memory.frames[ply.checked_sub(plies)?].eval;
            node.improving = before(2).or_else(|| before(4)).is_none_or(|then| node.eval > then);
            node.setback = before(1).map_or(0, |then| node.eval + then);
            self.learn_from_eval(node);
        }
        self.memory.frames[ply].eval = (!node.in_check).then_some(node.eval);
        let grandchild = &mut self.memory.frames[ply + 2];
        (grandchild.killers, grandchild.cut_offs) = ([Move::NONE; 2], 0);
    }

    #[inline(always)]
    fn hash_move(&self, node: &Node<'_>, is_root: bool) -> Move {
        if is_root && self.iteration > 1 {
            return self.best_line.first();
        }
        if !node.is_whole() {
            return node.excluded;
        }
        let mv = node.entry.map_or(Move::NONE, Entry::mv);
        let is_legal = mv != Move::NONE && node.board.position.is_legal_on(self.cpu, mv);
        if is_legal { mv } else { Move::NONE }
    }
}
