use std::collections::HashSet;

use rokade_chess::{Game, Move, Position};
use sha2::{Digest as _, Sha256};

use super::error::Problem;
use super::format::{Entry, Header, MAX_PLIES};
use super::{Book, MAX_BOOK_BYTES};

/// The bytes of a packed position that come before its move counters.
const PACKED_WITHOUT_COUNTERS: usize = 28;

/// What a book's header needs to know of an opening that is fit to play.
pub(super) struct Summary {
    key: u64,
    packed_end: [u8; 32],
    chess960: bool,
}

impl Summary {
    /// `packed_end`, if it is at hand, saves packing the final position again.
    pub fn of(game: &Game, packed_end: Option<&[u8; 32]>) -> Result<Self, Problem> {
        if game.moves().len() > MAX_PLIES {
            return Err(Problem::TooLong);
        }
        if let Some(outcome) = game.outcome() {
            return Err(Problem::Over(outcome.into()));
        }
        Ok(Self {
            key: game.position().key(),
            packed_end: packed_end.copied().unwrap_or_else(|| game.position().pack()),
            chess960: game.start().is_chess960(),
        })
    }
}

/// Works out a book's header.
#[derive(Default)]
pub(super) struct Survey {
    keys: HashSet<u64>,
    digest: Sha256,
    chess960: bool,
}

impl Survey {
    /// Counts those of the openings that are no duplicates, and says which they are.
    pub fn admit(&mut self, openings: &[Summary]) -> Vec<bool> {
        // A loop of its own, so that the cache misses of a large set overlap.
        let are_new: Vec<bool> = openings.iter().map(|next| self.keys.insert(next.key)).collect();
        for (opening, _) in openings.iter().zip(&are_new).filter(|&(_, &is_new)| is_new) {
            self.digest.update(&opening.packed_end[..PACKED_WITHOUT_COUNTERS]);
            self.chess960 |= opening.chess960;
        }
        are_new
    }

    pub fn header(self) -> Header {
        let digest = <[u8; 32]>::from(self.digest.finalize()).into();
        Header { chess960: self.chess960, openings: self.keys.len() as u32, digest }
    }
}

/// Collects openings into a [`Book`].
pub(super) struct Builder {
    bytes: Vec<u8>,
    survey: Survey,
    standard_start: [u8; 32],
    pub duplicates: usize,
}

impl Builder {
    pub fn new() -> Self {
        let (bytes, survey) = (vec![0; Header::LEN], Survey::default());
        Self { bytes, survey, standard_start: Position::start().pack(), duplicates: 0 }
    }

    pub fn len(&self) -> usize {
        self.survey.keys.len()
    }

    pub fn push(&mut self, game: &Game) -> Result<(), Problem> {
        let is_new = self.survey.admit(&[Summary::of(game, None)?])[0];
        self.write(is_new, &game.start().pack(), game.moves())
    }

    /// Adds many openings at once. Only those that have moves come with a game.
    pub fn push_all(
        &mut self,
        openings: &[Summary],
        games: &[Option<Box<Game>>],
    ) -> Result<(), Problem> {
        let mut admitted = self.survey.admit(openings).into_iter().zip(openings).zip(games);
        admitted.try_for_each(|((is_new, opening), game)| match game {
            Some(game) => self.write(is_new, &game.start().pack(), game.moves()),
            None => self.write(is_new, &opening.packed_end, &[]),
        })
    }

    fn write(&mut self, is_new: bool, start: &[u8; 32], moves: &[Move]) -> Result<(), Problem> {
        if is_new {
            Entry::write(&mut self.bytes, (*start != self.standard_start).then_some(start), moves);
        } else {
            self.duplicates += 1;
        }
        if self.bytes.len() > MAX_BOOK_BYTES { Err(Problem::TooLarge) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Book, Problem> {
        if self.len() == 0 {
            return Err(Problem::Empty);
        }
        self.bytes[..Header::LEN].copy_from_slice(&self.survey.header().to_bytes());
        self.bytes.shrink_to_fit();
        Book::index(self.bytes)
    }
}
