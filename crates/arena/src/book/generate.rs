//! Making a book from nothing.

use std::collections::HashSet;
use std::{io, panic, thread};

use rokade_chess::Game;
use rokade_engine::{Control, Engine, EngineConfig, EngineError, Limits, ParamSet};

use super::builder::Builder;
use super::{Book, BookError, plausible};
use crate::dice::Dice;
use crate::setting::{SettingError, check_range};

/// The search that judges a line.
const JUDGING_NODES: u64 = 1500;

/// A line is kept if neither side is ahead by more than this many centipawns.
const MAX_ADVANTAGE: i16 = 90;

/// The lines judged between two reports of progress.
const BATCH: usize = 1024;

/// What [`generate_book`] makes. The default is the built-in book, on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GenerateOptions {
    /// The number of openings, up to 3,000,000.
    pub count: usize,
    /// The length of each, up to 40.
    pub plies: u32,
    /// The seed of all choices.
    pub seed: u64,
    /// The threads that search. They do not affect the result.
    pub threads: usize,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self { count: 60_000, plies: 8, seed: 1, threads: 1 }
    }
}

/// Why no book was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// An option is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// New openings stopped turning up, after this many.
    #[error("only {0} playable openings of that length were found; ask for fewer, or more plies")]
    TooFew(usize),
    /// An engine could not be started.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// A thread could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// The openings do not make a book.
    #[error(transparent)]
    Book(#[from] BookError),
}

/// Makes distinct openings from plausible random moves, and keeps those in which a short search
/// finds neither side winning. `progress` is told how many there are so far.
///
/// The book depends on the options alone, since the judge's parameters never change.
pub fn generate_book(
    options: &GenerateOptions,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Book, GenerateError> {
    check_range("the number of openings", options.count, 1..=3_000_000)?;
    check_range("the number of plies", options.plies, 1..=40)?;
    check_range("the number of threads", options.threads, 1..=usize::from(u16::MAX))?;
    let judge = |_| Engine::new(EngineConfig { threads: 1, hash_mb: 1 }, &ParamSet::v0_1());
    let mut judges = (0..options.threads.min(64)).map(judge).collect::<Result<Vec<_>, _>>()?;

    let mut builder = Builder::new();
    let mut dice = Dice::new(options.seed, 0);
    let (mut seen, mut drawn) = (HashSet::new(), 0);
    while builder.len() < options.count {
        let wanted = BATCH.min(options.count - builder.len());
        let mut batch = Vec::with_capacity(wanted);
        // Short lines run out: give up when only about one draw in fifty has been of use.
        while batch.len() < wanted && drawn < 10_000 + 50 * builder.len() {
            drawn += 1;
            let line = plausible::random_line(options.plies, &mut dice);
            batch.extend(line.filter(|line| seen.insert(line.position().key())));
        }
        if batch.is_empty() {
            return Err(GenerateError::TooFew(builder.len()));
        }
        for line in playable_lines(&batch, &mut judges).map_err(GenerateError::Thread)? {
            builder.push(line).map_err(BookError::from)?;
        }
        progress(builder.len());
    }
    Ok(builder.finish().map_err(BookError::from)?)
}

fn playable_lines<'a>(lines: &'a [Game], judges: &mut [Engine]) -> io::Result<Vec<&'a Game>> {
    thread::scope(|scope| {
        let shares = lines.chunks(lines.len().div_ceil(judges.len())).zip(judges);
        let threads = shares.map(|(share, judge)| {
            let work = move || share.iter().filter(|line| is_playable(line, judge)).collect();
            thread::Builder::new().spawn_scoped::<_, Vec<_>>(scope, work)
        });
        let threads = threads.collect::<io::Result<Vec<_>>>()?.into_iter();
        Ok(threads.flat_map(|t| t.join().unwrap_or_else(|p| panic::resume_unwind(p))).collect())
    })
}

fn is_playable(line: &Game, judge: &mut Engine) -> bool {
    judge.new_game();
    let limits = Limits { nodes: Some(JUDGING_NODES), ..Limits::default() };
    let found = judge.search(line, &limits, &Control::default());
    found.is_some_and(|found| (-MAX_ADVANTAGE..=MAX_ADVANTAGE).contains(&found.score.raw()))
}
