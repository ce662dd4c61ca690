//! The stored form of a book. Numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 7 | `RKBOOK` and a zero |
//! | 1 | The version |
//! | 1 | 1 for Chess960, else 0 |
//! | 4 | The number of openings |
//! | 32 | The digest: SHA-256 of each final position, packed, without its last four bytes |
//!
//! Then, for each opening:
//!
//! | Bytes | Content |
//! |---|---|
//! | 2 | The number of plies, plus `0x8000` if it does not start as a standard game does |
//! | 32 or 0 | In that case, the packed start position |
//! | 2 each | The moves |

use rokade_chess::{Game, Move, Position};

use super::error::Problem;
use crate::Digest;

pub(super) const MAGIC: &[u8; 7] = b"RKBOOK\0";
const VERSION: u8 = 1;
const HAS_START: u16 = 0x8000;

/// The most plies in an opening.
pub(super) const MAX_PLIES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header {
    pub chess960: bool,
    pub openings: u32,
    pub digest: Digest,
}

impl Header {
    pub const LEN: usize = 45;

    pub fn to_bytes(self) -> Vec<u8> {
        let flags = [VERSION, u8::from(self.chess960)];
        [&MAGIC[..], &flags, &self.openings.to_le_bytes(), self.digest.as_bytes()].concat()
    }

    pub fn take(bytes: &mut &[u8]) -> Result<Self, Problem> {
        let chess960 = match take(bytes).filter(|&magic| magic == MAGIC).and_then(|_| take(bytes)) {
            Some(&[VERSION, flag @ (0 | 1)]) => flag == 1,
            Some(&[version, _]) if version > VERSION => return Err(Problem::Version(version)),
            _ => return Err(Problem::Damaged),
        };
        let (openings, digest) = take(bytes).zip(take(bytes)).ok_or(Problem::Damaged)?;
        Ok(Self { chess960, openings: u32::from_le_bytes(*openings), digest: (*digest).into() })
    }
}

/// One opening, not checked yet.
pub(super) struct Entry<'a> {
    start: Option<&'a [u8; 32]>,
    moves: &'a [[u8; 2]],
}

impl<'a> Entry<'a> {
    /// Appends an opening of at most [`MAX_PLIES`].
    pub fn write(out: &mut Vec<u8>, start: Option<&[u8; 32]>, moves: &[Move]) {
        let flag = if start.is_some() { HAS_START } else { 0 };
        out.extend((moves.len() as u16 | flag).to_le_bytes());
        out.extend_from_slice(start.map_or(&[], |start| &start[..]));
        out.extend(moves.iter().flat_map(|mv| mv.to_bits().to_le_bytes()));
    }

    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let head = u16::from_le_bytes(*take(bytes)?);
        let start = if head & HAS_START == 0 { None } else { Some(take(bytes)?) };
        let moves = bytes.split_off(..2 * usize::from(head & !HAS_START))?;
        Some(Self { start, moves: moves.as_chunks().0 })
    }

    /// The packed final position, if the entry holds it.
    pub fn packed_end(&self) -> Option<&'a [u8; 32]> {
        self.start.filter(|_| self.moves.is_empty())
    }

    /// `None` unless the position and all of the moves are legal.
    pub fn game(&self) -> Option<Game> {
        let mut game = match self.start {
            Some(packed) => Game::new(Position::unpack(packed).ok()?),
            None => Game::default(),
        };
        for &bits in self.moves {
            game.try_play(Move::from_bits(u16::from_le_bytes(bits))).ok()?;
        }
        Some(game)
    }
}

fn take<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    let (head, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(head)
}
