//! The openings that follow a book's first pass.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::sync::Arc;

use super::{OpeningRef, variation};
use crate::Book;
use crate::dice::Dice;

/// Makes the openings of an [`OpeningPlan`](super::OpeningPlan)'s later passes, one after another.
/// It keeps none of them, so its memory depends only on the book.
///
/// ```
/// use std::collections::HashSet;
///
/// use rokade_arena::{Book, OpeningPlan, Order};
///
/// let book = Book::builtin();
/// let mut plan = OpeningPlan::new(book.clone(), Order::Random, 1);
/// let (mut varied, mut used) = (plan.later_passes(), HashSet::new());
/// assert_eq!(varied.next(|key| used.insert(key)), Some(plan.opening(book.len() as u64)));
/// ```
pub struct VariedOpenings {
    book: Arc<Book>,
    seed: u64,
    /// The keys of the book's own positions.
    in_book: HashSet<u64>,
    /// The openings that have not dropped out, next first, and how often each has been varied.
    queue: VecDeque<(u32, u32)>,
    made: u64,
}

impl VariedOpenings {
    pub(super) fn new(book: Arc<Book>, seed: u64, order: &[u32]) -> Self {
        let in_book = book.games().map(|game| game.position().key()).collect();
        Self {
            book,
            seed,
            in_book,
            queue: order.iter().map(|&index| (index, 0)).collect(),
            made: 0,
        }
    }

    /// The next opening, or `None` once every opening of the book has dropped out. `claim` must
    /// remember each position's key that it is given, and say whether the key was new.
    pub fn next(&mut self, mut claim: impl FnMut(u64) -> bool) -> Option<OpeningRef> {
        let mut is_new = |key| !self.in_book.contains(&key) && claim(key);
        loop {
            let (index, uses) = self.queue.pop_front()?;
            let mut dice = Dice::new(self.seed, self.book.len() as u64 + self.made);
            let opening = self.book.game(index).ok()?;
            if let Some(game) = variation::find(&opening, uses, &mut is_new, &mut dice) {
                self.queue.push_back((index, uses.saturating_add(1)));
                self.made += 1;
                let added = &game.moves()[opening.moves().len()..];
                let variation = added.iter().map(|mv| mv.to_bits()).collect();
                return Some(OpeningRef { index, variation });
            }
        }
    }
}

impl fmt::Debug for VariedOpenings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VariedOpenings").field("made", &self.made).finish_non_exhaustive()
    }
}
