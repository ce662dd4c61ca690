//! The threads that play, and the queue from which they take pairs as cores and memory allow.

mod conditions;
mod cores;
mod cpus;
mod openings;
mod spare;
mod task;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{io, mem, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rokade_arena::Table;
use rokade_engine::Control;
use tokio::sync::Notify;

pub(crate) use self::conditions::Conditions;
pub(crate) use self::cores::Cores;
use self::cpus::Cpus;
pub(crate) use self::openings::OpeningMaker;
use self::spare::Spares;
use self::task::Played;
pub(crate) use self::task::{PairResult, Task};
use crate::Config;
use crate::background::Background;
use crate::failure::JobFailure;

pub(crate) struct Finished {
    pub job: u64,
    pub result: Result<PairResult, JobFailure>,
}

type Play = fn(&Task, &mut Table, &Control) -> Result<Played, JobFailure>;

struct Playing {
    job: u64,
    cores: usize,
    memory_mb: usize,
    control: Arc<Control>,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Task>,
    playing: Vec<Playing>,
    /// Pairs, since the start.
    begun: u64,
    /// Cores that other work holds.
    lent: usize,
    /// How many wait to hold some.
    borrowers: usize,
    cpus: Cpus,
    spares: Spares,
    finished: Vec<Finished>,
    closed: bool,
}

impl State {
    fn busy_cores(&self) -> usize {
        self.lent + self.playing.iter().map(|playing| playing.cores).sum::<usize>()
    }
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
    pub fn start(config: &Config, background: &Background) -> io::Result<Self> {
        Self::start_with(config, background, Task::play)
    }

    fn start_with(config: &Config, background: &Background, play: Play) -> io::Result<Self> {
        let slots = Self(Inner::new(config));
        for _ in 0..config.cores {
            let (inner, token) = (Arc::clone(&slots.0), background.token());
            let thread = thread::Builder::new().name("slot".into()).stack_size(Table::STACK_BYTES);
            thread.spawn(move || {
                inner.work(play);
                drop(token);
            })?;
        }
        Ok(slots)
    }

    pub fn cores(&self) -> Cores {
        Cores(Arc::clone(&self.0))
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

    /// Ends the idle engines of these conditions, which would keep their files on the disk.
    pub fn end_engines(&self, conditions: &Arc<Conditions>) {
        self.0.state.lock().spares.expire(conditions);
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
        mem::take(&mut self.0.state.lock().finished)
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.closed = true;
        state.queue.clear();
        state.playing.iter().for_each(|playing| playing.control.stop());
        self.0.changed.notify_all();
    }
}

impl Inner {
    fn new(config: &Config) -> Arc<Self> {
        let cpus = if config.affinity { Cpus::allowed() } else { Cpus::default() };
        Arc::new(Self {
            cores: config.cores as usize,
            memory_mb: usize::try_from(config.memory_mb).unwrap_or(usize::MAX),
            state: Mutex::new(State { cpus, ..State::default() }),
            changed: Condvar::new(),
            has_finished: Notify::new(),
        })
    }
    fn work(&self, play: Play) {
        let mut state = self.state.lock();
        while !state.closed {
            let expired = state.spares.take_expired(Instant::now());
            if !expired.is_empty() {
                MutexGuard::unlocked(&mut state, || drop(expired));
            } else if let Some(task) = self.admit(&mut state) {
                self.play(task, play, &mut state);
                self.changed.notify_all();
            } else if let Some(expiry) = state.spares.next_expiry() {
                self.changed.wait_until(&mut state, expiry);
            } else {
                self.changed.wait(&mut state);
            }
        }
        let spares = mem::take(&mut state.spares);
        drop(state);
        drop(spares);
    }

    /// Takes the first queued pair if it fits. None overtakes it, or a wide pair could starve.
    fn admit(&self, state: &mut State) -> Option<Task> {
        let ((cores, memory_mb), busy) = (state.queue.front()?.needs(), state.busy_cores());
        let fits = busy + cores <= self.cores && memory_mb <= self.free_mb(state);
        if state.borrowers == 0 && (fits || busy == 0) { state.queue.pop_front() } else { None }
    }

    fn free_mb(&self, state: &State) -> usize {
        self.memory_mb.saturating_sub(state.playing.iter().map(|playing| playing.memory_mb).sum())
    }

    fn play(&self, task: Task, play: Play, state: &mut MutexGuard<'_, State>) {
        let ((cores, memory_mb), control) = (task.needs(), Arc::<Control>::default());
        let playing = Playing { job: task.job, cores, memory_mb, control: Arc::clone(&control) };
        state.playing.push(playing);
        state.begun += 1;
        let (cpus, free_mb) = (state.cpus.take(cores), self.free_mb(state));
        let (mut table, surplus) = state.spares.take(&task, free_mb);
        let (played, table, elapsed) = MutexGuard::unlocked(state, || {
            drop(surplus);
            table.pin(&cpus);
            let started = Instant::now();
            let played = catch_unwind(AssertUnwindSafe(|| play(&task, &mut table, &control)));
            let table = played.is_ok().then_some(table);
            (
                played.unwrap_or_else(|_| Err(JobFailure::new("a game panicked"))),
                table,
                started.elapsed(),
            )
        });
        task.work.fetch_add(control.nodes(), Relaxed);
        state.playing.retain(|playing| !Arc::ptr_eq(&playing.control, &control));
        state.cpus.give_back(&cpus);
        if let Some(table) = table {
            state.spares.put(table, &task);
        }
        if !control.is_stopped() {
            let result = played.map(|played| task.result(played, elapsed));
            state.finished.push(Finished { job: task.job, result });
            self.has_finished.notify_one();
        }
    }
}
