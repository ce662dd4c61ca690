//! Pools and races played against a known truth. The crate's tests run a smaller number of them.

pub mod errors;
pub mod fleet;
pub mod games;
pub mod savings;
pub mod table;

use rokade_stats::{Model, Sprt};

/// A test of 0 against `elo1` nElo, at the usual error rates.
pub fn bounds(elo1: f64) -> Sprt {
    Sprt::new(Model::Normalized, 0.0, elo1, 0.05, 0.05).expect("the settings are valid")
}
