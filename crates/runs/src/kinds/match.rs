//! A measurement of dev against base, with no verdict.

use rokade_stats::{Estimate, Penta};

use super::{Kind, UnknownGoal};
use crate::{Error, Result};

/// A match. It needs at least one of its limits, and the first to be reached ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchGoal {
    /// Pairs to play.
    pub pairs: Option<u64>,
    /// Half the 95% interval, in Elo.
    pub margin: Option<f64>,
}

impl Kind for MatchGoal {
    fn name(&self) -> &'static str {
        "match"
    }

    fn check_settings(&self) -> Result {
        match self.margin {
            None if self.pairs.is_none() => UnknownGoal.check_settings(),
            Some(margin) if !(0.01..=1000.0).contains(&margin) => {
                Err(Error::invalid("the margin is from 0.01 to 1000 Elo"))
            }
            _ => Ok(()),
        }
    }

    fn rounds(&self) -> Option<u64> {
        self.pairs
    }

    fn margin(&self) -> Option<f64> {
        self.margin
    }

    /// An error bar shrinks with the square root of the pairs.
    fn expected_pairs(&self, played: &Penta) -> Option<[f64; 2]> {
        let (now, wanted) = Estimate::of(played).elo_margin.zip(self.margin)?;
        Some([played.pairs() as f64 * ((now / wanted).powi(2) - 1.0); 2])
    }

    fn set_limit(&mut self, rounds: u64) -> Result {
        self.pairs = Some(rounds);
        Ok(())
    }

    fn extend(&mut self, rounds: u64) {
        *self = Self { pairs: Some(rounds), margin: None };
    }
}
