//! Which opening each pair of a run plays. Stored runs depend on this, so it never changes.

mod random;
mod variation;
mod varied;

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use self::random::{RandomLine, RandomOpenings, RandomPlies, StartPosition};
pub use self::varied::VariedOpenings;
use crate::dice::Dice;
use crate::{Book, SettingError};

/// The order in which a run takes a book's openings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// Shuffled by the run's seed.
    #[default]
    Random,
    /// As in the file.
    Sequential,
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Random => "random",
            Self::Sequential => "sequential",
        })
    }
}

impl FromStr for Order {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "random" => Ok(Self::Random),
            "sequential" => Ok(Self::Sequential),
            _ => Err(SettingError(format!("{text:?} is not an order; use random or sequential"))),
        }
    }
}

/// An opening of a book, and the moves that follow it. [`Book::opening`] plays it out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OpeningRef {
    /// The opening's place in the book, from 0.
    pub index: u32,
    /// The bits of each further move.
    pub variation: Vec<u16>,
}

/// The opening of every pair in a run: a pure function of book, order, seed and pair.
///
/// The first pass plays each opening of the book once. Later passes go through them in the same
/// order and add a few plies that keep the material balance, so that no start position is ever
/// used twice. An opening with no new position within reach drops out.
///
/// ```
/// use rokade_arena::{Book, OpeningPlan, Order};
///
/// let book = Book::builtin();
/// let mut plan = OpeningPlan::new(book.clone(), Order::Sequential, 1);
/// assert!(plan.opening(5).variation.is_empty());
/// let again = plan.opening(book.len() as u64 + 5);
/// assert_eq!((again.index, again.variation.len()), (5, 2));
/// ```
pub struct OpeningPlan {
    book: Arc<Book>,
    seed: u64,
    /// The first pass, shuffled only as far as it has been asked for.
    order: Vec<u32>,
    shuffled: usize,
    shuffle: Dice,
    later: Option<LaterPasses>,
}

struct LaterPasses {
    varied: VariedOpenings,
    /// The keys of the positions that were made.
    used: HashSet<u64>,
    /// For each pair, its opening and where its variation ends in `moves`.
    pairs: Vec<(u32, usize)>,
    moves: Vec<u16>,
}

impl OpeningPlan {
    /// A plan that has worked nothing out yet.
    pub fn new(book: Arc<Book>, order: Order, seed: u64) -> Self {
        let shuffled = if order == Order::Sequential { book.len() } else { 0 };
        let order = (0..).take(book.len()).collect();
        Self { book, seed, order, shuffled, shuffle: Dice::new(seed, 0), later: None }
    }

    /// The opening of a pair. Past the first pass, all earlier pairs are worked out and kept too,
    /// so `pair` should be one that the run has reached.
    pub fn opening(&mut self, pair: u64) -> OpeningRef {
        self.varied(pair).unwrap_or_else(|| {
            let slot = (pair % self.order.len() as u64) as usize;
            self.shuffle_to(slot + 1);
            OpeningRef { index: self.order[slot], variation: Vec::new() }
        })
    }

    /// Whether every opening has dropped out before `pair`, so that it and all later pairs repeat
    /// the first pass. That takes a book of nearly finished games, such as one forced mate.
    /// Deterministic players have then played all the games that they can.
    pub fn is_exhausted(&mut self, pair: u64) -> bool {
        pair >= self.order.len() as u64 && self.varied(pair).is_none()
    }

    /// The openings that follow the first pass, for a caller who keeps them elsewhere.
    pub fn later_passes(&mut self) -> VariedOpenings {
        self.shuffle_to(self.order.len());
        VariedOpenings::new(Arc::clone(&self.book), self.seed, &self.order)
    }

    fn shuffle_to(&mut self, end: usize) {
        while self.shuffled < end {
            let pick = self.shuffled + self.shuffle.below(self.order.len() - self.shuffled);
            self.order.swap(self.shuffled, pick);
            self.shuffled += 1;
        }
    }

    fn varied(&mut self, pair: u64) -> Option<OpeningRef> {
        let wanted = usize::try_from(pair.checked_sub(self.order.len() as u64)?).ok()?;
        if self.later.is_none() {
            let (used, pairs, moves) = Default::default();
            self.later = Some(LaterPasses { varied: self.later_passes(), used, pairs, moves });
        }
        let later = self.later.as_mut()?;
        while later.pairs.len() <= wanted {
            let opening = later.varied.next(|key| later.used.insert(key))?;
            later.moves.extend(opening.variation);
            later.pairs.push((opening.index, later.moves.len()));
        }
        let start = wanted.checked_sub(1).map_or(0, |previous| later.pairs[previous].1);
        let (index, end) = later.pairs[wanted];
        Some(OpeningRef { index, variation: later.moves[start..end].to_vec() })
    }
}

impl fmt::Debug for OpeningPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = f.debug_struct("OpeningPlan");
        plan.field("book", &self.book).field("seed", &self.seed).finish_non_exhaustive()
    }
}
