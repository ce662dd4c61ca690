//! The openings of one run, by their numbers: first the book's, then varied ones, which can only be
//! made in sequence.

use rokade_arena::{OpeningPlan, OpeningRef, VariedOpenings};

use crate::error::{Error, Result};
use crate::store::OpeningStore;

/// How SQLite and the systems tell of a full disk. SQLite has only the last for a quota.
const NO_ROOM: [&str; 5] =
    ["is full", "No space left", "uota exceeded", "not enough space", "disk I/O error"];

/// The disk is full. The supply has dropped its varied openings, and can make them again.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct NoRoom;

pub(super) struct Supply {
    /// It is asked only for its first pass.
    plan: OpeningPlan,
    in_book: u64,
    /// The run passes over the openings before this one.
    first: u64,
    new_store: Box<dyn FnMut() -> Result<OpeningStore> + Send>,
    varied: Option<(VariedOpenings, OpeningStore)>,
    /// The openings before this one are at hand.
    made: u64,
    /// No further opening differs from all before.
    exhausted: bool,
    /// A failure that will not pass. The sequence is lost, and must not go on.
    failure: Option<Error>,
}

impl Supply {
    pub fn new(
        plan: OpeningPlan,
        in_book: u64,
        first: u64,
        new_store: impl FnMut() -> Result<OpeningStore> + Send + 'static,
    ) -> Self {
        let (new_store, varied, failure) = (Box::new(new_store), None, None);
        Self { plan, in_book, first, new_store, varied, made: in_book, exhausted: false, failure }
    }

    /// How many openings have to be made before `get` can answer for this one.
    pub fn missing(&self, number: u64) -> u64 {
        let has_ended = self.exhausted || self.failure.is_some();
        if has_ended { 0 } else { number.saturating_add(1).saturating_sub(self.made) }
    }

    /// Makes so many more, at about 30 µs each.
    pub fn make(&mut self, count: u64) -> Result<(), NoRoom> {
        if self.failure.is_some() {
            return Ok(());
        }
        match self.try_make(count) {
            Ok(()) => {}
            Err(Error::Storage(cause)) if NO_ROOM.iter().any(|sign| cause.contains(sign)) => {
                tracing::warn!("a run waits for room for its varied openings: {cause}");
                (self.varied, self.made) = (None, self.in_book);
                return Err(NoRoom);
            }
            Err(error) => {
                let cause = format!("its varied openings could not be made: {error}");
                self.failure = Some(Error::Internal(cause));
            }
        }
        Ok(())
    }

    fn try_make(&mut self, count: u64) -> Result<()> {
        let (varied, store) = match &mut self.varied {
            Some(started) => started,
            none => none.insert((self.plan.later_passes(), (self.new_store)()?)),
        };
        for _ in 0..count {
            let mut claimed = Ok(true);
            // An error ends the search as a new position would, and is returned in its place.
            let opening = varied.next(|key| {
                claimed = store.claim(key);
                claimed != Ok(false)
            });
            claimed?;
            let Some(opening) = opening else {
                self.exhausted = true;
                break;
            };
            if self.made >= self.first {
                store.put(self.made, &opening)?;
            }
            self.made += 1;
        }
        Ok(())
    }

    /// An opening that is not `missing`. Past the last distinct one, the book starts again.
    pub fn get(&mut self, number: u64) -> Result<OpeningRef> {
        match (&self.failure, &self.varied) {
            (Some(failure), _) => Err(failure.clone()),
            (_, Some((_, store))) if (self.in_book..self.made).contains(&number) => {
                store.get(number)
            }
            _ => Ok(self.plan.opening(number % self.in_book)),
        }
    }

    /// The number of distinct openings, once that is known.
    pub fn distinct(&self) -> Option<u64> {
        self.exhausted.then_some(self.made)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rokade_arena::{Book, Order};

    use super::*;

    fn book(fens: &str) -> Arc<Book> {
        let file = tempfile::NamedTempFile::with_suffix(".epd").unwrap();
        std::fs::write(&file, fens).unwrap();
        Arc::new(Book::read(file.path()).unwrap().0)
    }

    #[test]
    fn the_openings_are_those_of_the_plan_also_past_the_last_distinct_one() {
        let open = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n\
                    rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1\n";
        let nearly_over = "7k/8/8/8/8/8/R7/K7 w - - 97 90\n";
        for (fens, runs_out) in [(open, false), (nearly_over, true)] {
            let (book, scratch) = (book(fens), tempfile::tempdir().unwrap());
            let plan = || OpeningPlan::new(Arc::clone(&book), Order::Random, 5);
            let path = scratch.path().to_owned();
            let mut supply =
                Supply::new(plan(), book.len() as u64, 7, move || OpeningStore::create(&path));
            supply.make(supply.missing(999)).unwrap();
            let mut expected = plan();
            assert!((7..1000).all(|at| supply.get(at) == Ok(expected.opening(at))));
            assert_eq!(supply.distinct(), (0..1000).find(|&at| expected.is_exhausted(at)));
            assert_eq!(supply.distinct().is_some(), runs_out);
            drop(supply);
            assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn no_opening_is_given_after_a_failure_that_will_not_pass() {
        let not_a_folder = tempfile::NamedTempFile::new().unwrap();
        let plan = OpeningPlan::new(book("7k/8/8/8/8/8/R7/K7 w - -\n"), Order::Random, 5);
        let mut supply = Supply::new(plan, 1, 0, move || OpeningStore::create(not_a_folder.path()));
        supply.make(1).unwrap();
        assert_eq!(supply.missing(1), 0);
        assert!(supply.get(1).unwrap_err().to_string().contains("could not be made"));
    }
}
