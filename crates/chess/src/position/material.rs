//! Whether the pieces on the board are enough to mate.

use super::Position;
use crate::{Bitboard, Color, Piece};

impl Position {
    /// Whether `color` has the material to mate, even if only with the opponent's help. If not,
    /// the opponent's flag fall is a draw. Blocked positions are not recognised.
    pub fn can_mate(&self, color: Color) -> bool {
        let ours = self.side(color) & !self.kind(Piece::King);
        if ours.is_empty() {
            false
        } else if (ours & (self.kind(Piece::Pawn) | self.orthogonal_sliders())).any() {
            true
        } else if (ours & self.kind(Piece::Knight)).any() {
            // A lone knight needs a piece to hem the king in, and a queen there could take it.
            let helpers = self.side(!color) & !self.kind(Piece::King) & !self.kind(Piece::Queen);
            ours.several() || helpers.any()
        } else {
            // Bishops of one colour need a helper on the other colour that cannot block the check.
            self.has_bishops_on_both_colors()
                || (self.kind(Piece::Pawn) | self.kind(Piece::Knight)).any()
        }
    }

    /// Whether neither side has the material to mate.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        let (knights, bishops) = (self.kind(Piece::Knight), self.kind(Piece::Bishop));
        (self.kind(Piece::Pawn) | self.orthogonal_sliders()).is_empty()
            && (!(knights | bishops).several()
                || knights.is_empty() && !self.has_bishops_on_both_colors())
    }

    #[inline(always)]
    fn has_bishops_on_both_colors(&self) -> bool {
        let bishops = self.kind(Piece::Bishop);
        (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any()
    }
}
