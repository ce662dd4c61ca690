//! The threads that play, and the queue from which they take pairs as cores and memory allow.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use std::{io, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rokade_arena::Table;
use rokade_engine::Control;
use rokade_proto::v1;
use tokio::sync::Notify;

use crate::materials::Conditions;

/// One pair to play.
pub(crate) struct Task {
    pub job: u64,
    pub conditions: Arc<Conditions>,
    pub assignment: v1::Assignment,
    /// The job's count of work, to which a finished pair adds its nodes.
    pub work: Arc<AtomicU64>,
}

impl Task {
    /// Its cores and its megabytes.
    fn needs(&self) -> (usize, usize) {
        let Ok([a, b]) = self.assignment.seats(&self.conditions.players) else { return (1, 0) };
        (a.threads.max(b.threads), a.hash_mb + b.hash_mb)
    }
}

pub(crate) struct Finished {
    pub job: u64,
    pub result: Result<v1::PairResult, String>,
}

type Play = fn(&mut Table, &Task, &Control) -> Result<Vec<Vec<u8>>, String>;

struct Playing {
    job: u64,
    cores: usize,
    memory_mb: usize,
    control: Arc<Control>,
}

struct State {
    queue: VecDeque<Task>,
    playing: Vec<Playing>,
    /// Tables that are not in use, each with the megabytes that it still holds.
    spare: Vec<(Table, usize)>,
    finished: Vec<Finished>,
    closed: bool,
}

struct Inner {
    cores: usize,
    memory_mb: usize,
    state: Mutex<State>,
    changed: Condvar,
    has_finished: Notify,
}

/// Dropping it stops the games and ends the threads.
pub(crate) struct Slots(Arc<Inner>);

impl Slots {
    pub fn start(cores: usize, memory_mb: usize) -> io::Result<Self> {
        Self::start_with(cores, memory_mb, play)
    }

    fn start_with(cores: usize, memory_mb: usize, play: Play) -> io::Result<Self> {
        let state = State {
            queue: VecDeque::new(),
            playing: Vec::new(),
            spare: Vec::new(),
            finished: Vec::new(),
            closed: false,
        };
        let (state, changed, has_finished) = (Mutex::new(state), Condvar::new(), Notify::new());
        let slots = Self(Arc::new(Inner { cores, memory_mb, state, changed, has_finished }));
        for _ in 0..cores {
            let inner = Arc::clone(&slots.0);
            thread::Builder::new()
                .name("slot".into())
                .stack_size(Table::STACK_BYTES)
                .spawn(move || inner.work(play))?;
        }
        Ok(slots)
    }

    pub fn push(&self, tasks: impl IntoIterator<Item = Task>) {
        self.0.state.lock().queue.extend(tasks);
        self.0.changed.notify_all();
    }

    /// Drops a job's queued pairs, and stops those being played.
    pub fn cancel(&self, job: u64) {
        let mut state = self.0.state.lock();
        state.queue.retain(|task| task.job != job);
        state.playing.iter().filter(|p| p.job == job).for_each(|p| p.control.stop());
        self.0.changed.notify_all();
    }

    /// For each pair being played, its job and its nodes so far.
    pub fn playing(&self) -> Vec<(u64, u64)> {
        self.0.state.lock().playing.iter().map(|p| (p.job, p.control.nodes())).collect()
    }

    /// Completes when there may be something for `take_finished`.
    pub async fn has_finished(&self) {
        self.0.has_finished.notified().await;
    }

    pub fn take_finished(&self) -> Vec<Finished> {
        std::mem::take(&mut self.0.state.lock().finished)
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.closed = true;
        state.playing.iter().for_each(|playing| playing.control.stop());
        self.0.changed.notify_all();
    }
}

impl Inner {
    fn work(&self, play: Play) {
        let mut state = self.state.lock();
        while !state.closed {
            let Some((task, mut table, control)) = self.admit(&mut state) else {
                self.changed.wait(&mut state);
                continue;
            };
            let started = Instant::now();
            let played = MutexGuard::unlocked(&mut state, || {
                catch_unwind(AssertUnwindSafe(|| play(&mut table, &task, &control)))
            });
            task.work.fetch_add(control.nodes(), Relaxed);
            state.playing.retain(|playing| !Arc::ptr_eq(&playing.control, &control));
            if played.is_ok() {
                state.spare.push((table, task.needs().1));
            }
            if !control.is_stopped() {
                let elapsed_micros = started.elapsed().as_micros() as u64;
                let result =
                    played.unwrap_or_else(|_| Err("a game panicked".to_owned())).map(|games| {
                        v1::PairResult { index: task.assignment.index, games, elapsed_micros }
                    });
                state.finished.push(Finished { job: task.job, result });
                self.has_finished.notify_one();
            }
            self.changed.notify_all();
        }
    }

