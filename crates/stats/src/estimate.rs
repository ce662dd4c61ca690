use statrs::distribution::{ContinuousCDF, Normal};

use crate::Penta;
use crate::model::{NELO_PER_DEVIATION, elo_from_excess};
use crate::sample::Sample;

/// The normal distribution's 97.5% quantile. It is a constant because a match can end on its margin,
/// and computing it would bring in the platform's logarithm.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// What a match says about the difference in strength.
///
/// A figure is `None` where the results do not define it. While every pair has the same score
/// there is no spread to measure, so only `elo` can be known.
///
/// ```
/// use rokade_stats::{Estimate, Penta};
///
/// let estimate = Estimate::of(&Penta::new([0, 0, 1000, 0, 0]));
/// assert_eq!((estimate.elo, estimate.elo_margin), (Some(0.0), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Logistic Elo; `None` if every game was won, or every game lost.
    pub elo: Option<f64>,
    /// Half the 95% interval of `elo`; `None` if that reaches a score of 0 or 1.
    pub elo_margin: Option<f64>,
    /// Normalized Elo.
    pub nelo: Option<f64>,
    /// Half the 95% interval of `nelo`.
    pub nelo_margin: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

impl Estimate {
    /// Estimates from the side whose scores `penta` counts.
    pub fn of(penta: &Penta) -> Self {
        let counts = penta.counts();
        let sample = Sample::of(penta);
        let mean = sample.mean();
        if !penta.has_spread() {
            let finite = counts[1..4].iter().any(|&count| count > 0);
            return Self { elo: elo_from_excess(mean).filter(|_| finite), ..Self::default() };
        }

        let normal = Normal::standard();
        let deviation = libm::sqrt(sample.variance());
        let root_pairs = libm::sqrt(sample.pairs);
        let reach = Z_95 / root_pairs;
        let interval = elo_from_excess(mean - reach * deviation)
            .zip(elo_from_excess(mean + reach * deviation));
        Self {
            elo: elo_from_excess(mean),
            elo_margin: interval.map(|(low, high)| (high - low) / 2.0).filter(|&m| m > 0.0),
            nelo: Some(NELO_PER_DEVIATION * mean / deviation),
            nelo_margin: Some(NELO_PER_DEVIATION * reach),
            los: Some(normal.cdf(root_pairs * mean / deviation)),
        }
    }
}
