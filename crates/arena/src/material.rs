//! A judgement of moves by material alone.
//!
//! Stored runs depend on it through their openings, so unlike the engine it never changes.

use rokade_chess::{Move, Piece, Position};

/// The positions that one judgement may visit. Only a contrived melee needs more.
const BUDGET: u32 = 3000;

/// The balance in pawns for the side to move, once the captures on the board are played out.
/// `None` if there are too many to tell.
pub(crate) fn settled_balance(position: &Position) -> Option<i32> {
    settle(position, -i32::MAX, i32::MAX, &mut { BUDGET })
}

/// Whether `mv` is known to leave the mover's settled balance at `balance`.
pub(crate) fn keeps_balance(position: &Position, mv: Move, balance: i32) -> bool {
    settle(&position.play(mv), -balance - 1, -balance + 1, &mut { BUDGET }) == Some(-balance)
}

pub(crate) fn has_mate_in_one(position: &Position) -> bool {
    let mates = |next: Position| next.in_check() && !next.has_legal_move();
    position.legal_moves().iter().any(|&mv| mates(position.play(mv)))
}

/// Minimax over captures and promotions, clamped to the window. Either side may stop capturing.
fn settle(position: &Position, mut alpha: i32, beta: i32, budget: &mut u32) -> Option<i32> {
    *budget = budget.checked_sub(1)?;
    let side = position.side_to_move();
    let lead = |piece| {
        let count = |color| position.pieces(color, piece).len().cast_signed();
        value(piece) * (count(side) - count(!side))
    };
    let balance: i32 = Piece::ALL.into_iter().map(lead).sum();
    if balance >= beta {
        return Some(beta);
    }
    alpha = alpha.max(balance);
    let gain = |mv: Move| {
        position.captured(mv).map_or(0, value) + mv.promotion().map_or(0, |piece| value(piece) - 1)
    };
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|&mv| balance + gain(mv) > alpha);
    // A total order, so that the budget lasts equally long however moves are generated.
    moves.sort_unstable_by_key(|&mv| {
        (-gain(mv), position.kind_at(mv.from()).map(value), mv.to_bits())
    });
    for mv in moves {
        alpha = alpha.max(-settle(&position.play(mv), -beta, -alpha, budget)?);
        if alpha >= beta {
            return Some(beta);
        }
    }
    Some(alpha)
}

fn value(piece: Piece) -> i32 {
    match piece {
        Piece::Pawn => 1,
        Piece::Knight | Piece::Bishop => 3,
        Piece::Rook => 5,
        Piece::Queen => 9,
        Piece::King => 0,
    }
}
