//! One thread's search. `deepening.rs` runs the iterations, and `node.rs` lists the steps of a node.
//!
//! Functions on the hot path are inlined into a few bodies that [`Cpu::call`] compiles for each
//! kind of CPU. Nothing here allocates, and nothing uses floating point.

mod budget;
mod deepening;
mod draw;
mod exchange;
mod history;
mod line;
mod node;
mod picker;
mod pruning;
mod quiescence;
mod reduction;
mod root;
mod time;

use rokade_chess::{Move, Piece, Position, cpu::Cpu};

pub(crate) use budget::{Signal, Signals, Watcher};
pub(crate) use deepening::{Finding, Search};
pub(crate) use line::Line;
pub(crate) use root::{Request, Root};
pub(crate) use time::DEFAULT_OVERHEAD;

use crate::{
    eval::{Pair, PawnCache, Tuning},
    table::TableView,
};
use budget::Budget;
use draw::Path;
use history::History;

/// No node is further from the root than this.
const MAX_PLY: usize = 128;

/// An array made on the heap, without a detour over the stack.
pub(crate) fn boxed_array<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

/// What one thread keeps between searches. Only the history affects later results.
pub(crate) struct Memory {
    history: History,
    pawns: PawnCache,
    path: Path,
    frames: [Frame; MAX_PLY + 2],
    /// The best line from each ply of the principal variation.
    lines: Box<[Line; MAX_PLY + 2]>,
    /// Each ply's scratch space for ordering moves.
    ranks: Box<[picker::Ranks; MAX_PLY + 1]>,
}

impl Memory {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            history: History::EMPTY,
            pawns: PawnCache::new(),
            path: Path::EMPTY,
            frames: [Frame::EMPTY; MAX_PLY + 2],
            lines: boxed_array(Line::EMPTY),
            ranks: boxed_array(picker::Ranks::EMPTY),
        })
    }

    pub fn forget(&mut self, what: Forget) {
        self.history.clear();
        if what == Forget::Parameters {
            self.pawns.clear();
        }
    }
}

/// What is no longer true of a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Forget {
    /// A new game starts.
    Game,
    /// A new game starts, with other parameters.
    Parameters,
}

/// What the nodes of one ply leave for those around them. Within a search, each field is written
/// before it is read.
#[derive(Clone, Copy)]
struct Frame {
    /// The evaluation; none in check.
    eval: Option<i32>,
    /// The move that led here, or [`Move::NONE`] after a pass and at the root.
    arrival: Move,
    /// The quiet moves that last cut off at this ply.
    killers: [Move; 2],
}

impl Frame {
    const EMPTY: Self = Self { eval: None, arrival: Move::NONE, killers: [Move::NONE; 2] };
}

/// A position with the part of its evaluation that is kept up to date.
struct Board {
    position: Position,
    placement: Pair,
}

struct Searcher<'a, C> {
    cpu: C,
    root: &'a Root,
    tuning: &'a Tuning,
    table: TableView<'a>,
    memory: &'a mut Memory,
    budget: Budget<'a>,
    /// The depth of the iteration under way.
    iteration: i32,
    /// The ply at which a null move is being confirmed, and only real moves count; or else 0.
    confirming: usize,
    /// The best line so far. Its first move is tried first at the root.
    best_line: Line,
}

impl<C: Cpu> Searcher<'_, C> {
    /// Makes a legal move from the node at `ply`. The budget has allowed the node.
    #[inline(always)]
    fn make(&mut self, board: &Board, mv: Move, ply: usize) -> Board {
        let position = &board.position;
        self.table.prefetch(position.likely_key_after(mv));
        self.memory.frames[ply + 1].arrival = mv;
        let change = self.tuning.placement.change(position, mv, mover(position, mv));
        Board { position: position.play_on(self.cpu, mv), placement: board.placement + change }
    }

    #[inline(always)]
    fn evaluate(&mut self, board: &Board) -> i32 {
        self.tuning.evaluate(self.cpu, &mut self.memory.pawns, &board.position, board.placement)
    }
}

/// The piece that makes a legal move.
#[inline(always)]
fn mover(position: &Position, mv: Move) -> Piece {
    position.kind_at(mv.from()).unwrap_or(Piece::Pawn)
}

/// Whether a legal move neither captures nor promotes.
#[inline(always)]
fn is_quiet(position: &Position, mv: Move) -> bool {
    mv.is_plain() & position.kind_at(mv.to()).is_none() | mv.is_castling()
}
