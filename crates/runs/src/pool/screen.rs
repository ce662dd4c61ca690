//! Spares a pool most of its members' exact LLRs, which cost a microsecond each.

use std::f64::consts::{LN_10, SQRT_2};

use rokade_stats::{Model, Penta, Sprt};

/// The score a game above one half, for each of the five kinds of pair.
const EXCESS: [f64; 5] = [-0.5, -0.25, 0.0, 0.25, 0.5];
/// A hypothesis that moves the share of a cell by more than this is not approximated.
const MOST_STRAIN: f64 = 0.2;
/// For rounding, and for what the exact LLR puts into empty cells.
const SLACK: f64 = 0.05;

/// Whether the LLR is clearly between the test's bounds. If not, it may still be between them.
pub(super) fn is_undecided(sprt: &Sprt, penta: &Penta) -> bool {
    let (lower, upper) = sprt.llr_bounds();
    approximate_llr(sprt, penta)
        .is_some_and(|(llr, error)| lower < llr - error && llr + error < upper)
}

/// The normal approximation, and a limit on its error.
///
/// A hypothesis says that some function `c` of a pair has a mean of zero. If the sample gives it the
/// mean `m` and the mean square `v`, the hypothesis loses `m² / 2v` of log-likelihood a pair. The
/// next term of the series is smaller by two thirds of the strain `|m| · max|c| / v` at most.
fn approximate_llr(sprt: &Sprt, penta: &Penta) -> Option<(f64, f64)> {
    let (counts, pairs) = (penta.counts().map(|count| count as f64), penta.pairs() as f64);
    let mean =
        |values: [f64; 5]| counts.iter().zip(values).map(|(n, x)| n * x).sum::<f64>() / pairs;
    let root = mean(EXCESS.map(|y| y * y)).sqrt();
    let loss = |elo: f64| {
        let (c, bend) = match sprt.model() {
            Model::Logistic => {
                let excess = 0.5 * libm::tanh(elo * (LN_10 / 800.0));
                (EXCESS.map(|y| y - excess), 0.0)
            }
            // This hypothesis is curved, and `c` is its tangent at the sample's spread.
            Model::Normalized => {
                let t = elo * (LN_10 * SQRT_2 / 800.0);
                let tau = t / (1.0 + t * t).sqrt();
                (EXCESS.map(|y| y - 0.5 * tau * (y * y / root + root)), 0.5 * tau.abs() / root)
            }
        };
        let (m, v) = (mean(c), mean(c.map(|c| c * c)));
        let strain = m.abs() * c[0].abs().max(c[4].abs()) / v;
        let loss = pairs * m * m / (2.0 * v);
        // No pairs, or only level ones, give a NaN, which fails this too.
        (strain <= MOST_STRAIN && bend <= MOST_STRAIN).then_some((loss, 2.0 * strain * loss))
    };
    let ((loss0, error0), (loss1, error1)) = (loss(sprt.elo0())?, loss(sprt.elo1())?);
    Some((loss0 - loss1, error0 + error1 + SLACK))
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    /// Bounds from narrow to absurd, and from one pair to millions, often with empty or rare cells.
    fn case(share: &mut impl FnMut() -> f64) -> (Sprt, Penta) {
        let model = if share() < 0.5 { Model::Normalized } else { Model::Logistic };
        let width = 0.1 * 1500f64.powf(share());
        let elo0 = if share() < 0.4 { 0.0 } else { width * (3.0 * share() - 2.0) };
        let sprt = Sprt::new(model, elo0, elo0 + width, 0.05, 0.05).unwrap();
        let (pairs, skew) = (1e7f64.powf(share()), share().powi(4));
        let [double, single, level] = [(); 3].map(|()| share().powi(4));
        let weights = [double, single, level, single, double]
            .map(|weight| weight * (1.0 + skew * (2.0 * share() - 1.0)) + 0.01 * skew * share());
        let total: f64 = weights.iter().sum();
        (sprt, Penta::new(weights.map(|weight| (pairs * weight / total + share()) as u64)))
    }

    #[test]
    fn the_exact_llr_is_well_within_the_limit_on_the_error() {
        let (mut random, mut approximated) = (ChaCha8Rng::seed_from_u64(1), 0);
        let mut share = || f64::from(random.next_u32()) / 4_294_967_296.0;
        for _ in 0..100_000 {
            let (sprt, penta) = case(&mut share);
            if let Some((llr, error)) = approximate_llr(&sprt, &penta) {
                let exact = sprt.llr(&penta).unwrap();
                assert!(
                    (exact - llr).abs() < 0.5 * error,
                    "{sprt:?} {penta}: {exact} {llr} {error}"
                );
                approximated += 1;
            }
        }
        assert!(approximated > 30_000, "{approximated}");
    }

    #[test]
    fn a_usual_test_is_screened_until_it_nears_a_bound() {
        let sprt = Sprt::new(Model::Normalized, 0.0, 2.0, 0.05, 0.05).unwrap();
        let is_screened = |wins| is_undecided(&sprt, &Penta::new([52, 2212, 5759, wins, 57]));
        assert_eq!([2212, 2400, 2485].map(is_screened), [true, true, false]);
        assert!(!is_undecided(&sprt, &Penta::default()));
    }
}
