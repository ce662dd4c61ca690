//! Compares workers with one another: to convict in runs whose games cannot be played again, and to
//! aim audits in the rest.
//!
//! Each test needs a difference that is both large and beyond chance. The thresholds are near one in
//! a billion for a single look, because thousands of workers are looked at thousands of times.

use std::collections::BTreeMap;

use crate::{Fault, PairOutcome, RunId, Tally, WorkerId};

/// A worker may forfeit this share of its games whatever the others do.
const TOLERATED_FORFEITS: f64 = 0.1;
/// It may also forfeit this many times as often as the others.
const TOLERATED_FORFEIT_RATIO: f64 = 3.0;
/// The log-likelihood ratio, of two forfeit rates against one, that convicts.
const FORFEIT_EVIDENCE: f64 = 20.0;

/// Hardware may shift the mean score by this much (35 Elo), as a change can suit one CPU better.
const TOLERATED_SCORE_SHIFT: f64 = 0.05;
/// Standard errors beyond that shift that convict.
const SCORE_SIGMAS: f64 = 6.0;
/// Fewer pairs than this say too little of a worker's mean.
const MIN_PAIRS: u64 = 10;
/// A floor under the variance of a pair's score, which a drawish sample underestimates.
const MIN_VARIANCE: f64 = 0.02;

/// The weight of a worker's latest pair in its [`Streak`].
const STREAK_WEIGHT: f64 = 1.0 / 32.0;
/// Standard errors of a streak that prove nothing, but are worth more audits.
const SUSPICIOUS_SIGMAS: f64 = 3.0;

/// How far a worker's recent pairs are from the run's mean, in standard deviations. Its total would
/// not do: a fast worker's total is the run's, and a long honest past hides a short lie.
#[derive(Debug, Default)]
pub(crate) struct Streak(f64);

impl Streak {
    /// Takes in a pair, and says whether the streak is suspicious now.
    pub fn extend(&mut self, pair: &PairOutcome, run: &Tally) -> bool {
        if run.pairs() >= MIN_PAIRS {
            let (mean, variance) = moments(run);
            let score: f64 = pair.games.iter().map(|game| f64::from(game.half_points) / 4.0).sum();
            let deviation = (score - mean) / variance.max(MIN_VARIANCE).sqrt();
            self.0 += (deviation - self.0) * STREAK_WEIGHT;
        }
        self.0.abs() > SUSPICIOUS_SIGMAS * (STREAK_WEIGHT / 2.0).sqrt()
    }
}

/// The worker that stands out most, if any does. One at a time: it distorts what the rest are
/// compared with.
pub(crate) fn outlier(
    run: RunId,
    workers: &BTreeMap<WorkerId, Tally>,
) -> Option<(WorkerId, Fault)> {
    by_forfeits(run, workers).or_else(|| by_score(run, workers))
}

fn by_forfeits(run: RunId, workers: &BTreeMap<WorkerId, Tally>) -> Option<(WorkerId, Fault)> {
    let counts = |tally: &Tally| (tally.forfeited(), tally.games.iter().sum::<u64>());
    let all = workers.values().map(counts).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    let rate = |(forfeits, games): (u64, u64)| forfeits as f64 / games.max(1) as f64;
    let suspects = workers.iter().filter_map(|(&worker, tally)| {
        let own = counts(tally);
        let others = (all.0 - own.0, all.1 - own.1);
        (rate(own) > TOLERATED_FORFEITS.max(TOLERATED_FORFEIT_RATIO * rate(others))).then(|| {
            let evidence = log_likelihood(own) + log_likelihood(others) - log_likelihood(all);
            (evidence, worker, Fault::Forfeits { run, own, others })
        })
    });
    strongest(suspects, FORFEIT_EVIDENCE)
}

/// Of `hits` in `trials`, at the rate that fits best.
fn log_likelihood((hits, trials): (u64, u64)) -> f64 {
    let term = |n: u64| if n == 0 { 0.0 } else { n as f64 * libm::log(n as f64 / trials as f64) };
    term(hits) + term(trials - hits)
}

struct Sample {
    worker: WorkerId,
    pairs: f64,
    mean: f64,
    variance: f64,
}

fn by_score(run: RunId, workers: &BTreeMap<WorkerId, Tally>) -> Option<(WorkerId, Fault)> {
    let known = workers.iter().filter(|(_, tally)| tally.pairs() >= MIN_PAIRS);
    let mut samples: Vec<_> = known.map(|(&worker, tally)| sample(worker, tally)).collect();
    // Between two workers that differ there is no telling which is wrong.
    if samples.len() < 3 {
        return None;
    }
    // No worker weighs more than the median one, or a fast liar would become the norm.
    let middle = samples.len() / 2;
    let cap = samples.select_nth_unstable_by(middle, |a, b| a.pairs.total_cmp(&b.pairs)).1.pairs;
    let weight = |s: &Sample| s.pairs.min(cap);
    let sum = |of: &dyn Fn(&Sample) -> f64| samples.iter().map(|s| weight(s) * of(s)).sum::<f64>();
    let (weights, scores) = (sum(&|_| 1.0), sum(&|s| s.mean));
    let variance = (sum(&|s| s.variance) / weights).max(MIN_VARIANCE);

    let suspects = samples.iter().map(|s| {
        let rest = weights - weight(s);
        let others = (scores - weight(s) * s.mean) / rest;
        let error = (variance * (1.0 / s.pairs + 1.0 / rest)).sqrt();
        let sigmas = ((s.mean - others).abs() - TOLERATED_SCORE_SHIFT) / error;
        (sigmas, s.worker, Fault::Score { run, pairs: s.pairs as u64, own: s.mean, others })
    });
    strongest(suspects, SCORE_SIGMAS)
}

fn sample(worker: WorkerId, tally: &Tally) -> Sample {
    let (mean, variance) = moments(tally);
    Sample { worker, pairs: tally.pairs() as f64, mean, variance }
}

/// The mean and the variance of a pair's score.
fn moments(tally: &Tally) -> (f64, f64) {
    let pairs = tally.pairs() as f64;
    let cells = tally.penta.counts().into_iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]);
    let (sum, squares) =
        cells.fold((0.0, 0.0), |(a, b), (n, x)| (a + n as f64 * x, b + n as f64 * x * x));
    let mean = sum / pairs;
    (mean, squares / pairs - mean * mean)
}

fn strongest(
    suspects: impl Iterator<Item = (f64, WorkerId, Fault)>,
    threshold: f64,
) -> Option<(WorkerId, Fault)> {
    let worst = suspects.filter(|s| s.0 >= threshold).max_by(|a, b| a.0.total_cmp(&b.0));
    worst.map(|(_, worker, fault)| (worker, fault))
}
