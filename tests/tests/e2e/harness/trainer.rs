//! Reads the trainers' formats byte by byte, without their crates or our rules of chess, and
//! works out from a PGN what they should hold.

use rokade_chess::{Color, Position, Square};

use super::Game;

/// A position with its labels, all from White's side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The letters of a FEN, from a1 to h8, with dots for empty squares.
    pub board: Vec<u8>,
    pub black_moves: bool,
    pub castling_rooks: Vec<usize>,
    /// The halfmove clock and the move's number.
    pub counters: [u32; 2],
    pub score: i16,
    pub half_points: u8,
    /// The move that was played.
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Quiet,
    Capture,
    EnPassant,
    Castling,
    Promotion,
}

/// What the trainer bullet has of a sample: the board, the score and the result of the mover, who
/// is given the white pieces.
pub type Relative = (Vec<u8>, i16, u8);

impl Sample {
    pub fn relative(&self) -> Relative {
        if !self.black_moves {
            return (self.board.clone(), self.score, self.half_points);
        }
        let other_side = |letter: u8| if letter == b'.' { letter } else { letter ^ 32 };
        let board = (0..64).map(|at| other_side(self.board[at ^ 56])).collect();
        (board, -self.score, 2 - self.half_points)
    }

    pub fn ply(&self) -> u32 {
        2 * (self.counters[1] - 1) + u32::from(self.black_moves)
    }
}

/// Each position in which a player moved, and whether it is a check.
pub fn from_pgn(game: &Game) -> Vec<(Sample, bool)> {
    let mut position = game.tags.get("FEN").map_or(Position::start(), |fen| fen.parse().unwrap());
    for san in &game.opening {
        position = position.play(position.parse_san(san).unwrap());
    }
    let result = ["0-1", "1/2-1/2", "1-0"].iter().position(|it| *it == game.tags["Result"]);
    let sample = |(san, comment): &(String, String)| {
        let (mv, black_moves) =
            (position.parse_san(san).unwrap(), position.side_to_move() == Color::Black);
        let letter = |at| match position.piece_at(Square::from_index(at)) {
            Some((color, piece)) => b"PNBRQK"[piece.index()] + 32 * color.index() as u8,
            None => b'.',
        };
        let sample = Sample {
            board: (0..64).map(letter).collect(),
            black_moves,
            castling_rooks: position.castling_rooks().into_iter().map(Square::index).collect(),
            counters: [position.halfmove_clock(), position.fullmove_number()],
            score: if black_moves { -score(comment) } else { score(comment) },
            half_points: result.unwrap() as u8,
            kind: match () {
                () if san.starts_with('O') => Kind::Castling,
                () if san.contains('=') => Kind::Promotion,
                () if mv.is_en_passant() => Kind::EnPassant,
                () if san.contains('x') => Kind::Capture,
                () => Kind::Quiet,
            },
        };
        let is_check = position.in_check();
        position = position.play(mv);
        (sample, is_check)
    };
    game.moves.iter().map(sample).collect()
}

/// Of a comment such as `-0.31/9` or `+M3/12`, in which a mate is counted in plies.
fn score(comment: &str) -> i16 {
    let text = comment.split('/').next().unwrap();
    match text.split_once('M') {
        Some((sign, plies)) => {
            (32_000 - plies.parse::<i16>().unwrap()) * if sign == "-" { -1 } else { 1 }
        }
        None => text.replace('.', "").parse().unwrap(),
    }
}

/// The four bits of each occupied square, with which both formats begin.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let occupied = u64::from_le_bytes(*bytes.first_chunk().unwrap());
    let squares = (0..64).filter(move |at| occupied >> at & 1 == 1);
    squares.enumerate().map(|(nth, at)| (at, bytes[8 + nth / 2] >> (nth % 2 * 4) & 15))
}

fn board(bytes: &[u8]) -> Vec<u8> {
    let mut board = vec![b'.'; 64];
    pieces(bytes).for_each(|(at, code)| board[at] = b"PNBRQKR?pnbrqkr?"[usize::from(code)]);
    board
}

pub fn read_bullet(bytes: &[u8]) -> Vec<Relative> {
    assert_eq!(bytes.len() % 32, 0);
    let read = |record: &[u8]| {
        let board = board(record);
        let kings = [board[usize::from(record[27])], board[usize::from(record[28] ^ 56)]];
        assert_eq!(&kings, b"Kk");
        (board, i16::from_le_bytes([record[24], record[25]]), record[26])
    };
    bytes.chunks(32).map(read).collect()
}

/// Each game's samples, and the en passant square of its first.
pub fn read_viri(mut bytes: &[u8]) -> Vec<(Vec<Sample>, Option<usize>)> {
    let mut games = Vec::new();
    while let Some(head) = bytes.split_off(..32) {
        let mut now = Sample {
            board: board(head),
            black_moves: head[24] >= 128,
            castling_rooks: pieces(head).filter(|it| it.1 & 7 == 6).map(|it| it.0).collect(),
            counters: [head[25].into(), u16::from_le_bytes([head[26], head[27]]).into()],
            score: 0,
            half_points: head[30],
            kind: Kind::Quiet,
        };
        let mut samples = Vec::new();
        while let ply @ [low, high, ..] = bytes.split_off(..4).unwrap()
            && ply != [0; 4]
        {
            let (before, score) = (now.clone(), i16::from_le_bytes([ply[2], ply[3]]));
            let kind = play(&mut now, u16::from_le_bytes([*low, *high]).into());
            samples.push(Sample { score, kind, ..before });
        }
        games.push((samples, Some(usize::from(head[24] & 127)).filter(|&at| at < 64)));
    }
    assert!(bytes.is_empty());
    games
}

fn play(now: &mut Sample, mv: usize) -> Kind {
    let (from, to, side) = (mv & 63, mv >> 6 & 63, 32 * u8::from(now.black_moves));
    let (piece, taken, rank) = (now.board[from], now.board[to], from & 56);
    (now.board[from], now.board[to]) = (b'.', piece);
    let kind = match mv >> 14 {
        1 => {
            now.board[rank + to % 8] = b'.';
            Kind::EnPassant
        }
        2 => {
            let [king, rook] = if to > from { [6, 5] } else { [2, 3] };
            now.board[to] = b'.';
            (now.board[rank + king], now.board[rank + rook]) = (piece, taken);
            Kind::Castling
        }
        3 => {
            now.board[to] = b"NBRQ"[mv >> 12 & 3] + side;
            Kind::Promotion
        }
        _ if taken == b'.' => Kind::Quiet,
        _ => Kind::Capture,
    };
    let home = if now.black_moves { 56 } else { 0 };
    now.castling_rooks
        .retain(|&at| at != from && at != to && (piece != b'K' + side || at & 56 != home));
    let is_reversible = piece != b'P' + side && kind != Kind::Capture;
    now.counters = [
        if is_reversible { now.counters[0] + 1 } else { 0 },
        now.counters[1] + u32::from(now.black_moves),
    ];
    now.black_moves ^= true;
    kind
}
