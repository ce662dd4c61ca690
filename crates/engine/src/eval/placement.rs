//! Material and piece-square tables, kept up to date move by move.

use rokade_chess::{Color, Move, Piece, Position, Square};

use super::{
    geometry::{QUEENSIDE, square_key},
    material::Census,
    sum::{Pair, Sum, Weights},
};
use crate::params::weights::*;

/// For each king, whether it is on files a to d.
type Wings = [bool; 2];

#[inline(always)]
pub(super) fn wings(position: &Position) -> Wings {
    let kings = position.kind(Piece::King) & QUEENSIDE;
    [(kings & position.side(Color::White)).any(), (kings & position.side(Color::Black)).any()]
}

/// The terms of one piece on one square.
pub(super) fn add(sum: &mut impl Sum, wings: Wings, color: Color, piece: Piece, square: Square) {
    let key = square_key(color, square);
    if piece == Piece::King {
        return sum.add(color, PSQT_KING.at(key));
    }
    sum.add(color, MATERIAL.at(piece.index()));
    if piece == Piece::Pawn && !(1..7).contains(&square.rank()) {
        return;
    }
    let [anywhere, own, enemy] = [
        [PSQT_PAWN, OWN_WING_PAWN, ENEMY_WING_PAWN],
        [PSQT_KNIGHT, OWN_WING_KNIGHT, ENEMY_WING_KNIGHT],
        [PSQT_BISHOP, OWN_WING_BISHOP, ENEMY_WING_BISHOP],
        [PSQT_ROOK, OWN_WING_ROOK, ENEMY_WING_ROOK],
        [PSQT_QUEEN, OWN_WING_QUEEN, ENEMY_WING_QUEEN],
    ][piece.index()];
    sum.add(color, anywhere.at(key));
    for (table, king) in [(own, color), (enemy, !color)] {
        if wings[king.index()] == QUEENSIDE.contains(square) {
            sum.add(color, table.at(key));
        }
    }
}

/// The part of a position's evaluation that is kept up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placed {
    pub(super) total: Pair,
    pub(super) census: Census,
}

/// The terms of a piece added up, by colour, piece and square.
type Table = [[[Pair; 64]; 6]; 2];

/// A table for each pair of [`Wings`].
pub(crate) struct Placement([[Table; 2]; 2]);

impl Placement {
    pub(super) fn new(weights: &Weights) -> Self {
        let table = |wings| {
            Color::ALL.map(|color| {
                Piece::ALL.map(|piece| {
                    std::array::from_fn(|index| {
                        let mut tally = weights.tally(Pair::default());
                        add(&mut tally, wings, color, piece, Square::from_index(index));
                        tally.total
                    })
                })
            })
        };
        Self([false, true].map(|white| [false, true].map(|black| table([white, black]))))
    }

    #[inline(always)]
    fn table(&self, [white, black]: Wings) -> &Table {
        &self.0[usize::from(white)][usize::from(black)]
    }

    pub fn of(&self, position: &Position) -> Placed {
        let table = self.table(wings(position));
        let mut placed = Placed { total: Pair::default(), census: Census::default() };
        for square in position.occupied() {
            if let Some((color, piece)) = position.piece_at(square) {
                placed.total += table[color.index()][piece.index()][square.index()];
                placed.census.add(color, piece, square);
            }
        }
        placed
    }

    #[cold]
    fn of_next(&self, before: &Position, mv: Move) -> Placed {
        self.of(&before.play(mv))
    }

    /// [`Self::of`] the position after a legal move by `piece`, from that of the one before it.
    #[inline(always)]
    pub fn follow(&self, mut placed: Placed, before: &Position, mv: Move, piece: Piece) -> Placed {
        let (us, from, to) = (before.side_to_move(), mv.from(), mv.to());
        let changes_wing = (piece == Piece::King) & ((from.file() ^ to.file()) >= 4);
        if !mv.is_plain() | changes_wing {
            return self.of_next(before, mv);
        }
        let table = self.table(wings(before));
        let ours = &table[us.index()][piece.index()];
        placed.total += ours[to.index()] - ours[from.index()];
        if let Some(victim) = before.kind_at(to) {
            placed.total -= table[(!us).index()][victim.index()][to.index()];
            placed.census.remove(!us, victim, to);
        }
        placed
    }
}
