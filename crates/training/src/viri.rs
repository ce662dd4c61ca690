//! Games for `viriformat`: a start position, the result, and each move with White's score.

use std::io;

use rokade_arena::GameRecord;
use rokade_chess::{Color, GameResult, Move, Piece, Position, Square};
use viriformat::chess::board::{Board, DrawType, GameOutcome, WinType};
use viriformat::chess::chessmove::{self, MoveFlags};
use viriformat::chess::piece::{self, Colour, PieceType};
use viriformat::chess::types;
use viriformat::dataformat::Game;

use crate::positions::{illegal_move, white_score};

/// Past the `max_eval` of the trainer's filter, which so drops the position.
const NO_SCORE: i16 = i16::MAX;

/// Gives the number of its positions. The moves are not replayed, as the coordinator has done that.
pub(crate) fn write_game(
    out: &mut Vec<u8>,
    start: &Position,
    record: &GameRecord,
) -> io::Result<u64> {
    if record.moves.is_empty() {
        return Ok(0);
    }
    let (mut game, mut mover) = (Game::new(&board(start)), start.side_to_move());
    // The format keeps only who won.
    game.set_outcome(match record.result {
        GameResult::WhiteWins => GameOutcome::WhiteWin(WinType::Adjudication),
        GameResult::BlackWins => GameOutcome::BlackWin(WinType::Adjudication),
        GameResult::Draw => GameOutcome::Draw(DrawType::Adjudication),
    });
    game.moves.reserve(record.moves.len());
    for played in &record.moves {
        let mv = their_move(played.mv).ok_or_else(illegal_move)?;
        game.add_move(mv, white_score(played, mover).unwrap_or(NO_SCORE));
        mover = !mover;
    }
    game.serialise_into(out).map(|()| record.moves.len() as u64)
}

/// It is built piece by piece, since the crate's reader of FENs has a global switch for Chess960.
fn board(position: &Position) -> Board {
    let mut board = Board::new();
    for at in position.occupied() {
        let Some((color, kind)) = position.piece_at(at) else { continue };
        board.add_piece(square(at), piece::Piece::new(colour(color), piece_type(kind)));
        if position.castling_rooks().contains(at) {
            let rights = board.castling_rights_mut();
            *match at.file() > position.king(color).file() {
                true => rights.kingside_mut(colour(color)),
                false => rights.queenside_mut(colour(color)),
            } = Some(square(at));
        }
    }
    *board.turn_mut() = colour(position.side_to_move());
    *board.ep_sq_mut() = position.en_passant().map(square);
    *board.halfmove_clock_mut() = position.halfmove_clock().try_into().unwrap_or(u8::MAX);
    board.set_fullmove_clock(position.fullmove_number().try_into().unwrap_or(u16::MAX));
    board
}

/// Both write castling as the king taking its rook.
fn their_move(mv: Move) -> Option<chessmove::Move> {
    let (from, to) = (square(mv.from()), square(mv.to()));
    // The crate's constructors are unsound for such a move.
    if from == to {
        return None;
    }
    Some(match mv.promotion() {
        Some(piece) => chessmove::Move::new_with_promo(from, to, piece_type(piece)),
        None if mv.is_castling() => chessmove::Move::new_with_flags(from, to, MoveFlags::Castle),
        None if mv.is_en_passant() => {
            chessmove::Move::new_with_flags(from, to, MoveFlags::EnPassant)
        }
        None => chessmove::Move::new(from, to),
    })
}

fn square(square: Square) -> types::Square {
    types::Square::new_clamped(square.index() as u8)
}

fn colour(color: Color) -> Colour {
    Colour::new(color == Color::Black)
}

fn piece_type(piece: Piece) -> PieceType {
    use PieceType::{Bishop, King, Knight, Pawn, Queen, Rook};
    [Pawn, Knight, Bishop, Rook, Queen, King][piece.index()]
}
