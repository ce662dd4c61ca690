//! Attacks that win material unless they are answered.

use rokade_chess::{Color, Piece, Position};

use super::{pieces::Activity, sum::Sum};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add(
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let prey = position.side(!us) & !position.kind(Piece::Pawn) & !position.kind(Piece::King);
    let by_minor = ours.by(Piece::Knight) | ours.by(Piece::Bishop);
    sum.count(us, THREAT_BY_PAWN, (prey & ours.by(Piece::Pawn)).len());
    sum.count(us, THREAT_BY_MINOR, (prey & position.orthogonal_sliders() & by_minor).len());
    sum.count(
        us,
        THREAT_BY_ROOK,
        (prey & position.kind(Piece::Queen) & ours.by(Piece::Rook)).len(),
    );
    sum.count(us, THREAT_HANGING, (prey & ours.all & !theirs.all).len());
}
