//! One thread's search. `deepening.rs` runs the iterations, `node.rs` lists the steps of a node,
//! and `moves.rs` those of its moves.
//!
//! Functions on the hot path are inlined into a few bodies that [`Cpu::call`] compiles for each
//! kind of CPU. Nothing here allocates, and nothing uses floating point.

mod budget;
mod correction;
mod deepening;
mod draw;
mod exchange;
mod extension;
mod history;
mod learning;
mod line;
mod moves;
mod node;
mod pace;
mod picker;
mod pruning;
mod quiescence;
mod reduction;
mod root;
mod skipping;
mod threats;
mod time;
mod window;

use rokade_chess::{Move, Piece, Position, cpu::Cpu};

pub(crate) use budget::{Signal, Signals, Watcher};
pub(crate) use deepening::{Finding, Search};
pub(crate) use line::Line;
pub(crate) use root::{Request, Root};
pub(crate) use time::DEFAULT_OVERHEAD;

use crate::{
    eval::{Caches, Placed, Tuning},
    table::TableView,
};
use budget::Budget;
use correction::Corrections;
use draw::Path;
use history::History;
use pace::Efforts;
use threats::Threats;
use window::Window;

/// No node is further from the root than this.
const MAX_PLY: usize = 128;

/// An array made on the heap, without a detour over the stack.
pub(crate) fn boxed_array<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

/// What one thread keeps between searches. Only the history and the corrections affect later
/// results.
pub(crate) struct Memory {
    history: History,
    corrections: Corrections,
    efforts: Efforts,
    caches: Caches,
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
            history: History::new(),
            corrections: Corrections::new(),
            efforts: Efforts::NONE,
            caches: Caches::new(),
            path: Path::EMPTY,
            frames: [Frame::EMPTY; MAX_PLY + 2],
            lines: boxed_array(Line::EMPTY),
            ranks: boxed_array(picker::Ranks::EMPTY),
        })
    }

    pub fn forget(&mut self, what: Forget) {
        self.history.clear();
        self.corrections.clear();
        if what == Forget::Parameters {
            self.caches.clear();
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
    /// The corrected evaluation; none in check.
    eval: Option<i32>,
    arrival: Arrival,
    threats: Threats,
    /// The quiet moves that last cut off at this ply.
    killers: [Move; 2],
    /// The cut-offs at this ply since the node two plies up began.
    cut_offs: i32,
    /// The plies by which the move that led here is reduced, while it is; or else 0.
    reduced: i32,
    /// The hash of the pawns.
    pawns: usize,
    /// The move to leave out. It is [`Move::NONE`] but during a test for singularity.
    excluded: Move,
}

impl Frame {
    const EMPTY: Self = Self {
        eval: None,
        arrival: Arrival::NONE,
        threats: Threats::NONE,
        killers: [Move::NONE; 2],
        cut_offs: 0,
        reduced: 0,
        pawns: 0,
        excluded: Move::NONE,
    };
}

/// The move that led to a node.
#[derive(Clone, Copy)]
struct Arrival {
    mv: Move,
    piece: Piece,
    quiet: bool,
}

impl Arrival {
    /// After a pass, and at the root.
    const NONE: Self = Self { mv: Move::NONE, piece: Piece::Pawn, quiet: false };
    const STEPS: usize = 6 * 64;

    /// The piece and its target, as a number below [`Self::STEPS`].
    #[inline(always)]
    fn step(self) -> usize {
        self.piece.index() * 64 + self.mv.to().index()
    }
}

/// A position with the part of its evaluation that is kept up to date.
struct Board {
    position: Position,
    placement: Placed,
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
    /// Starts to fetch the table's entry for the position after a move. That takes about as long as
    /// a whole node, so it is asked for before it is sure that the move will be made.
    #[inline(always)]
    fn expect(&self, position: &Position, mv: Move) {
        self.table.prefetch(position.likely_key_after(mv));
    }

    /// Makes a legal move from the node at `ply`. The budget has allowed the node, and
    /// [`Self::expect`] has been told.
    #[inline(always)]
    fn make(&mut self, board: &Board, mv: Move, ply: usize) -> Board {
        let position = &board.position;
        let piece = mover(position, mv);
        self.memory.frames[ply + 1].arrival = Arrival { mv, piece, quiet: is_quiet(position, mv) };
        let placement = self.tuning.placement.follow(board.placement, position, mv, piece);
        Board { position: position.play_on(self.cpu, mv), placement }
    }

    /// Notes in the frame at `ply` what its quiet moves are looked up by.
    #[inline(always)]
    fn survey(&mut self, position: &Position, ply: usize) {
        let frame = &mut self.memory.frames[ply];
        (frame.threats, frame.pawns) =
            (Threats::of(self.cpu, position), correction::hash_of_pawns(position));
    }

    #[inline(always)]
    fn evaluate(&mut self, board: &Board) -> i32 {
        self.tuning.evaluate(self.cpu, &mut self.memory.caches, &board.position, board.placement)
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
