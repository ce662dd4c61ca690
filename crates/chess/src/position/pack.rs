//! A position in 32 bytes.

use super::{Position, SetupError, setup::Setup};
use crate::{Bitboard, Color, Piece, Square};

const PIECES: usize = 8;
const SIDE: usize = 24;
const EN_PASSANT: usize = 25;
const HALFMOVE_CLOCK: usize = 28;
const FULLMOVE_NUMBER: usize = 30;
const CASTLING_ROOK: u8 = 6;

impl Position {
    /// The stored form. Equal positions give equal bytes, and the counters are the last four.
    ///
    /// | Bytes | Content, little-endian |
    /// |---|---|
    /// | 0 to 7 | The occupied squares |
    /// | 8 to 23 | Four bits for each of them, low bits first: the [`Piece::index`], or 6 for a rook that may castle, plus 8 for Black |
    /// | 24 | 1 if Black is to move |
    /// | 25 | The en passant square, or 0 |
    /// | 26, 27 | Zero |
    /// | 28, 29 | The halfmove clock |
    /// | 30, 31 | The number of the move |
    pub fn pack(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..PIECES].copy_from_slice(&self.occupied().0.to_le_bytes());
        for (place, square) in self.occupied().into_iter().enumerate() {
            if let Some((color, piece)) = self.piece_at(square) {
                let kind = if self.castling.contains(square) { CASTLING_ROOK } else { piece as u8 };
                bytes[PIECES + place / 2] |= (kind | (color as u8) << 3) << (place % 2 * 4);
            }
        }
        bytes[SIDE] = self.side as u8;
        bytes[EN_PASSANT] = self.en_passant.map_or(0, |square| square.index() as u8);
        bytes[HALFMOVE_CLOCK..FULLMOVE_NUMBER].copy_from_slice(&self.halfmove_clock.to_le_bytes());
        bytes[FULLMOVE_NUMBER..].copy_from_slice(&self.fullmove_number.to_le_bytes());
        bytes
    }

    /// Reads what [`Self::pack`] wrote, and refuses all other bytes.
    pub fn unpack(bytes: &[u8; 32]) -> Result<Self, SetupError> {
        let occupied = Bitboard(u64::from_le_bytes(std::array::from_fn(|index| bytes[index])));
        if occupied.len() > 32 {
            return Err(SetupError::Malformed);
        }
        let counter = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let mut setup = Setup {
            board: [None; 64],
            side: Color::ALL[usize::from(bytes[SIDE] & 1)],
            castling: Bitboard::EMPTY,
            en_passant: (bytes[EN_PASSANT] != 0)
                .then(|| Square::from_index(bytes[EN_PASSANT].into())),
            halfmove_clock: counter(HALFMOVE_CLOCK),
            fullmove_number: counter(FULLMOVE_NUMBER),
        };
        for (place, square) in occupied.into_iter().enumerate() {
            let code = bytes[PIECES + place / 2] >> (place % 2 * 4);
            let piece = if code & 7 == CASTLING_ROOK {
                setup.castling |= square.bit();
                Piece::Rook
            } else {
                *Piece::ALL.get(usize::from(code & 7)).ok_or(SetupError::Malformed)?
            };
            setup.board[square.index()] = Some((Color::ALL[usize::from(code >> 3 & 1)], piece));
        }
        let position = setup.check()?;
        if position.pack() == *bytes { Ok(position) } else { Err(SetupError::Malformed) }
    }
}
