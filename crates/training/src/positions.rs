//! The positions of a game that pass a filter, for the formats that have them one by one.

use std::io;

use bulletformat::{BulletFormat, ChessBoard};
use rokade_arena::{GameRecord, PlayedMove};
use rokade_chess::{Bitboard, Color, Game, GameResult, Position};
use rokade_fit::LabelledGame;

use crate::Filter;

/// A position with its labels. For bullet it starts with the 32 bytes of that format. For text it
/// is the packed position, White's score and White's half points.
pub(crate) type Record = [u8; 35];

const BOARD_BYTES: usize = size_of::<ChessBoard>();
const RESULTS: [GameResult; 3] = [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Bullet,
    Text,
}

impl Encoding {
    /// Adds those of a game that was played to its end.
    pub(crate) fn collect(
        self,
        opening: &Game,
        game: &GameRecord,
        filter: &Filter,
        out: &mut Vec<Record>,
    ) -> io::Result<()> {
        let half_points = game.white_half_points();
        if let Self::Text = self {
            for sample in LabelledGame::quiet(opening, game).samples {
                let score = sample.score.filter(|&score| filter.takes(&sample.position, score));
                let labels = |[low, high]: [u8; 2]| {
                    record(&sample.position.pack(), [low, high, half_points])
                };
                out.extend(score.map(i16::to_le_bytes).map(labels));
            }
            return Ok(());
        }
        let mut position = opening.position().clone();
        for played in &game.moves {
            let is_capture = position.is_capture(played.mv) || played.mv.promotion().is_some();
            if let Some(score) = white_score(played, position.side_to_move())
                && played.score.is_some_and(|score| score.mate_in().is_none())
                && (filter.keep_captures || !is_capture)
                && (filter.keep_checks || !position.in_check())
                && filter.takes(&position, score)
            {
                let board = [board(&position, score, half_points)];
                out.push(record(ChessBoard::as_bytes_slice(&board), [0; 3]));
            }
            position = position.try_play(played.mv).map_err(|_| illegal_move())?;
        }
        Ok(())
    }

    /// The bytes that two records share if a trainer takes them for the same position. Bullet has
    /// the board as the mover sees it, and text has all of a FEN but its counters.
    pub(crate) fn identity(self, record: &Record) -> &[u8] {
        match self {
            Self::Bullet => &record[..std::mem::offset_of!(ChessBoard, score)],
            Self::Text => &record[..28],
        }
    }

    pub(crate) fn write(self, record: &Record, out: &mut Vec<u8>) -> io::Result<()> {
        let [board @ .., low, high, half_points] = record;
        match self {
            Self::Bullet => io::Write::write_all(out, board),
            Self::Text => {
                let position = Position::unpack(board).map_err(io::Error::other)?;
                let (score, result) =
                    (i16::from_le_bytes([*low, *high]), RESULTS[usize::from(*half_points)]);
                rokade_fit::Format::write_line(out, &position, score, result)
            }
        }
    }
}

impl Filter {
    fn takes(&self, position: &Position, score: i16) -> bool {
        let ply = 2 * (position.fullmove_number() - 1) + position.side_to_move().index() as u32;
        ply >= self.min_ply && self.max_score.is_none_or(|most| score.unsigned_abs() <= most)
    }
}

fn record(board: &[u8], labels: [u8; 3]) -> Record {
    let mut record = [0; _];
    record[..BOARD_BYTES].copy_from_slice(board);
    record[BOARD_BYTES..].copy_from_slice(&labels);
    record
}

/// The board, the score and the result as the mover sees them. The crate's `from_raw` gives the same,
/// but allocates for every piece, which doubles the time of an export.
fn board(position: &Position, score: i16, half_points: u8) -> ChessBoard {
    let mover = position.side_to_move();
    let (occupied, score, result) = match mover {
        Color::White => (position.occupied(), score, half_points),
        Color::Black => (Bitboard(position.occupied().0.swap_bytes()), -score, 2 - half_points),
    };
    let (theirs, mut codes) = (position.side(!mover), [0; 32]);
    for (code, seen) in codes.iter_mut().zip(occupied) {
        let square = seen.relative_to(mover);
        let kind = position.kind_at(square).map_or(0, |piece| piece.index() as u8);
        *code = kind | u8::from(theirs.contains(square)) << 3;
    }
    let [ksq, opp_ksq] = [mover, !mover].map(|it| position.king(it).relative_to(it).index() as u8);
    let pcs = std::array::from_fn(|at| codes[2 * at] | codes[2 * at + 1] << 4);
    ChessBoard { occ: occupied.0, pcs, score, result, ksq, opp_ksq, extra: [0; 3] }
}

pub(crate) fn white_score(played: &PlayedMove, mover: Color) -> Option<i16> {
    let score = played.score?.raw().max(-i16::MAX);
    Some(if mover == Color::White { score } else { -score })
}

pub(crate) fn illegal_move() -> io::Error {
    io::Error::other("the coordinator gave a game with an illegal move")
}