    /// Takes the first queued pair if it fits. None overtakes it, or a wide pair could starve.
    fn admit(&self, state: &mut State) -> Option<(Task, Table, Arc<Control>)> {
        let (cores, memory_mb) = state.queue.front()?.needs();
        let (all_cores, all_mb) = (state.playing.iter())
            .fold((cores, memory_mb), |(c, m), playing| (c + playing.cores, m + playing.memory_mb));
        if !state.playing.is_empty() && (all_cores > self.cores || all_mb > self.memory_mb) {
            return None;
        }
        let task = state.queue.pop_front()?;
        let table = state.spare.pop().map_or_else(Table::new, |(table, _)| table);
        while all_mb + state.spare.iter().map(|(_, mb)| mb).sum::<usize>() > self.memory_mb
            && state.spare.pop().is_some()
        {}
        let control = Arc::<Control>::default();
        state.playing.push(Playing {
            job: task.job,
            cores,
            memory_mb,
            control: Arc::clone(&control),
        });
        Some((task, table, control))
    }
}

fn play(table: &mut Table, task: &Task, control: &Control) -> Result<Vec<Vec<u8>>, String> {
    let Conditions { players, book, adjudication } = &*task.conditions;
    let played =
        task.assignment.with_setup(players, book, *adjudication, |s| table.play_pair(s, control));
    let pair = played.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
    Ok(pair.games.iter().map(|game| game.encode()).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::time::Duration;

    use rokade_arena::{Book, Limit, Player};

    use super::*;

    fn tasks(count: u64, threads: usize, hash_mb: usize) -> impl Iterator<Item = Task> {
        let player =
            Player { threads, hash_mb, ..Player::new(Default::default(), Limit::Nodes(1)) };
        let (players, book) = (vec![player; 2], Book::builtin());
        let conditions = Arc::new(Conditions { players, book, adjudication: Default::default() });
        (0..count).map(move |index| Task {
            job: 1,
            conditions: Arc::clone(&conditions),
            assignment: v1::Assignment { index, second_player: 1, ..Default::default() },
            work: Arc::default(),
        })
    }

    async fn results(slots: &Slots, count: usize) -> Vec<Result<u64, String>> {
        let mut all = Vec::new();
        while all.len() < count {
            slots.has_finished().await;
            all.extend(slots.take_finished().into_iter().map(|f| f.result.map(|pair| pair.index)));
        }
        all
    }

    #[tokio::test]
    async fn a_panic_in_one_game_fails_its_pair_and_the_slot_plays_on() {
        let play: Play = |table, task, control| {
            assert!(task.assignment.index != 1, "a bug in the engine");
            super::play(table, task, control)
        };
        let slots = Slots::start_with(1, 64, play).unwrap();
        slots.push(tasks(3, 1, 1));
        assert_eq!(results(&slots, 3).await, [Ok(0), Err("a game panicked".to_owned()), Ok(2)]);
    }

    #[tokio::test]
    async fn pairs_never_take_more_cores_or_memory_than_there_are() {
        static NOW: AtomicUsize = AtomicUsize::new(0);
        static MOST: AtomicUsize = AtomicUsize::new(0);
        let play: Play = |_, _, _| {
            MOST.fetch_max(NOW.fetch_add(1, Relaxed) + 1, Relaxed);
            thread::sleep(Duration::from_millis(5));
            NOW.fetch_sub(1, Relaxed);
            Ok(Vec::new())
        };
        let slots = Slots::start_with(8, 100, play).unwrap();
        for (threads, hash_mb, at_once) in [(3, 1, 2), (1, 16, 3)] {
            slots.push(tasks(24, threads, hash_mb));
            results(&slots, 24).await;
            assert!(MOST.swap(0, Relaxed) <= at_once);
        }
    }
}
