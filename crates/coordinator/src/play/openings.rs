//! A run's lineup with its openings. The next few are made when they are asked for. A run that
//! starts far past its book catches up in the background first, and holds up nobody meanwhile.
//! So does one that has lost its openings to a full disk, once there is room.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::FairMutex;
use rokade_arena::{Book, OpeningPlan, OpeningRef};
use rokade_runs::{Assignment, Lineup, Spec};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::supply::{NoRoom, Supply};
use crate::error::{Error, Result};
use crate::store::OpeningStore;

/// A worker's call may wait for so many openings, which take about half a second.
const NEAR: u64 = 16_384;
/// Openings that are made at a time.
const STEP: u64 = 256;
/// How often a call that has met a full disk looks whether its run has caught up.
const LOOK: Duration = Duration::from_millis(50);
/// The rest after a try on a full disk doubles from the first of these to the second.
const RESTS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(30)];

/// Runs catch up in turns, so that together they take one core.
static TURN: FairMutex<()> = FairMutex::new(());

pub(crate) struct Openings {
    pub lineup: Lineup,
    /// `None` if workers make the openings.
    stock: Option<Stock>,
}

#[derive(Clone)]
struct Stock {
    supply: Arc<Mutex<Supply>>,
    /// The openings that are left to catch up on. The thread that does that ends when this is dropped.
    behind: Arc<AtomicU64>,
}

impl Openings {
    /// `issued` is how many of the run's pairs were handed out before.
    pub fn new(spec: &Spec, book: &Arc<Book>, issued: u64, scratch: PathBuf) -> Result<Self> {
        let in_book = book.len() as u64;
        let lineup =
            Lineup::new(&spec.goal, spec.players.len(), spec.seed, spec.skip_openings, in_book);
        if spec.goal.opening_rule().is_some() {
            return Ok(Self { lineup, stock: None });
        }
        let plan = OpeningPlan::new(Arc::clone(book), spec.order, spec.seed);
        let new_store = move || OpeningStore::create(&scratch);
        let supply = Supply::new(plan, in_book, lineup.opening_of(0), new_store);
        Ok(Self { stock: Some(Stock::new(supply, lineup.opening_of(issued))?), lineup })
    }

    /// The openings that have to be made before the run can be played, if there are any.
    pub fn behind(&self) -> Option<u64> {
        self.stock.as_ref()?.behind()
    }

    pub async fn assignment(&self, index: u64, time_scale_permille: u32) -> Result<Assignment> {
        let number = self.lineup.opening_of(index);
        let opening = match &self.stock {
            Some(stock) => stock.up_to(number).await?.get(number)?,
            None => OpeningRef::default(),
        };
        Ok(Assignment { time_scale_permille, ..self.lineup.assignment(index, opening) })
    }

    pub fn blocking_assignment(&self, index: u64) -> Result<Assignment> {
        let number = self.lineup.opening_of(index);
        let Some(stock) = &self.stock else {
            return Ok(self.lineup.assignment(index, OpeningRef::default()));
        };
        loop {
            let mut supply = stock.supply.blocking_lock();
            if stock.make_up_to(&mut supply, number)? {
                return Ok(self.lineup.assignment(index, supply.get(number)?));
            }
            drop(supply);
            thread::sleep(LOOK);
        }
    }

    /// If this pair repeats an earlier opening, the first pair that does.
    pub async fn end(&self, index: u64) -> Result<Option<u64>> {
        let Some(stock) = &self.stock else { return Ok(None) };
        let distinct = stock.up_to(self.lineup.opening_of(index)).await?.distinct();
        Ok(distinct.map(|distinct| self.lineup.pairs_within(distinct)).filter(|&end| index >= end))
    }
}

impl Stock {
    fn new(supply: Supply, next: u64) -> Result<Self> {
        let missing = supply.missing(next);
        let stock = Self { supply: Arc::new(Mutex::new(supply)), behind: Arc::default() };
        if missing > NEAR {
            stock.fall_behind(next, missing)?;
        }
        Ok(stock)
    }

    fn behind(&self) -> Option<u64> {
        Some(self.behind.load(Relaxed)).filter(|&behind| behind > 0)
    }

    async fn up_to(&self, number: u64) -> Result<OwnedMutexGuard<Supply>> {
        loop {
            let (stock, mut supply) = (self.clone(), Arc::clone(&self.supply).lock_owned().await);
            if supply.missing(number) == 0 {
                return Ok(supply);
            }
            let made = tokio::task::spawn_blocking(move || {
                stock.make_up_to(&mut supply, number).map(|is_made| is_made.then_some(supply))
            });
            if let Some(supply) = made.await.map_err(|it| Error::Internal(it.to_string()))?? {
                return Ok(supply);
            }
            tokio::time::sleep(LOOK).await;
        }
    }

    /// `false` if that is left to the thread that catches up.
    fn make_up_to(&self, supply: &mut Supply, number: u64) -> Result<bool> {
        while supply.missing(number) > 0 && self.behind().is_none() {
            if supply.make(STEP) == Err(NoRoom) {
                self.fall_behind(number, supply.missing(number))?;
            }
        }
        Ok(supply.missing(number) == 0)
    }

    fn fall_behind(&self, number: u64, missing: u64) -> Result<()> {
        self.behind.store(missing, Relaxed);
        let (supply, behind) = (Arc::clone(&self.supply), Arc::downgrade(&self.behind));
        let started = thread::Builder::new().spawn(move || catch_up(&supply, number, &behind));
        started.map(drop).map_err(|error| {
            self.behind.store(0, Relaxed);
            Error::Internal(format!("cannot start a thread: {error}"))
        })
    }
}

fn catch_up(supply: &Mutex<Supply>, number: u64, behind: &Weak<AtomicU64>) {
    // `None` once there is no more to do.
    let step = || {
        let _turn = TURN.lock();
        let (behind, mut supply) = (behind.upgrade()?, supply.blocking_lock());
        let made = supply.make(STEP);
        behind.store(supply.missing(number), Relaxed);
        (supply.missing(number) > 0).then_some(made)
    };
    let [mut rest, longest] = RESTS;
    while let Some(made) = step() {
        if made == Err(NoRoom) {
            thread::sleep(rest);
            rest = longest.min(rest * 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use rokade_arena::Order;

    use super::*;

    #[tokio::test]
    async fn a_run_is_held_while_the_disk_is_full_and_then_gets_the_same_openings() {
        let (book, scratch) = (Book::builtin(), tempfile::tempdir().unwrap());
        let plan = || OpeningPlan::new(Arc::clone(&book), Order::Random, 5);
        let (in_book, has_room) = (book.len() as u64, Arc::new(AtomicBool::new(false)));
        let room = Arc::clone(&has_room);
        let new_store = move || match room.load(Relaxed) {
            true => OpeningStore::create(scratch.path()),
            false => Err(Error::Storage("database or disk is full".to_owned())),
        };
        let stock = Stock::new(Supply::new(plan(), in_book, 0, new_store), 0).unwrap();
        let number = in_book + 300;
        let make_room = async {
            while stock.behind().is_none() {
                tokio::time::sleep(LOOK).await;
            }
            has_room.store(true, Relaxed);
        };
        let (supply, ()) = tokio::join!(stock.up_to(number), make_room);
        assert_eq!(supply.unwrap().get(number), Ok(plan().opening(number)));
        assert_eq!(stock.behind(), None);
    }
}
