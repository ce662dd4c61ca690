//! Runs: their goals, totals and states.

use rokade_stats::{Model, Penta, Sprt};

use super::{InvalidMessage, invalid};
use crate::MAX_SKIPPED_OPENINGS;
use crate::v1::{self, run_spec::Goal};

impl From<Sprt> for v1::SprtGoal {
    fn from(sprt: Sprt) -> Self {
        let model = match sprt.model() {
            Model::Normalized => v1::Model::Normalized,
            Model::Logistic => v1::Model::Logistic,
        };
        Self {
            model: model.into(),
            elo0: sprt.elo0(),
            elo1: sprt.elo1(),
            alpha: sprt.alpha(),
            beta: sprt.beta(),
            ..Self::default()
        }
    }
}

impl TryFrom<&v1::SprtGoal> for Sprt {
    type Error = InvalidMessage;

    fn try_from(goal: &v1::SprtGoal) -> Result<Self, InvalidMessage> {
        let model = match v1::Model::try_from(goal.model).map_err(invalid)? {
            v1::Model::Unspecified | v1::Model::Normalized => Model::Normalized,
            v1::Model::Logistic => Model::Logistic,
        };
        Sprt::new(model, goal.elo0, goal.elo1, goal.alpha, goal.beta).map_err(invalid)
    }
}

impl v1::RunSpec {
    /// "sprt", "match", "tournament", "tune" or "datagen".
    pub fn kind(&self) -> &'static str {
        match self.goal {
            Some(Goal::Sprt(_)) => "sprt",
            Some(Goal::Match(_)) => "match",
            Some(Goal::Tournament(_)) => "tournament",
            Some(Goal::Tune(_)) => "tune",
            Some(Goal::Datagen(_)) => "datagen",
            None if self.batch.is_some() => "batch",
            None if self.race.is_some() => "race",
            None if self.pool.is_some() => "pool",
            None => "unknown",
        }
    }

    /// The places of each two players that meet.
    pub fn pairings(&self) -> Vec<[u32; 2]> {
        let count = self.players.len() as u32;
        let firsts = match &self.goal {
            Some(Goal::Tournament(goal)) if !goal.gauntlet => count,
            Some(Goal::Tournament(_)) => 1,
            _ => return vec![[0, 1]],
        };
        (0..firsts).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect()
    }

    /// The most pairs that it allows, in all.
    pub fn pair_limit(&self) -> Option<u64> {
        match self.goal.as_ref()? {
            Goal::Sprt(goal) => goal.max_pairs,
            Goal::Match(goal) => goal.pairs,
            Goal::Tournament(goal) => Some(goal.pairs.saturating_mul(self.pairings().len() as u64)),
            Goal::Tune(goal) => Some(goal.segments.iter().fold(0, |sum, &n| n.saturating_add(sum))),
            Goal::Datagen(goal) => Some(goal.games),
        }
    }

    /// Whether dev plays itself, as in a tune or a datagen.
    pub fn is_self_play(&self) -> bool {
        matches!(self.goal, Some(Goal::Tune(_) | Goal::Datagen(_)))
    }

    /// The player that tune `id` has made so far, given its `report`.
    pub fn tuned_player(&self, id: u64, report: &v1::Tune) -> Option<v1::Player> {
        let (mut player, pairs) =
            (self.players.first()?.clone(), report.path_pairs.last().unwrap_or(&0));
        player.set_tuned(self.tune()?, report.values.iter().map(|tuned| tuned.value));
        Some(v1::Player { label: format!("the result of tune {id} after {pairs} pairs"), ..player })
    }

    /// A test of a tune's result against `base`, on the openings after the tune's.
    pub fn verification(
        &self,
        id: u64,
        [tuned, base]: [v1::Player; 2],
        test: v1::SprtGoal,
    ) -> Self {
        let mut spec = Self {
            name: format!("verification of tune {id}"),
            players: vec![tuned, base],
            goal: Some(Goal::Sprt(test)),
            skip_openings: self.skip_openings.saturating_add(self.pair_limit().unwrap_or(0)),
            ..self.clone()
        };
        if spec.skip_openings > MAX_SKIPPED_OPENINGS {
            (spec.skip_openings, spec.seed) = (0, Some(self.seed() ^ 1));
        }
        spec
    }

    /// Its goal, if it is a tune.
    pub fn tune(&self) -> Option<&v1::TuneGoal> {
        match &self.goal {
            Some(Goal::Tune(goal)) => Some(goal),
            _ => None,
        }
    }
}

impl v1::TunedParameter {
    /// The nearest value that the engine can be given.
    pub fn as_played(&self, value: f64) -> f64 {
        // Adding zero turns a negative zero, which would be written "-0", into zero.
        if self.fractional {
            value
        } else {
            value.round().max(self.min.ceil()).min(self.max.floor()) + 0.0
        }
    }
}

impl v1::Forfeits {
    /// Those other than on time.
    pub fn failures(&self) -> u64 {
        self.crash.saturating_add(self.stall).saturating_add(self.illegal_move)
    }
}

impl v1::Tally {
    /// The pairs by score.
    pub fn to_penta(&self) -> Penta {
        penta(&self.penta)
    }
}

impl v1::Checkpoint {
    /// The pairs by score.
    pub fn to_penta(&self) -> Penta {
        penta(&self.penta)
    }
}

fn penta(counts: &[u64]) -> Penta {
    Penta::new(std::array::from_fn(|cell| counts.get(cell).copied().unwrap_or(0)))
}

impl v1::RunState {
    /// Queued or running.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    /// Finished, stopped or failed.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Finished | Self::Stopped | Self::Failed)
    }
}
