use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;
use std::str::FromStr;

/// Normalized Elo for a mean pair score that is one standard deviation above one half.
pub(crate) const NELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// The scale on which a test's bounds are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Model {
    /// Normalized Elo: the score's excess over one half, relative to its spread. A test's length
    /// then depends on its bounds alone, not on the book or the draw rate.
    #[default]
    Normalized,
    /// Ordinary Elo, from the mean score.
    Logistic,
}

impl Model {
    /// The unit to print after a bound: `nElo` or `Elo`.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Normalized => "nElo",
            Self::Logistic => "Elo",
        }
    }

    /// The largest size of a bound that a test accepts.
    pub const fn max_bound(self) -> f64 {
        match self {
            // `likelihood::given_ratio` holds up to 327.
            Self::Normalized => 300.0,
            Self::Logistic => 1000.0,
        }
    }
}

/// The expected score above one half at a logistic Elo difference.
pub(crate) fn excess_from_elo(elo: f64) -> f64 {
    0.5 * libm::tanh(elo * (LN_10 / 800.0))
}

/// The inverse of [`excess_from_elo`]; `None` for a score of 0 or 1, or beyond.
pub(crate) fn elo_from_excess(excess: f64) -> Option<f64> {
    (excess.abs() < 0.5).then(|| libm::atanh(2.0 * excess) * (800.0 / LN_10))
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

/// Text that names no [`Model`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an Elo model; use normalized or logistic")]
pub struct ParseModelError(String);

impl FromStr for Model {
    type Err = ParseModelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "normalized" | "normalised" => Ok(Self::Normalized),
            "logistic" => Ok(Self::Logistic),
            _ => Err(ParseModelError(text.to_owned())),
        }
    }
}
