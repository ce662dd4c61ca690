//! Choosing the positions of a game that a static evaluation can be expected to judge.

use rokade_arena::{GameRecord, PlayedMove};
use rokade_chess::{Color, Game, Move, MoveList, Piece, Position, Square, cpu::Portable};

/// A position of a game, and the move played in it.
pub(super) struct Ply {
    pub position: Position,
    pub mv: Move,
    /// The score from White's side, if the position is quiet.
    pub score: Option<i16>,
}

/// The plies from a game's first quiet position to its last.
pub(super) fn plies(opening: &Game, record: &GameRecord) -> Vec<Ply> {
    // A forfeit's result says nothing about the positions before it.
    if record.ending.is_forfeit() {
        return Vec::new();
    }
    let (mut plies, mut position) = (Vec::new(), opening.position().clone());
    for played in &record.moves {
        let Ok(next) = position.try_play(played.mv) else { return Vec::new() };
        let score = quiet_score(&position, played);
        if score.is_some() || !plies.is_empty() {
            plies.push(Ply { position, mv: played.mv, score });
        }
        position = next;
    }
    while plies.pop_if(|ply| ply.score.is_none()).is_some() {}
    plies
}

fn quiet_score(position: &Position, played: &PlayedMove) -> Option<i16> {
    let score = played.score.filter(|score| score.mate_in().is_none())?;
    let noisy = position.in_check()
        || position.is_capture(played.mv)
        || played.mv.promotion().is_some()
        || noisy_moves(position).iter().any(|&mv| exchange(position, mv) > 0);
    let for_white = if position.side_to_move() == Color::White { score } else { -score };
    (!noisy).then_some(for_white.raw())
}

fn noisy_moves(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.push_noisy_moves(Portable, &mut moves);
    moves
}

/// The pawns that a move wins, if both sides then capture on its target with their least piece
/// for as long as that pays. Unlike the search's exchanges, only legal moves count.
fn exchange(position: &Position, mv: Move) -> i32 {
    let promoted = mv.promotion().map_or(0, |piece| value(piece) - value(Piece::Pawn));
    let next = position.play(mv);
    let answer = least_capture(&next, mv.to()).map_or(0, |reply| exchange(&next, reply).max(0));
    position.captured(mv).map_or(0, value) + promoted - answer
}

fn least_capture(position: &Position, target: Square) -> Option<Move> {
    let cost = |mv: &Move| {
        (position.kind_at(mv.from()).map(value), mv.promotion().map(|piece| -value(piece)))
    };
    noisy_moves(position).iter().copied().filter(|mv| mv.to() == target).min_by_key(cost)
}

fn value(piece: Piece) -> i32 {
    [1, 3, 3, 5, 9, 100][piece.index()]
}
