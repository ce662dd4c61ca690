//! The sigmoid's scale, and the score that each position should predict.

use rayon::prelude::*;

use super::FitError;
use super::chunk::{Entry, Row, Table};
use super::load::Dataset;
use super::model::{evaluate, sigmoid};

/// One number needs no more than about this many chunks, spread over all.
const SCALE_CHUNKS: usize = 2_048;
/// The scales tried, in centipawns.
const SCALES: [f64; 2] = [20.0, 5_000.0];

/// Results are noisy and scores are biased. The noise falls with the number of games, and at about
/// this many the two do equal harm.
pub(super) const EVEN_GAMES: usize = 10_000;

/// The result's share of the target, unless the user sets it. A repeated game lessens no noise.
pub(super) fn default_result_share(training: &Dataset) -> f64 {
    let games = training.distinct.len();
    games as f64 / (games + EVEN_GAMES) as f64
}

/// The scale at which these weights best predict the results.
pub(super) fn evaluation_scale(training: &Dataset, weights: &Table) -> Result<f32, FitError> {
    let pairs = pairs(training, |row, entries| Some(evaluate(weights, row.taper, entries).0));
    best_scale(&pairs).ok_or(FitError::UnrelatedResults)
}

/// The scale at which the search scores, if there are any, best predict the results. Scores have a
/// scale of their own, as another engine may have given them.
pub(super) fn score_scale(training: &Dataset) -> Result<Option<f32>, FitError> {
    let pairs = pairs(training, |row, _| row.score.map(f32::from));
    if pairs.is_empty() {
        return Ok(None);
    }
    // Scores that need less than the least scale are in pawns, or the like.
    let scale = best_scale(&pairs).filter(|&scale| f64::from(scale) > 1.01 * SCALES[0]);
    scale.map(Some).ok_or(FitError::UnrelatedScores)
}

/// Blends the result with what the scores predict. A position without a score has its result as
/// the target.
///
/// With a `lookahead`, a prediction is the mean of those from here to the game's end, with weights
/// that fall by 1 / (`lookahead` + 1) a ply: the λ-return of temporal-difference learning.
pub(super) fn set_targets(
    set: &mut Dataset,
    result_share: f32,
    score_scale: Option<f32>,
    lookahead: u32,
) {
    let decay = lookahead as f32 / (lookahead + 1) as f32;
    let mut later = 0.0;
    for row in set.chunks.iter_mut().flat_map(|chunk| &mut chunk.rows).rev() {
        let Some((score, scale)) = row.score.zip(score_scale) else {
            (row.target, later) = (row.result(), row.result());
            continue;
        };
        let (next, plies) =
            row.plies_to_next.map_or((row.result(), 1), |plies| (later, plies.get()));
        let share = (0..plies).fold(1.0, |share, _| share * decay);
        later = share * next + (1.0 - share) * sigmoid(f32::from(score) / scale);
        row.target = result_share * row.result() + (1.0 - result_share) * later;
    }
}

/// Values with the results that they should predict.
fn pairs(set: &Dataset, value: impl Fn(&Row, &[Entry]) -> Option<f32>) -> Vec<[f32; 2]> {
    let chunks = set.chunks.iter().step_by(set.chunks.len().div_ceil(SCALE_CHUNKS));
    let positions = chunks.flat_map(|chunk| chunk.positions());
    positions.filter_map(|(row, entries)| Some([value(row, entries)?, row.result()])).collect()
}

/// Bisects on the slope of the squared error. `None` if the best scale is beyond the largest.
fn best_scale(pairs: &[[f32; 2]]) -> Option<f32> {
    let is_too_small = |scale: f64| {
        let slope = |&[value, result]: &[f32; 2]| {
            let predicted = sigmoid(value / scale as f32);
            f64::from((predicted - result) * predicted * (1.0 - predicted) * value)
        };
        let sums: Vec<f64> =
            pairs.par_chunks(4_096).map(|pairs| pairs.iter().map(slope).sum()).collect();
        sums.iter().sum::<f64>() >= 0.0
    };
    let [mut low, mut high] = SCALES;
    if is_too_small(high) {
        return None;
    }
    while high - low > 0.05 {
        let middle = (low * high).sqrt();
        if is_too_small(middle) { low = middle } else { high = middle }
    }
    Some(high as f32)
}

#[cfg(test)]
mod tests {
    use rokade_chess::GameResult;
    use rokade_engine::ParamSet;

    use super::super::chunk::{Chunk, Labelled, Witness};
    use super::*;
    use crate::{LabelledGame, Sample};

    /// The targets of two games that score 0 throughout: one that White won, with positions two plies
    /// apart, and one that it lost. Each position is in a chunk of its own.
    fn targets(result_share: f32, lookahead: u32) -> Vec<f32> {
        let sample = |number| {
            let position = format!("4k3/8/8/8/8/8/8/R3K3 w - - 0 {number}").parse().unwrap();
            Sample { position, score: Some(0) }
        };
        let games = [
            (vec![sample(7), sample(8)], GameResult::WhiteWins),
            (vec![sample(9)], GameResult::BlackWins),
        ];
        let all = games
            .into_iter()
            .flat_map(|(samples, result)| Labelled::all_of(LabelledGame { samples, result }));
        let mut witnesses = [(); 2].map(|()| Witness::new(&ParamSet::default()));
        let chunks = all.map(|one| Chunk::trace(&[one], &mut witnesses).unwrap()).collect();
        let mut set = Dataset { chunks, ..Dataset::default() };
        set_targets(&mut set, result_share, Some(100.0), lookahead);
        set.chunks.iter().map(|chunk| chunk.rows[0].target).collect()
    }

    #[test]
    fn a_lookahead_fades_by_the_ply_and_ends_with_its_own_game() {
        assert_eq!(targets(0.0, 0), [0.5; 3]);
        assert_eq!(targets(0.5, 0), [0.75, 0.75, 0.25]);
        assert_eq!(targets(0.0, 1), [0.5625, 0.75, 0.25]);
    }
}
