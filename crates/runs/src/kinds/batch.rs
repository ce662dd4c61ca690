//! A list of changes that are tested in the same games, and then the accepted ones together.

use std::collections::HashSet;
use std::convert::Infallible;

use rokade_engine::ParamSet;
use rokade_scheduler::Conclusion;
use rokade_stats::Estimate;

use super::sprt::check_confirmed;
use super::{Ended, Fold, FollowUp, Goal, Kind, PoolGoal, Seating, Share, SprtGoal, Successor};
use crate::{
    Change, Error, Feature, Features, Player, Reason, RequestedPlayer, Result, Spec, Tally, Verdict,
};

/// The most changes in a batch.
pub const MAX_CHANGES: usize = 2000;

/// The default lag is this share of a test's longest mean length, within these limits. A longer
/// one keeps more cores busy, and a change that has its verdict holds its place for as long.
const LAG_SHARE: f64 = 0.1;
const DEFAULT_LAGS: (u64, u64) = (16, 4096);

/// A batch. It is a pool that no other test joins, so its games follow from its spec.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchGoal {
    /// They enter in this order. Lists of runs leave them out.
    pub changes: Vec<Change>,
    /// The test of each change, and then of the accepted ones together, which alone may promote.
    pub test: SprtGoal,
    /// The most changes in one pair.
    pub at_once: u32,
    /// A change leaves so many pairs after its verdict. A request may leave it to the bounds.
    pub lag: Option<u64>,
    /// The accepted changes are tested together.
    pub verify: bool,
}

/// What came of one change.
#[derive(Clone, Debug)]
pub struct Tested {
    /// The change.
    pub change: Change,
    /// Its test's verdict.
    pub verdict: Option<Verdict>,
    /// Its test's counted pairs.
    pub tally: Tally,
}

impl BatchGoal {
    /// The test of one of its changes. `spec` is the batch's, and `pin` looks dev's parameters up.
    pub fn test_of<E>(
        &self,
        change: &Change,
        spec: &Spec,
        pin: impl FnOnce(&RequestedPlayer) -> Result<Player, E>,
    ) -> Result<Spec, E> {
        let base = Player { name: "base".to_owned(), ..spec.players[0].clone() };
        let (name, label) = ("dev".to_owned(), change.label.clone());
        let mut dev = RequestedPlayer { name, label, ..base.to_requested() };
        change.make(&mut dev);
        let share = Some(Share { verify: self.verify, lag: None });
        let goal = Goal::Sprt(SprtGoal { promote: false, share, ..self.test });
        Ok(spec.with(goal, vec![pin(&dev)?, base]))
    }

    fn as_pool(&self) -> PoolGoal {
        PoolGoal { at_once: self.at_once, lag: self.lag }
    }
}

/// The accepted changes that go together, and those that set what a better one sets.
fn choose(tested: &[Tested]) -> [Vec<&Change>; 2] {
    let mut accepted: Vec<_> =
        tested.iter().filter(|it| it.verdict == Some(Verdict::Accepted)).collect();
    let elo = |it: &Tested| Estimate::of(&it.tally.penta).elo.unwrap_or(f64::INFINITY);
    accepted.sort_by(|a, b| elo(b).total_cmp(&elo(a)));
    let mut taken = HashSet::new();
    let (chosen, left_out) = accepted.into_iter().map(|it| &it.change).partition(|change| {
        let is_free = change.names().all(|name| !taken.contains(&name));
        taken.extend(change.names().filter(|_| is_free));
        is_free
    });
    [chosen, left_out]
}

fn labels(changes: &[&Change]) -> String {
    let all = changes.iter().map(|change| &*change.label).collect::<Vec<_>>().join(" + ");
    if all.chars().count() <= 200 {
        all
    } else {
        format!("{} changes: {all:.180}…", changes.len())
    }
}

