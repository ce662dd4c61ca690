//! Fitting the evaluation's weights to labelled positions.

mod adam;
mod chunk;
mod descent;
mod load;
mod model;
mod options;
mod report;
mod target;

use std::path::Path;
use std::time::Instant;

use rokade_engine::{Control, ParamSet, params, trace::WEIGHTS};

use adam::Adam;
use chunk::{SLOTS, Table};
use descent::Problem;
use options::MAX_POSITIONS;
pub use options::{FitError, FitOptions};
pub use report::{Fitted, Loss, Progress, Report};

/// Fits evaluation weights to the positions in `files`, which a [`Reader`](crate::Reader) reads.
///
/// The same positions and options give the same result on any machine and any number of threads.
/// `progress` is called on the caller's thread, and stopping `control` cancels the fit.
pub fn fit(
    files: &[impl AsRef<Path>],
    options: &FitOptions,
    control: &Control,
    progress: impl FnMut(Progress),
) -> Result<Fitted, FitError> {
    fit_ahead(files, options, 0, control, progress)
}

/// [`fit`] to the scores that follow each position in its game, on average `lookahead` plies later.
/// They know more than its own score, and are less noisy than the result. So unless the options give
/// the result a share, it has none of its own.
pub fn fit_ahead(
    files: &[impl AsRef<Path>],
    options: &FitOptions,
    lookahead: u8,
    control: &Control,
    mut progress: impl FnMut(Progress),
) -> Result<Fitted, FitError> {
    let files: Vec<_> = files.iter().map(AsRef::as_ref).collect();
    fit_files(&files, options, lookahead, control, &mut progress)
}

fn fit_files(
    files: &[&Path],
    options: &FitOptions,
    lookahead: u8,
    control: &Control,
    progress: &mut dyn FnMut(Progress),
) -> Result<Fitted, FitError> {
    options.validate()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build();
    let pool = pool.map_err(|error| FitError::Threads(error.to_string()))?;

    let started = Instant::now();
    let [mut training, mut validation] = load::load(files, options, &pool, control, progress)?;
    let load_time = started.elapsed();

    let (start, selected) = (table_of(&options.start), options.selected()?);
    let default_share = if lookahead > 0 { 0.0 } else { target::default_result_share(&training) };
    let result_share = options.result_share.unwrap_or(default_share);
    let (scale, score_scale, support) = pool.install(|| {
        let scale = target::evaluation_scale(&training, &start)?;
        let score_scale = if result_share < 1.0 { target::score_scale(&training)? } else { None };
        for set in [&mut training, &mut validation] {
            target::set_targets(set, result_share as f32, score_scale, lookahead.into());
        }
        Ok::<_, FitError>((scale, score_scale, adam::support(&training)))
    })?;

    let problem = Problem { training: &training, validation: &validation, scale, pool: &pool };
    let before = problem.loss(&start);
    // Like a prior, the start counts for more against noisy targets, and for less against many.
    let stiffness = options.regularization * before.training / training.positions as f64;
    let adam = Adam::new(&start, &selected, &support, stiffness as f32);
    let started = Instant::now();
    let descent = problem.descend(adam, before, options, control, progress)?;
    let epoch_time = started.elapsed() / descent.epochs;

    let params = with_weights(&options.start, &descent.weights);
    let weights = table_of(&params);
    let names = |test: &dyn Fn(usize) -> bool| {
        let indices = (0..selected.len()).filter(|&index| selected[index] && test(index));
        indices.map(|index| params::all()[index].name).collect()
    };
    let report = Report {
        positions: training.positions + validation.positions,
        games: training.games + validation.games,
        validation_positions: validation.positions,
        validation_games: validation.games,
        parameters: selected.iter().filter(|&&selected| selected).count(),
        scale: scale.into(),
        score_scale: score_scale.map(f64::from),
        result_share: if score_scale.is_some() { result_share } else { 1.0 },
        lookahead: if score_scale.is_some() { lookahead } else { 0 },
        before,
        after: problem.loss(&weights),
        epochs: descent.epochs,
        best_epoch: descent.best_epoch,
        load_time,
        epoch_time,
        rare: names(&|index| support[index] < Report::RARE_POSITIONS as f32),
        at_limit: names(&|index| {
            let info = &params::all()[index];
            [info.min, info.max].contains(&(weights.as_flattened()[index] as i32))
        }),
    };
    Ok(Fitted { params, report })
}

fn table_of(params: &ParamSet) -> Table {
    let mut table = [[0.0; 2]; SLOTS];
    for (slot, (_, value)) in table[..WEIGHTS].as_flattened_mut().iter_mut().zip(params.iter()) {
        *slot = value as f32;
    }
    table
}

fn with_weights(start: &ParamSet, weights: &Table) -> ParamSet {
    let mut params = start.clone();
    for (info, &value) in params::all().iter().zip(weights[..WEIGHTS].as_flattened()) {
        params.set(info.name, value as i64).expect("each step keeps the range");
    }
    params
}
