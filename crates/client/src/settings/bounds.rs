//! The flags that describe a test.

use clap::Args;
use rokade_runs::Goal;
use rokade_stats::{Model, Sprt};

use crate::{Error, Result};

#[derive(Args)]
pub struct BoundsArgs {
    /// Reject at ELO0 or less, and accept at ELO1 or more
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,5", allow_hyphen_values = true)]
    #[arg(value_parser = bounds)]
    bounds: (f64, f64),
    /// The bounds' unit: normalized (nElo) or logistic (Elo)
    #[arg(long, default_value = "normalized")]
    model: Model,
    /// The chance of accepting a dev that is at ELO0
    #[arg(long, default_value = "0.05")]
    alpha: f64,
    /// The chance of rejecting a dev that is at ELO1
    #[arg(long, default_value = "0.05")]
    beta: f64,
}

// What `rerun` may change in a test.
#[derive(Args, Default, PartialEq)]
pub struct Amendments {
    /// Reject at ELO0 or less, and accept at ELO1 or more
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds)]
    bounds: Option<(f64, f64)>,
    /// The bounds' unit: normalized (nElo) or logistic (Elo)
    #[arg(long)]
    model: Option<Model>,
    /// The chance of accepting a dev that is at ELO0
    #[arg(long)]
    alpha: Option<f64>,
    /// The chance of rejecting a dev that is at ELO1
    #[arg(long)]
    beta: Option<f64>,
    /// End as inconclusive after N pairs
    #[arg(long, value_name = "N")]
    max_pairs: Option<u64>,
}

fn bounds(text: &str) -> Result<(f64, f64), &'static str> {
    let pair = text.trim().trim_matches(['[', ']', '<', '>', '{', '}']).split_once(',');
    let numbers = pair.and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
    numbers.ok_or("expected two numbers with a comma between them, such as 0,5 or -1.75,0.25")
}

impl Amendments {
    pub fn apply(&self, goal: &mut Goal) -> Result {
        if *self == Self::default() {
            return Ok(());
        }
        let lack = format!("a {} has no test, so it has no bounds and no --max-pairs", goal.name());
        let test = goal.test_mut().ok_or_else(|| Error::usage(lack))?;
        let amended = BoundsArgs {
            bounds: self.bounds.unwrap_or((test.sprt.elo0(), test.sprt.elo1())),
            model: self.model.unwrap_or(test.sprt.model()),
            alpha: self.alpha.unwrap_or(test.sprt.alpha()),
            beta: self.beta.unwrap_or(test.sprt.beta()),
        };
        (test.sprt, test.max_pairs) = (amended.sprt()?, self.max_pairs.or(test.max_pairs));
        Ok(())
    }
}

impl BoundsArgs {
    pub fn sprt(&self) -> Result<Sprt> {
        Sprt::new(self.model, self.bounds.0, self.bounds.1, self.alpha, self.beta)
            .map_err(Error::usage)
    }
}
