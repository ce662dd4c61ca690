//! How well moves have done in this game.

use rokade_chess::{Bitboard, Color, Move, Piece, Position};

use super::{Arrival, Frame, boxed_array, is_quiet, mover};

/// Each history lies between this and its negative.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// One for each earlier move: by the side now to move, whose move it was, its piece and its target.
const REPLY_ROWS: usize = 2 * 2 * Arrival::STEPS;
/// For each side, one for each of so many hashes of the pawns.
const PAWN_ROWS: usize = 256;
const ROWS: usize = REPLY_ROWS + 2 * PAWN_ROWS;

/// The histories of quiet moves after one earlier move, by piece and target.
type Row = [[i16; 64]; 6];

/// What a node's quiet moves are looked up by, beside the move itself.
#[derive(Clone, Copy)]
pub(super) struct Context {
    side: Color,
    attacked: Bitboard,
    /// The rows of the moves one, two and four plies ago, and that of the pawns.
    rows: [usize; 4],
}

impl Context {
    /// The frame at `ply` must have its threats. Moves before the root count as passes.
    #[inline(always)]
    pub fn at(frames: &[Frame], ply: usize, side: Color) -> Self {
        let mut rows = [REPLY_ROWS + side.index() * PAWN_ROWS + frames[ply].pawns % PAWN_ROWS; 4];
        for (row, ago) in rows.iter_mut().zip([1, 2, 4]) {
            let arrival = frames[(ply + 1).saturating_sub(ago)].arrival;
            *row = (side.index() * 2 + ago % 2) * Arrival::STEPS + arrival.step();
        }
        Self { side, attacked: frames[ply].threats.all, rows }
    }

    /// Fleeing from an attack, or walking into one, makes it another move.
    #[inline(always)]
    fn slot(&self, mv: Move) -> usize {
        let attacked = |square| usize::from(self.attacked.contains(square));
        let group = self.side.index() * 4 + attacked(mv.from()) * 2 + attacked(mv.to());
        group * 64 * 64 + usize::from(mv.to_bits()) % (64 * 64)
    }
}

pub(super) struct History {
    /// By [`Context::slot`].
    quiet: Box<[i16; 8 * 64 * 64]>,
    /// By side, piece, victim and target.
    noisy: [[[[i16; 64]; 6]; 6]; 2],
    continuations: Box<[Row; ROWS]>,
    /// The rows to clear. Clearing them all would show in the time of a very short game.
    written: [bool; ROWS],
    /// How many 128ths of the pawns' row count.
    pub pawn_weight: i32,
}

impl History {
    pub fn new() -> Self {
        Self {
            quiet: boxed_array(0),
            noisy: [[[[0; 64]; 6]; 6]; 2],
            continuations: boxed_array([[0; 64]; 6]),
            written: [false; ROWS],
            pawn_weight: 0,
        }
    }

    pub fn clear(&mut self) {
        self.quiet.fill(0);
        self.noisy.fill([[[0; 64]; 6]; 6]);
        for (row, written) in self.continuations.iter_mut().zip(&mut self.written) {
            if std::mem::take(written) {
                row.fill([0; 64]);
            }
        }
    }

    /// The history of any legal move.
    #[inline(always)]
    pub fn of(&mut self, context: &Context, position: &Position, mv: Move) -> i32 {
        if is_quiet(position, mv) {
            self.of_quiet(context, mover(position, mv), mv)
        } else {
            (*self.noisy(position, mv)).into()
        }
    }

    /// The sum of a quiet move's histories. The move four plies ago says least, and counts half.
    #[inline(always)]
    pub fn of_quiet(&self, context: &Context, piece: Piece, mv: Move) -> i32 {
        let after = |row: usize| i32::from(self.continuations[row][piece.index()][mv.to().index()]);
        let [one, two, four, pawns] = context.rows;
        i32::from(self.quiet[context.slot(mv)])
            + after(one)
            + after(two)
            + (after(four) >> 1)
            + ((after(pawns) * self.pawn_weight) >> 7)
    }

    /// Changes all histories of a quiet move.
    #[inline(always)]
    pub fn teach_quiet(&mut self, context: &Context, piece: Piece, mv: Move, change: i32) {
        nudge(self.quiet(context, mv), change);
        for row in context.rows {
            self.written[row] = true;
            nudge(&mut self.continuations[row][piece.index()][mv.to().index()], change);
        }
    }

    /// The history of a quiet move whatever came before it.
    #[inline(always)]
    pub fn quiet(&mut self, context: &Context, mv: Move) -> &mut i16 {
        &mut self.quiet[context.slot(mv)]
    }

    #[inline(always)]
    pub fn noisy(&mut self, position: &Position, mv: Move) -> &mut i16 {
        let victim = position.kind_at(mv.to()).unwrap_or(Piece::King);
        let by_piece =
            &mut self.noisy[position.side_to_move().index()][mover(position, mv).index()];
        &mut by_piece[victim.index()][mv.to().index()]
    }
}

/// The nearer a history is to a limit, the less it moves that way, so recent results count most.
/// `change` is at most [`MAX_HISTORY`] either way.
#[inline(always)]
pub(super) fn nudge(history: &mut i16, change: i32) {
    let old = i32::from(*history);
    *history = (old + change - old * change.abs() / MAX_HISTORY) as i16;
}
