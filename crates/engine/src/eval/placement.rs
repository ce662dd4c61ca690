//! Material and piece-square tables, kept up to date move by move.

use rokade_chess::{Color, Move, Piece, Position, Square};

use super::{
    geometry::square_key,
    sum::{Pair, Sum, Weights},
};
use crate::params::weights::*;

/// The terms of one piece on one square.
pub(super) fn add(sum: &mut impl Sum, color: Color, piece: Piece, square: Square) {
    let tables = [PSQT_PAWN, PSQT_KNIGHT, PSQT_BISHOP, PSQT_ROOK, PSQT_QUEEN, PSQT_KING];
    if piece != Piece::King {
        sum.add(color, MATERIAL.at(piece.index()));
    }
    if piece != Piece::Pawn || (1..7).contains(&square.rank()) {
        sum.add(color, tables[piece.index()].at(square_key(color, square)));
    }
}

/// Those terms added up beforehand, by colour, piece and square.
pub(crate) struct Placement([[[Pair; 64]; 6]; 2]);

impl Placement {
    pub(super) fn new(weights: &Weights) -> Self {
        Self(Color::ALL.map(|color| {
            Piece::ALL.map(|piece| {
                std::array::from_fn(|index| {
                    let mut tally = weights.tally(Pair::default());
                    add(&mut tally, color, piece, Square::from_index(index));
                    tally.total
                })
            })
        }))
    }

    #[inline(always)]
    fn at(&self, color: Color, piece: Piece, square: Square) -> Pair {
        self.0[color.index()][piece.index()][square.index()]
    }

    /// The total of all pieces.
    pub fn of(&self, position: &Position) -> Pair {
        let pieces = position.occupied().into_iter().filter_map(|square| {
            position.piece_at(square).map(|(color, piece)| self.at(color, piece, square))
        });
        pieces.fold(Pair::default(), |total, value| total + value)
    }

    /// What a legal move, made by `piece`, adds to that total.
    #[inline(always)]
    pub fn change(&self, position: &Position, mv: Move, piece: Piece) -> Pair {
        let (us, from, to) = (position.side_to_move(), mv.from(), mv.to());
        if mv.is_castling() {
            let (king_to, rook_to) = mv.castling_targets();
            return self.at(us, Piece::King, king_to) - self.at(us, Piece::King, from)
                + (self.at(us, Piece::Rook, rook_to) - self.at(us, Piece::Rook, to));
        }
        let mut change =
            self.at(us, mv.promotion().unwrap_or(piece), to) - self.at(us, piece, from);
        if let Some(victim) = position.kind_at(to) {
            change -= self.at(!us, victim, to);
        } else if mv.is_en_passant() {
            change -= self.at(!us, Piece::Pawn, to.forward(!us));
        }
        change
    }
}
