//! From files to traced positions, with some games held out.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::{ThreadPool, prelude::*};
use rokade_engine::{Control, ParamSet, params, trace::WEIGHTS};

use super::chunk::{CHUNK_POSITIONS, Chunk, Labelled, Witness};
use super::target::EVEN_GAMES;
use super::{FitError, FitOptions, MAX_POSITIONS, Progress};
use crate::{LabelledGame, Reader};

/// The positions that are read before they are traced, all threads together.
const BLOCK_POSITIONS: usize = 128 * CHUNK_POSITIONS;

/// The positions for training, or those for validation.
#[derive(Default)]
pub(super) struct Dataset {
    pub chunks: Vec<Chunk>,
    pub games: u64,
    pub positions: u64,
    /// The hashes of the games, up to [`EVEN_GAMES`] of them.
    pub distinct: HashSet<u64>,
}

/// Gives the data for training and for validation.
pub(super) fn load(
    files: &[&Path],
    options: &FitOptions,
    pool: &ThreadPool,
    control: &Control,
    progress: &mut dyn FnMut(Progress),
) -> Result<[Dataset; 2], FitError> {
    let total_bytes = total_bytes(files)?;
    let tracers = Tracers::new(&options.start, pool);
    let (mut sets, mut pending) = (<[Dataset; 2]>::default(), [Vec::new(), Vec::new()]);
    let (mut earlier_bytes, mut positions) = (0, 0);
    for path in files {
        let (mut reader, earlier_positions) = (Reader::open(path)?, positions);
        while let Some(game) = reader.next().transpose()? {
            if control.is_stopped() {
                return Err(FitError::Cancelled);
            }
            let hash = hash(&game, options.seed);
            let side = usize::from((hash as f64) < options.validation_share * u64::MAX as f64);
            let (set, pending) = (&mut sets[side], &mut pending[side]);
            set.games += 1;
            if set.distinct.len() < EVEN_GAMES {
                set.distinct.insert(hash);
            }
            positions += game.samples.len() as u64;
            if positions > MAX_POSITIONS {
                return Err(FitError::TooManyPositions);
            }
            pending.extend(Labelled::all_of(game));
            if pending.len() >= BLOCK_POSITIONS {
                tracers.add(set, &pending[..BLOCK_POSITIONS])?;
                pending.drain(..BLOCK_POSITIONS);
                let bytes = earlier_bytes + reader.bytes_read();
                progress(Progress::Loading { bytes, total_bytes, positions });
            }
        }
        if positions == earlier_positions {
            return Err(FitError::Empty(path.into()));
        }
        earlier_bytes += reader.bytes_read();
        progress(Progress::Loading { bytes: earlier_bytes, total_bytes, positions });
    }
    for (set, pending) in sets.iter_mut().zip(&pending) {
        tracers.add(set, pending)?;
    }
    let [training, validation] = &sets;
    if training.positions == 0 || validation.positions == 0 && options.validation_share > 0.0 {
        return Err(FitError::TooFewGames(training.games + validation.games));
    }
    Ok(sets)
}

/// A missing file is reported now, not after the others have been read.
fn total_bytes(files: &[&Path]) -> Result<Option<u64>, FitError> {
    let mut total = Some(0);
    for path in files {
        let metadata = path.metadata().ok();
        if metadata.is_none() {
            Reader::open(path)?;
        }
        let size = metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        total = total.zip(size).map(|(total, size)| total + size);
    }
    Ok(total)
}

/// It goes by the positions, so a repeated game is never both trained on and held out.
fn hash(game: &LabelledGame, seed: u64) -> u64 {
    let keys = game.samples.iter().map(|sample| sample.position.key());
    keys.fold(seed, |hash, key| {
        let mixed = (hash ^ key).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ mixed >> 32
    })
}

/// The threads, each with its own evaluations.
struct Tracers<'a> {
    pool: &'a ThreadPool,
    witnesses: Vec<Mutex<[Witness; 2]>>,
}

impl<'a> Tracers<'a> {
    fn new(start: &ParamSet, pool: &'a ThreadPool) -> Self {
        let scrambled = scrambled(start);
        let witnesses = |_| Mutex::new([Witness::new(start), Witness::new(&scrambled)]);
        Self { pool, witnesses: (0..pool.current_num_threads()).map(witnesses).collect() }
    }

    fn add(&self, set: &mut Dataset, samples: &[Labelled]) -> Result<(), FitError> {
        let trace = |samples| {
            let own = &self.witnesses[rayon::current_thread_index().unwrap_or(0)];
            Chunk::trace(samples, &mut own.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let chunks: Vec<_> =
            self.pool.install(|| samples.par_chunks(CHUNK_POSITIONS).map(trace).collect());
        for chunk in chunks {
            set.chunks.push(chunk?);
        }
        set.positions += samples.len() as u64;
        Ok(())
    }
}

/// The start with random weights: a wrong coefficient would not show on a weight of zero.
fn scrambled(start: &ParamSet) -> ParamSet {
    let (mut params, mut rng) = (start.clone(), ChaCha8Rng::seed_from_u64(0));
    for info in &params::all()[..2 * WEIGHTS] {
        let value =
            i64::from(info.min) + i64::from(rng.next_u32() % (info.max.abs_diff(info.min) + 1));
        params.set(info.name, value).expect("the value is within the range");
    }
    params
}