impl Kind for BatchGoal {
    fn name(&self) -> &'static str {
        "batch"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Share])
    }

    fn check_settings(&self) -> Result {
        if !(1..=MAX_CHANGES).contains(&self.changes.len()) {
            return Err(Error::Invalid(format!("a batch has 1 to {MAX_CHANGES} changes")));
        }
        self.test.check_unshared()?;
        check_confirmed(self.test.promote, self.verify).and(self.as_pool().check_settings())
    }

    fn prepare(&mut self, players: &mut [RequestedPlayer], dev: Option<&ParamSet>) -> Result {
        self.check_settings()?;
        let params = |_| Ok::<_, Infallible>(dev.cloned().unwrap_or_default());
        let Ok(base) = players[0].clone().try_map(params);
        let changes = std::mem::take(&mut self.changes);
        self.changes = Change::all_on(changes, &base, |at| format!("change {}", at + 1))?;
        let lag = (LAG_SHARE * self.test.longest_mean()) as u64;
        self.lag.get_or_insert(lag.clamp(DEFAULT_LAGS.0, DEFAULT_LAGS.1));
        Ok(())
    }

    fn promoting_test(&self) -> Option<&SprtGoal> {
        self.test.promoting_test()
    }

    fn seating(&self) -> Seating {
        Seating::Shared
    }

    fn pool(&self) -> Option<PoolGoal> {
        Some(self.as_pool())
    }

    fn batch(&self) -> Option<&BatchGoal> {
        Some(self)
    }

    fn lag(&self) -> Option<u64> {
        self.as_pool().lag()
    }

    fn fold(&self, _seed: u64) -> Result<Fold> {
        Ok(Fold::Pool)
    }

    fn rounds(&self) -> Option<u64> {
        None
    }

    /// It ends when its last test does.
    fn outcome(&self, _: Conclusion, _: bool) -> (Reason, Option<Verdict>) {
        (Reason::BoundCrossed, None)
    }

    fn verdict_if_cut_short(&self) -> Option<Verdict> {
        Some(Verdict::Inconclusive)
    }

    fn follow_up(&self, ended: &Ended<'_>) -> FollowUp {
        let [chosen, left_out] = choose(ended.tested);
        let verdict = |verdict| FollowUp { verdict: Some(verdict), ..FollowUp::default() };
        if ended.tested.iter().all(|it| it.verdict == Some(Verdict::Rejected)) {
            return verdict(Verdict::Rejected);
        } else if chosen.is_empty() {
            return verdict(Verdict::Inconclusive);
        } else if !self.verify {
            return verdict(Verdict::Accepted);
        }
        let base = ended.spec.players[0].to_requested();
        let mut dev = RequestedPlayer { label: labels(&chosen), ..base.clone() };
        chosen.iter().for_each(|change| change.make(&mut dev));
        let name = format!("confirmation of batch {}", ended.id);
        let request = ended.spec.later_test(name, [dev, base], self.test, ended.pairs);
        let notice = (!left_out.is_empty()).then(|| {
            let labels = labels(&left_out);
            format!("the confirmation leaves out {labels}, as a better change sets the same value")
        });
        let successor = Some(Successor { request, purpose: "confirmed" });
        FollowUp { successor, notice, ..verdict(Verdict::Inconclusive) }
    }

    fn is_extensible(&self) -> bool {
        false
    }

    fn extend(&mut self, _rounds: u64) {}

    fn rerun(&mut self, promote: bool) -> Result {
        self.test.rerun(promote)
    }

    fn test_mut(&mut self) -> Option<&mut SprtGoal> {
        Some(&mut self.test)
    }

    fn abridge(&mut self) {
        self.changes.clear();
    }
}

#[cfg(test)]
mod tests {
    use rokade_stats::Penta;

    use super::*;

    #[test]
    fn of_accepted_changes_that_set_the_same_name_the_best_is_confirmed() {
        let tested = |label: &str, verdict, wins| Tested {
            change: Change::new(label.into(), vec![(label[..1].into(), "1".into())]),
            verdict: Some(verdict),
            tally: Tally { penta: Penta::new([5, 20, 40, wins, 5]), ..Tally::default() },
        };
        let all = [
            tested("a1", Verdict::Accepted, 30),
            tested("A2", Verdict::Accepted, 40),
            tested("b1", Verdict::Rejected, 50),
            tested("b2", Verdict::Accepted, 25),
        ];
        assert_eq!(choose(&all).map(|changes| labels(&changes)), ["A2 + b2", "a1"]);
    }
}
