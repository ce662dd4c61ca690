//! A legal position, and what can be asked of it.

mod fen;
mod generate;
mod legality;
mod material;
mod pack;
mod play;
mod san;
mod setup;
mod uci;
mod zobrist;

use std::fmt;

pub use fen::FenError;
pub use play::IllegalMove;
pub use san::{San, SanError};
pub use setup::SetupError;
pub use uci::{UciMove, UciMoveError};

use crate::{Bitboard, Color, Move, Piece, Square, attacks, cpu::Cpu};

/// A position of chess or Chess960, with its move counters. It is always a valid one.
///
/// ```
/// use rokade_chess::Position;
///
/// let start = Position::start();
/// assert_eq!(start.legal_moves().len(), 20);
/// let next = start.play(start.parse_uci("e2e4")?);
/// assert_eq!(next.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), rokade_chess::UciMoveError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    board: [Option<Piece>; 64],
    pieces: [Bitboard; 6],
    colors: [Bitboard; 2],
    /// The pieces that give check.
    checkers: Bitboard,
    /// The pieces of the side to move that shield its king.
    pinned: Bitboard,
    key: u64,
    /// The rooks that may still castle.
    castling: Bitboard,
    halfmove_clock: u16,
    fullmove_number: u16,
    side: Color,
    /// Set only while a capture there is legal, so that equal positions have equal keys.
    en_passant: Option<Square>,
}

impl Position {
    /// The start position of standard chess.
    pub fn start() -> Self {
        static START: std::sync::LazyLock<Position> = std::sync::LazyLock::new(|| {
            Position::from_fen("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
                .expect("the start position is valid")
        });
        START.clone()
    }

    /// The side whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The rooks that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    /// The square on which a pawn can be taken en passant, if such a capture is legal.
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// The plies since the last capture or pawn move. It stops at 65,535.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move, from 1. It stops at 65,535.
    #[inline(always)]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number.into()
    }

    /// A hash of all but the move counters. It is the same in every version and on every machine.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Whether there is a castling right that standard chess cannot have.
    pub fn is_chess960(&self) -> bool {
        Color::ALL.into_iter().any(|color| {
            let mut rooks = (self.castling & self.side(color)).into_iter();
            rooks.any(|rook| !is_standard_castling(self.king(color), rook))
        })
    }

    /// The piece on a square, and its colour.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<(Color, Piece)> {
        let color = Color::ALL[usize::from(self.side(Color::Black).contains(square))];
        Some((color, self.kind_at(square)?))
    }

    /// The kind of piece on a square.
    #[inline(always)]
    pub fn kind_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// The squares of all pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    /// The squares of one kind of piece, of both sides.
    #[inline(always)]
    pub fn kind(&self, piece: Piece) -> Bitboard {
        self.pieces[piece.index()]
    }

    /// The squares of one side's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, piece: Piece) -> Bitboard {
        self.side(color) & self.kind(piece)
    }

    /// The squares of all bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.kind(Piece::Bishop) | self.kind(Piece::Queen)
    }

    /// The squares of all rooks and queens.
    #[inline(always)]
    pub fn orthogonal_sliders(&self) -> Bitboard {
        self.kind(Piece::Rook) | self.kind(Piece::Queen)
    }

    /// The square of one side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, Piece::King).0.trailing_zeros() as usize)
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether a legal move takes a piece.
    #[inline(always)]
    pub fn is_capture(&self, mv: Move) -> bool {
        self.side(!self.side).contains(mv.to()) || mv.is_en_passant()
    }

    /// The piece that a legal move takes.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<Piece> {
        if mv.is_en_passant() {
            Some(Piece::Pawn)
        } else if mv.is_castling() {
            None
        } else {
            self.kind_at(mv.to())
        }
    }

    /// The pieces of both sides that attack `square`, if only `occupied` blocked the way.
    #[inline(always)]
    pub fn attackers<C: Cpu>(&self, cpu: C, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, Piece::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, Piece::Pawn)
            | attacks::knight(square) & self.kind(Piece::Knight)
            | attacks::king(square) & self.kind(Piece::King)
            | cpu.bishop_attacks(square, occupied) & self.diagonal_sliders()
            | cpu.rook_attacks(square, occupied) & self.orthogonal_sliders()
    }
}

fn is_standard_castling(king: Square, rook: Square) -> bool {
    king.file() == 4 && matches!(rook.file(), 0 | 7)
}

/// A user's text, cut to a length that suits an error message.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 24;
    let mut short: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    if text.chars().nth(LONGEST).is_some() {
        short.push('…');
    }
    short
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
