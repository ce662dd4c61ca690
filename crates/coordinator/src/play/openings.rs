//! A run's lineup with its openings. The next few are made when they are asked for. A run that
//! starts far past its book catches up in the background first, and holds up nobody meanwhile.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::FairMutex;
use rokade_arena::{Book, OpeningPlan};
use rokade_runs::{Assignment, Lineup, Spec};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::supply::Supply;
use crate::error::{Error, Result};

/// A worker's call may wait for so many openings, which take about half a second.
const NEAR: u64 = 16_384;
/// Openings that are made at a time.
const STEP: u64 = 256;

/// Runs catch up in turns, so that together they take one core.
static TURN: FairMutex<()> = FairMutex::new(());

pub(crate) struct Openings {
    pub lineup: Lineup,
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
        let plan = OpeningPlan::new(Arc::clone(book), spec.order, spec.seed);
        let supply = Supply::new(plan, in_book, lineup.opening_of(0), scratch);
        let next = lineup.opening_of(issued);
        let missing = Some(supply.missing(next)).filter(|&missing| missing > NEAR);
        let behind = Arc::new(AtomicU64::new(missing.unwrap_or(0)));
        let supply = Arc::new(Mutex::new(supply));
        if missing.is_some() {
            let (supply, behind) = (Arc::clone(&supply), Arc::downgrade(&behind));
            let started =
                std::thread::Builder::new().spawn(move || catch_up(&supply, next, &behind));
            started.map_err(|error| Error::Internal(format!("cannot start a thread: {error}")))?;
        }
        Ok(Self { lineup, supply, behind })
    }

    /// The openings that have to be made before the run can be played, if there are any.
    pub fn behind(&self) -> Option<u64> {
        Some(self.behind.load(Relaxed)).filter(|&behind| behind > 0)
    }

    pub async fn assignment(&self, index: u64, time_scale_permille: u32) -> Result<Assignment> {
        let number = self.lineup.opening_of(index);
        let opening = self.up_to(number).await?.get(number)?;
        Ok(Assignment { time_scale_permille, ..self.lineup.assignment(index, opening) })
    }

    pub fn blocking_assignment(&self, index: u64) -> Result<Assignment> {
        let (number, mut supply) = (self.lineup.opening_of(index), self.supply.blocking_lock());
        make_up_to(&mut supply, number);
        Ok(self.lineup.assignment(index, supply.get(number)?))
    }

    /// If this pair repeats an earlier opening, the first pair that does.
    pub async fn end(&self, index: u64) -> Result<Option<u64>> {
        let distinct = self.up_to(self.lineup.opening_of(index)).await?.distinct();
        Ok(distinct.map(|distinct| self.lineup.pairs_within(distinct)).filter(|&end| index >= end))
    }

    async fn up_to(&self, number: u64) -> Result<OwnedMutexGuard<Supply>> {
        let mut supply = Arc::clone(&self.supply).lock_owned().await;
        if supply.missing(number) == 0 {
            return Ok(supply);
        }
        let made = tokio::task::spawn_blocking(move || {
            make_up_to(&mut supply, number);
            supply
        });
        made.await.map_err(|error| Error::Internal(error.to_string()))
    }
}

fn make_up_to(supply: &mut Supply, number: u64) {
    while supply.missing(number) > 0 {
        supply.make(STEP);
    }
}

fn catch_up(supply: &Mutex<Supply>, number: u64, behind: &Weak<AtomicU64>) {
    loop {
        let _turn = TURN.lock();
        let Some(behind) = behind.upgrade().filter(|left| left.load(Relaxed) > 0) else { return };
        let mut supply = supply.blocking_lock();
        supply.make(STEP);
        behind.store(supply.missing(number), Relaxed);
    }
}
