//! How long a test takes and how it ends, before it starts and while it runs.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::model::{NELO_PER_DEVIATION, elo_from_excess, excess_from_elo};
use crate::sample::Sample;
use crate::walk::{Walk, solve};
use crate::{Model, Penta, Sprt};

/// A walk in steps ends as a smooth one would with bounds this many standard deviations of a step
/// further out (Siegmund's correction).
const OVERSHOOT: f64 = 0.583;
/// What is assumed before any game: most changes are near the bounds, and some are far from them.
/// Each kind has its share, and the standard deviation of its drifts around zero.
const PRIOR: [(f64, f64); 2] = [(0.75, 0.7), (0.25, 6.0)];
/// The drifts that stand for all that the results allow of each kind.
const DRIFTS: u8 = 6;

/// The further pairs that a test may take. Four times in five, it takes from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The tenth percentile.
    pub low: f64,
    /// The ninetieth.
    pub high: f64,
}

/// What to expect of a test, given the truth.
///
/// ```
/// use rokade_stats::{Model, Penta, Sprt};
///
/// let sprt = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.05)?;
/// let halfway = sprt.plan(2.5, &Penta::new([5, 24, 42, 24, 5]));
/// assert_eq!(format!("{:.2} in {:.0}k", halfway.pass, halfway.pairs / 1e3), "0.50 in 21k");
/// # Ok::<(), rokade_stats::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The truth in logistic Elo; `None` if it means winning or losing every game.
    pub elo: Option<f64>,
    /// The truth in normalized Elo.
    pub nelo: f64,
    /// The chance that it is accepted.
    pub pass: f64,
    /// The mean number of pairs.
    pub pairs: f64,
    /// Their range.
    pub length: Length,
}

/// A test's bounds as mean scores, for pairs of some spread.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    model: Model,
    /// Of one pair's score a game.
    deviation: f64,
    middle: f64,
    width: f64,
}

impl Scale {
    pub fn new(sprt: &Sprt, sample: &Sample) -> Self {
        let deviation = libm::sqrt(sample.variance());
        let blank = Self { model: sprt.model(), deviation, middle: 0.0, width: 0.0 };
        let [low, high] = [sprt.elo0(), sprt.elo1()].map(|bound| blank.excess(bound));
        Self { middle: low.midpoint(high), width: high - low, ..blank }
    }

    /// The standard deviation of the LLR's step.
    pub fn step(self) -> f64 {
        self.width / self.deviation
    }

    /// The walk's time after some pairs.
    pub fn time(self, pairs: f64) -> f64 {
        pairs * self.step() * self.step()
    }

    pub fn drift(self, excess: f64) -> f64 {
        (excess - self.middle) / self.width
    }

    /// The logistic and the normalized Elo that have this drift.
    pub fn strength(self, drift: f64) -> (Option<f64>, f64) {
        let excess = self.middle + drift * self.width;
        (elo_from_excess(excess), NELO_PER_DEVIATION * excess / self.deviation)
    }

    /// From `llr` to the test's bounds.
    pub fn walk(self, sprt: &Sprt, llr: f64, drift: f64) -> Walk {
        let ((lower, upper), beyond) = (sprt.llr_bounds(), OVERSHOOT * self.step());
        Walk { below: llr - lower + beyond, above: upper - llr + beyond, drift }
    }

    /// Of a strength in the bounds' unit.
    fn excess(self, strength: f64) -> f64 {
        match self.model {
            Model::Normalized => strength * self.deviation / NELO_PER_DEVIATION,
            Model::Logistic => excess_from_elo(strength),
        }
    }

    /// Of walks that are as likely as their weights say.
    fn length(self, walks: &[(f64, Walk)]) -> Length {
        // No walk between two bounds is likely to last five times its mean.
        let longest = walks.iter().map(|(_, walk)| walk.mean_time()).fold(0.0, f64::max);
        let total: f64 = walks.iter().map(|(weight, _)| weight).sum();
        let ended = |log_pairs: f64| {
            let time = self.time(libm::exp(log_pairs));
            walks.iter().map(|(weight, walk)| weight * walk.ended_by(time)).sum::<f64>() / total
        };
        let range = [0.0, libm::log(5.0 * longest / self.time(1.0)).max(0.0)];
        let [low, high] = [0.1, 0.9].map(|share| libm::exp(solve(range, 11, share, ended)));
        Length { low, high }
    }
}

impl Sprt {
    /// What to expect if dev's true strength is `truth`, in the bounds' unit, and pairs spread as
    /// those of `like` do. Under the normalized model only [`Plan::elo`] depends on that spread.
    pub fn plan(&self, truth: f64, like: &Penta) -> Plan {
        let scale = Scale::new(self, &Sample::of(like));
        let walk = scale.walk(self, 0.0, scale.drift(scale.excess(truth)));
        let (elo, nelo) = scale.strength(walk.drift);
        let pairs = (walk.mean_time() / scale.time(1.0)).max(2.0);
        Plan { elo, nelo, pass: walk.ends_above(), pairs, length: scale.length(&[(1.0, walk)]) }
    }

    /// The pairs that remain, allowing both for chance to come and for the doubt in the drift so
    /// far. `None` until the pairs differ in score.
    pub fn remaining(&self, penta: &Penta) -> Option<Length> {
        let (llr, sample) = (self.llr(penta).filter(|_| penta.has_spread())?, Sample::of(penta));
        if self.decide(penta).is_some() {
            return Some(Length { low: 0.0, high: 0.0 });
        }
        let scale = Scale::new(self, &sample);
        let precision = |spread: f64| scale.time(sample.pairs) + 1.0 / (spread * spread);
        // How well a kind explains the LLR, relative to the widest, which keeps that finite.
        let fit =
            |spread| 0.5 * llr * llr * (1.0 / precision(spread) - 1.0 / precision(PRIOR[1].1));
        let mut walks = Vec::new();
        for (share, spread) in PRIOR {
            let (mean, doubt) = (llr / precision(spread), 1.0 / libm::sqrt(precision(spread)));
            let weight = share * doubt / spread * libm::exp(fit(spread));
            for slice in 0..DRIFTS {
                let z =
                    Normal::standard().inverse_cdf((f64::from(slice) + 0.5) / f64::from(DRIFTS));
                walks.push((weight, scale.walk(self, llr, mean + z * doubt)));
            }
        }
        Some(scale.length(&walks))
    }
}
