//! Forsyth-Edwards Notation.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use super::{Position, SetupError, excerpt, setup::Setup};
use crate::{Bitboard, Color, Piece, Square};

type Board = [Option<(Color, Piece)>; 64];

/// Why a FEN was refused. Quoted text is shortened and has its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are too few or too many fields.
    #[error("a FEN has 4 to 6 fields (board, side, castling, en passant, two counters), not {0}")]
    Fields(usize),
    /// The board does not have eight ranks.
    #[error("the board has {0} ranks, and needs 8")]
    Ranks(usize),
    /// The rank with this number does not have eight squares.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// The board has a character that means nothing.
    #[error("{0:?} is not a piece or a number of empty squares")]
    Piece(char),
    /// The side to move is unreadable.
    #[error("the side to move is `w` or `b`, not `{0}`")]
    Side(String),
    /// The castling field is unreadable.
    #[error("castling rights are `-`, letters of `KQkq` or the rooks' files, not `{0}`")]
    Castling(String),
    /// The en passant field is unreadable.
    #[error("the en passant field is `-` or a square, not `{0}`")]
    EnPassant(String),
    /// A move counter is unreadable.
    #[error("a move counter is a whole number from 0 to 65535, not `{0}`")]
    Counter(String),
    /// The text is well formed, but no game reaches the position.
    #[error("impossible position: {0}")]
    Impossible(SetupError),
}

impl Position {
    /// Reads a FEN, with or without its move counters. Castling rights may be written `KQkq`, as in
    /// X-FEN or as in Shredder-FEN. An en passant square with no legal capture is dropped.
    ///
    /// ```
    /// use rokade_chess::Position;
    ///
    /// let error = Position::from_fen("8/8/8/8/8/8/8/K7 w - -").unwrap_err();
    /// assert_eq!(error.to_string(), "impossible position: Black has 0 kings, and needs exactly one");
    /// ```
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        let count = fen.split_ascii_whitespace().count();
        if !(4..=6).contains(&count) {
            return Err(FenError::Fields(count));
        }
        let mut fields = fen.split_ascii_whitespace();
        let mut next = || fields.next().unwrap_or("0");
        let board = read_board(next())?;
        let side = match next() {
            "w" => Color::White,
            "b" => Color::Black,
            other => return Err(FenError::Side(excerpt(other))),
        };
        let castling = read_castling(next(), &board)?;
        let en_passant = match next() {
            "-" => None,
            name => Some(Square::parse(name).ok_or_else(|| FenError::EnPassant(excerpt(name)))?),
        };
        let (halfmove_clock, fullmove_number) = (read_counter(next())?, read_counter(next())?);
        Setup { board, side, castling, en_passant, halfmove_clock, fullmove_number }
            .check()
            .map_err(FenError::Impossible)
    }

    fn write_board(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            let mut empty = 0;
            for file in 0..8 {
                let content = self.piece_at(Square::new(file, rank));
                empty += u8::from(content.is_none());
                if empty > 0 && (content.is_some() || file == 7) {
                    f.write_char(char::from(b'0' + std::mem::take(&mut empty)))?;
                }
                if let Some((color, piece)) = content {
                    f.write_char(in_case_of(color, piece.letter()))?;
                }
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        Ok(())
    }

    fn write_castling(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.castling.is_empty() {
            return f.write_char('-');
        }
        for color in Color::ALL {
            let rooks = self.pieces(color, Piece::Rook) & Bitboard::rank(color, 0);
            let queenside = Bitboard(self.king(color).bit().0 - 1);
            for (wing, outermost, letter) in
                [(!queenside, rooks.last(), 'K'), (queenside, rooks.first(), 'Q')]
            {
                if let Some(rook) = (self.castling & rooks & wing).first() {
                    let letter = if Some(rook) == outermost { letter } else { rook.file_letter() };
                    f.write_char(in_case_of(color, letter))?;
                }
            }
        }
        Ok(())
    }
}

fn in_case_of(color: Color, letter: char) -> char {
    match color {
        Color::White => letter.to_ascii_uppercase(),
        Color::Black => letter.to_ascii_lowercase(),
    }
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn read_board(field: &str) -> Result<Board, FenError> {
    let ranks = field.split('/').count();
    if ranks != 8 {
        return Err(FenError::Ranks(ranks));
    }
    let mut board = [None; 64];
    for (rank, text) in (0..8).rev().zip(field.split('/')) {
        let mut file = 0;
        for letter in text.chars() {
            if let '1'..='9' = letter {
                file += letter as u8 - b'0';
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::Piece(letter))?;
                board[Square::new(file, rank).index()] = Some((color_of(letter), piece));
                file += 1;
            }
            if file > 8 {
                break;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(board)
}

fn read_castling(field: &str, board: &Board) -> Result<Bitboard, FenError> {
    let mut rooks = Bitboard::EMPTY;
    if field == "-" {
        return Ok(rooks);
    }
    for letter in field.chars() {
        let color = color_of(letter);
        let holds = |piece, square: &Square| board[square.index()] == Some((color, piece));
        let home = |file| Square::new(file, 0).relative_to(color);
        // `K` and `Q` mean the outermost rook of that wing.
        let from_corner = |corner: u8| {
            let wing = (0..8).map(|steps| home(corner.abs_diff(steps)));
            wing.take_while(|square| !holds(Piece::King, square)).find(|sq| holds(Piece::Rook, sq))
        };
        let rook = match letter.to_ascii_lowercase() {
            'k' => from_corner(7),
            'q' => from_corner(0),
            file @ 'a'..='h' => Some(home(file as u8 - b'a')),
            _ => return Err(FenError::Castling(excerpt(field))),
        };
        let rook = rook.ok_or(FenError::Impossible(SetupError::Castling(color)))?;
        if rooks.contains(rook) {
            return Err(FenError::Castling(excerpt(field)));
        }
        rooks |= rook.bit();
    }
    Ok(rooks)
}

fn read_counter(field: &str) -> Result<u16, FenError> {
    field.parse().map_err(|_| FenError::Counter(excerpt(field)))
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen)
    }
}

/// The FEN, with castling rights as in X-FEN: `KQkq` unless an inner rook is meant.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_board(f)?;
        f.write_str(["w ", "b "][self.side.index()])?;
        self.write_castling(f)?;
        match self.en_passant {
            Some(square) => write!(f, " {square}")?,
            None => f.write_str(" -")?,
        }
        write!(f, " {} {}", self.halfmove_clock, self.fullmove_number)
    }
}
