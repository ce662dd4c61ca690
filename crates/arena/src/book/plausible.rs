//! Random openings made of moves that a person might play.

use rokade_chess::{Game, Move, Piece, Position};

use crate::dice::Dice;
use crate::material::keeps_balance;

/// A line from the standard start in which no move wins or loses material; `None` at a dead end.
pub(super) fn random_line(plies: u32, dice: &mut Dice) -> Option<Game> {
    let mut game = Game::default();
    for _ in 0..plies {
        game.try_play(choose(game.position(), dice)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}

fn choose(position: &Position, dice: &mut Dice) -> Option<Move> {
    let mut moves: Vec<(Move, usize)> =
        position.legal_moves().iter().map(|&mv| (mv, weight(position, mv))).collect();
    moves.retain(|&(_, weight)| weight > 0);
    moves.sort_unstable();
    loop {
        let mut ticket = dice.below(moves.iter().map(|&(_, weight)| weight).sum());
        let drawn = moves.iter().position(|&(_, weight)| {
            let hit = ticket < weight;
            ticket = ticket.saturating_sub(weight);
            hit
        })?;
        let (mv, _) = moves.swap_remove(drawn);
        if keeps_balance(position, mv, 0) {
            return Some(mv);
        }
    }
}

/// How likely a move is: central pawns, development and castling first.
fn weight(position: &Position, mv: Move) -> usize {
    let side = position.side_to_move();
    let (from, to) = (mv.from().relative_to(side), mv.to().relative_to(side));
    let from_edge = to.file().min(7 - to.file());
    let develops = from.rank() == 0;
    match position.kind_at(mv.from()) {
        _ if mv.is_castling() => 80,
        Some(Piece::King | Piece::Rook) | None => 0,
        Some(Piece::Pawn) if position.is_capture(mv) => 30,
        Some(_) if position.is_capture(mv) => 12,
        Some(Piece::Pawn) if from.rank() > 1 => [0, 1, 2, 5][usize::from(from_edge)],
        Some(Piece::Pawn) if to.rank() == 2 => [4, 8, 14, 22, 24, 1, 14, 3][usize::from(to.file())],
        Some(Piece::Pawn) => [1, 2, 26, 44, 44, 5, 1, 1][usize::from(to.file())],
        Some(Piece::Knight) if develops => [1, 0, 40, 14][usize::from(from_edge)],
        Some(Piece::Bishop) if develops => [2, 22, 22, 12][usize::from(from_edge)],
        Some(Piece::Queen) if develops => [1, 2, 4, 2][usize::from(from_edge)],
        // A second move by a piece is mostly drawn when it must flee.
        Some(_) => usize::from(to.rank() > 0),
    }
}
