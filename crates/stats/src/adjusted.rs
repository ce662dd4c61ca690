//! An estimate that allows for a test's stopping when its results look extreme.

use crate::forecast::Scale;
use crate::sample::Sample;
use crate::walk::{Walk, solve};
use crate::{Decision, Penta, Sprt};

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// As likely to be above the truth as below.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// The strength that a finished test has shown. See [`Sprt::adjusted`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adjusted {
    /// Logistic Elo; `None` if the interval reaches a score of 0 or 1.
    pub elo: Option<Interval>,
    /// Normalized Elo.
    pub nelo: Interval,
}

impl Sprt {
    /// The strength, given that the test ended with `penta`: at its first crossing of a bound, or at
    /// a limit on its pairs. `None` unless the pairs differ in score.
    ///
    /// Outcomes are ranked from the quickest rejection, over those that reach the limit, to the
    /// quickest acceptance. The three figures are the strengths under which an outcome ranks above
    /// this one with a chance of 50%, 2.5% and 97.5%.
    ///
    /// ```
    /// use rokade_stats::{Estimate, Model, Penta, Sprt};
    ///
    /// let sprt = Sprt::new(Model::Normalized, 0.0, 2.0, 0.05, 0.05)?;
    /// let penta = Penta::new([52, 2212, 5759, 2485, 57]);
    /// let adjusted = sprt.adjusted(&penta).unwrap().elo.unwrap();
    /// assert!(adjusted.value < Estimate::of(&penta).elo.unwrap());
    /// # Ok::<(), rokade_stats::SprtError>(())
    /// ```
    pub fn adjusted(&self, penta: &Penta) -> Option<Adjusted> {
        let sample = Some(Sample::of(penta)).filter(|_| penta.has_spread())?;
        let scale = Scale::new(self, &sample);
        let (time, seen) = (scale.time(sample.pairs), scale.drift(sample.mean()));
        // The LLR flattens for a strength far from the bounds. This is where it would be if it did
        // not, and so where the bound that ended the test was in effect.
        let lead = seen * time;
        let mut walk = scale.walk(self, 0.0, 0.0);
        let decision = self.decide(penta);
        if decision == Some(Decision::Accept) && lead > 0.0 || lead > walk.above {
            walk.above = lead;
        } else if decision == Some(Decision::Reject) && lead < 0.0 || -lead > walk.below {
            walk.below = -lead;
        }
        let ranks_above = |drift| {
            let walk = Walk { drift, ..walk };
            walk.ended_above_by(time) + walk.goes_on_above(lead, time)
        };
        let reach = 10.0 / libm::sqrt(time) + 10.0 / walk.below.min(walk.above);
        let [value, low, high] = [0.5, 0.025, 0.975].map(|level| {
            scale.strength(solve([seen - reach, seen + reach], 24, level, ranks_above))
        });
        let elo = || Some(Interval { value: value.0?, low: low.0?, high: high.0? });
        Some(Adjusted { elo: elo(), nelo: Interval { value: value.1, low: low.1, high: high.1 } })
    }
}
