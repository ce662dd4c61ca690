//! SPSA. In each pair, dev has the current values plus a random step, and base has them minus it.

mod parameter;
mod tuner;

use rokade_engine::ParamSet;
use rokade_scheduler::Conclusion;
use rokade_stats::spsa::Plan;

pub use self::parameter::TunedParameter;
pub use self::tuner::Tuner;
use super::{Ended, Fold, FollowUp, Kind, Save, Seating, SprtGoal, Successor};
use crate::{
    Error, Feature, Features, Player, Reason, Request, RequestedPlayer, Result, RunId, Spec,
    TuneReport, Verdict,
};

/// The most openings that a run may skip. Those past its book's end have to be made all the same.
pub const MAX_SKIPPED_OPENINGS: u64 = 5_000_000;

/// A tune.
#[derive(Clone, Debug, PartialEq)]
pub struct TuneGoal {
    /// Parameters of the embedded engine, or options of an external one. Lists of runs leave them out.
    pub parameters: Vec<TunedParameter>,
    /// The pairs of each segment. A tune starts with one, and each extension adds another.
    pub segments: Vec<u64>,
    /// The most pairs in flight: pair `k` is played with the updates of the pairs up to `k - lag`.
    pub lag: u64,
    /// A segment ends at the mean of its second half, not at its last values.
    pub average: bool,
    /// Where the result is saved.
    pub save: Option<Save>,
    /// The test of the result: against the start, or against the last result that was accepted.
    pub verify: Option<SprtGoal>,
}

impl TuneGoal {
    /// The player that tune `id` has made so far.
    pub fn result(&self, id: RunId, spec: &Spec, report: &TuneReport) -> RequestedPlayer {
        let (mut player, pairs) =
            (spec.players[0].to_requested(), report.path_pairs.last().unwrap_or(&0));
        let values = self.parameters.iter().zip(&report.values);
        player.set(values.map(|(it, tuned)| (&*it.name, it.as_played(tuned.value))));
        Player { label: format!("the result of tune {id} after {pairs} pairs"), ..player }
    }

    /// A test of the `result` of tune `id` against `base`, on the openings after the tune's.
    pub fn verification(
        &self,
        id: RunId,
        spec: &Spec,
        [result, base]: [RequestedPlayer; 2],
        test: SprtGoal,
    ) -> Request {
        spec.later_test(format!("verification of tune {id}"), [result, base], test, self.pairs())
    }

    fn pairs(&self) -> u64 {
        self.segments.iter().fold(0, |sum, &pairs| pairs.saturating_add(sum))
    }

    fn plan(&self, seed: u64) -> Plan {
        let parameters = self.parameters.iter().map(TunedParameter::to_spsa).collect();
        let Self { lag, average, .. } = *self;
        Plan { parameters, segments: self.segments.clone(), lag, average, seed }
    }
}

impl Kind for TuneGoal {
    fn name(&self) -> &'static str {
        "tune"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Tune])
    }

    fn check_settings(&self) -> Result {
        self.verify.iter().try_for_each(SprtGoal::check_unshared)?;
        self.plan(0).validate().map_err(Error::invalid)
    }

    /// Gives each parameter its start, and starts the players there.
    fn prepare(&mut self, players: &mut [RequestedPlayer], dev: Option<&ParamSet>) -> Result {
        self.parameters.iter_mut().try_for_each(|parameter| parameter.prepare(dev))?;
        if dev.is_none() && self.save.is_some() {
            return Err(Error::invalid("--save is for parameters of the embedded engine"));
        }
        self.check_settings()?;
        let starts =
            || self.parameters.iter().map(|it| (&*it.name, it.as_played(it.to_spsa().start)));
        for player in players {
            let before = player.clone();
            player.set(starts());
            let is_changed = match dev {
                Some(dev) => starts().any(|(name, start)| dev.get(name) != Some(start as i32)),
                None => *player != before,
            };
            // Its label must not pass the start off as the player that the user named.
            if is_changed {
                player.label = format!("{:.170}, at the tune's start", player.label);
            }
        }
        Ok(())
    }

    fn promoting_test(&self) -> Option<&SprtGoal> {
        self.verify.as_ref()?.promoting_test()
    }

    fn save(&self) -> Option<&Save> {
        self.save.as_ref()
    }

    fn seating(&self) -> Seating {
        Seating::SelfPlay
    }

    fn lag(&self) -> Option<u64> {
        Some(self.lag)
    }

    fn fold(&self, seed: u64) -> Result<Fold> {
        Ok(Fold::Tune(Box::new(Tuner::new(self.plan(seed))?)))
    }

    fn tune(&self) -> Option<&TuneGoal> {
        Some(self)
    }

    fn rounds(&self) -> Option<u64> {
        Some(self.pairs())
    }

    fn outcome(&self, _: Conclusion, _: bool) -> (Reason, Option<Verdict>) {
        (Reason::PairLimit, None)
    }

    fn follow_up(&self, ended: &Ended<'_>) -> FollowUp {
        let result = ended.tune.map(|report| self.result(ended.id, ended.spec, report));
        let successor = result.clone().zip(self.verify).map(|(result, test)| {
            // An extension has to beat what the tune had shown already.
            let base = ended.best_so_far.unwrap_or(&ended.spec.players[1]).to_requested();
            let request = self.verification(ended.id, ended.spec, [result, base], test);
            Successor { request, purpose: "verified" }
        });
        FollowUp { result, successor, ..FollowUp::default() }
    }

    /// A segment's schedule depends on its length, so only a new segment can be added.
    fn extends_only_when_finished(&self) -> bool {
        true
    }

    fn extend(&mut self, rounds: u64) {
        self.segments.push(rounds.saturating_sub(self.pairs()));
    }

    fn rerun(&mut self, promote: bool) -> Result {
        // The first tune's result keeps its name.
        self.save = None;
        match &mut self.verify {
            Some(test) => test.rerun(promote),
            None if promote => Err(Error::invalid("--promote needs a tune that is verified")),
            None => Ok(()),
        }
    }

    fn test_mut(&mut self) -> Option<&mut SprtGoal> {
        self.verify.as_mut()
    }

    fn abridge(&mut self) {
        self.parameters.clear();
    }
}
