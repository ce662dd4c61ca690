use crate::model::{NELO_PER_DEVIATION, excess_from_elo};
use crate::sample::Sample;
use crate::{Model, Penta, likelihood};

/// Bounds closer than this would need some 10¹¹ games to tell apart.
const MIN_WIDTH: f64 = 0.001;

/// A generalized sequential probability ratio test of "the gain is `elo1`" against "it is `elo0`".
///
/// ```
/// use rokade_stats::{Decision, Model, Penta, Sprt};
///
/// let sprt = Sprt::new(Model::Logistic, 0.0, 5.0, 0.05, 0.05)?;
/// assert_eq!(sprt.decide(&Penta::new([15, 23, 32, 22, 8])), None);
/// assert_eq!(sprt.decide(&Penta::new([150, 230, 320, 220, 80])), Some(Decision::Reject));
/// # Ok::<(), rokade_stats::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    model: Model,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    llr_bounds: (f64, f64),
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decision {
    /// The results favour `elo1`.
    Accept,
    /// The results favour `elo0`.
    Reject,
}

/// Why a test cannot be set up.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// A bound is not finite, or too large to mean anything.
    #[error(
        "the bound {bound:?} is out of range; use one from -{max} to {max} {unit}",
        max = .model.max_bound(),
        unit = .model.unit()
    )]
    BoundOutOfRange {
        /// The bound as given.
        bound: f64,
        /// Its scale.
        model: Model,
    },
    /// The first bound is above the second.
    #[error("the bounds {0},{1} are reversed; give the lower one first: {1},{0}")]
    Reversed(f64, f64),
    /// The bounds are equal, or nearly so.
    #[error("the bounds {0},{1} are too close to tell apart; leave a gap, as in 0,5")]
    TooClose(f64, f64),
    /// `alpha` or `beta`, as named, is not a useful error rate.
    #[error("{0} is {1:?}, but an error rate must be above 0 and below 0.5; 0.05 is usual")]
    ErrorRate(&'static str, f64),
}

impl Sprt {
    /// A test that accepts a gain of `elo0` with probability `alpha`, and rejects a gain of `elo1`
    /// with probability `beta`.
    pub fn new(
        model: Model,
        elo0: f64,
        elo1: f64,
        alpha: f64,
        beta: f64,
    ) -> Result<Self, SprtError> {
        for bound in [elo0, elo1] {
            if !(-model.max_bound()..=model.max_bound()).contains(&bound) {
                return Err(SprtError::BoundOutOfRange { bound, model });
            }
        }
        if elo0 > elo1 {
            return Err(SprtError::Reversed(elo0, elo1));
        }
        if elo1 - elo0 < MIN_WIDTH {
            return Err(SprtError::TooClose(elo0, elo1));
        }
        for (name, rate) in [("alpha", alpha), ("beta", beta)] {
            if !(rate > 0.0 && rate < 0.5) {
                return Err(SprtError::ErrorRate(name, rate));
            }
        }
        let lower = libm::log(beta) - libm::log1p(-alpha);
        let upper = libm::log1p(-beta) - libm::log(alpha);
        Ok(Self { model, elo0, elo1, alpha, beta, llr_bounds: (lower, upper) })
    }

    /// The scale of the bounds.
    pub const fn model(&self) -> Model {
        self.model
    }

    /// The gain that should be rejected.
    pub const fn elo0(&self) -> f64 {
        self.elo0
    }

    /// The gain that should be accepted.
    pub const fn elo1(&self) -> f64 {
        self.elo1
    }

    /// The probability of accepting a gain of `elo0`.
    pub const fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The probability of rejecting a gain of `elo1`.
    pub const fn beta(&self) -> f64 {
        self.beta
    }

    /// The log-likelihood ratios at which the test rejects and accepts.
    pub const fn llr_bounds(&self) -> (f64, f64) {
        self.llr_bounds
    }

    /// The exact maximum-likelihood log-likelihood ratio: finite, or `None` with no pairs.
    pub fn llr(&self, penta: &Penta) -> Option<f64> {
        if penta.pairs() == 0 {
            return None;
        }
        let sample = Sample::of(penta);
        let divergence = |elo| match self.model {
            Model::Normalized => likelihood::given_ratio(&sample, elo / NELO_PER_DEVIATION),
            Model::Logistic => likelihood::given_mean(&sample, excess_from_elo(elo)),
        };
        Some(sample.pairs * (divergence(self.elo0) - divergence(self.elo1)))
    }

    /// The verdict, if the ratio is at or past a bound. One pair never ends a test.
    pub fn decide(&self, penta: &Penta) -> Option<Decision> {
        if penta.pairs() < 2 {
            return None;
        }
        match self.llr(penta)? {
            llr if llr <= self.llr_bounds.0 => Some(Decision::Reject),
            llr if llr >= self.llr_bounds.1 => Some(Decision::Accept),
            _ => None,
        }
    }
}
