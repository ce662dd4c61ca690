//! A run's lineup with its openings, which are made as they are asked for.

use std::sync::Arc;

use rokade_arena::{Book, OpeningPlan};
use rokade_runs::{Assignment, Lineup, Spec};
use tokio::sync::Mutex;

pub(crate) struct Openings {
    pub lineup: Lineup,
    plan: Arc<Mutex<OpeningPlan>>,
}

impl Openings {
    /// `issued` is how many of the run's pairs were handed out before.
    pub fn new(spec: &Spec, book: &Arc<Book>, issued: u64) -> Self {
        let in_book = book.len() as u64;
        let lineup =
            Lineup::new(&spec.goal, spec.players.len(), spec.seed, spec.skip_openings, in_book);
        let plan = Arc::new(Mutex::new(OpeningPlan::new(Arc::clone(book), spec.order, spec.seed)));
        let next = lineup.opening_of(issued);
        if next > in_book
            && let Ok(mut plan) = Arc::clone(&plan).try_lock_owned()
        {
            // Varied openings are made in sequence. Only this run waits while they are made again.
            std::thread::spawn(move || drop(plan.opening(next - 1)));
        }
        Self { lineup, plan }
    }

    pub async fn assignment(&self, index: u64, time_scale_permille: u32) -> Assignment {
        let assignment = self.lineup.assignment(&mut *self.plan.lock().await, index);
        Assignment { time_scale_permille, ..assignment }
    }

    pub fn blocking_assignment(&self, index: u64) -> Assignment {
        self.lineup.assignment(&mut self.plan.blocking_lock(), index)
    }

    /// If this pair repeats an earlier opening, the first pair that does.
    pub async fn end(&self, index: u64) -> Option<u64> {
        self.lineup.end_of_openings(&mut *self.plan.lock().await, index)
    }
}
