//! When a run ends.

use rokade_stats::{Decision, Estimate, Sprt};

use crate::Tally;

/// A run ends if this many pairs, from its first, each had the same game twice.
pub const SAME_PLAY_PAIRS: u64 = 250;

/// No verdict rests on fewer pairs than this whose two games differ, if the mirrored ones outnumber
/// them by more than `MIRRORED_RATIO` to one.
const MIN_DIFFERING_PAIRS: u64 = 20;
const MIRRORED_RATIO: u64 = 9;

/// An error bar from fewer pairs than this is too often narrow by luck to end a match.
const MARGIN_MIN_PAIRS: u64 = 100;

/// The rules that can end a run. The first that applies does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Goal {
    /// End when the LLR crosses a bound.
    pub sprt: Option<Sprt>,
    /// End when half the 95% interval is at most this many Elo.
    pub margin: Option<f64>,
    /// End after this many pairs.
    pub max_pairs: Option<u64>,
    /// The user extended the run, so play that proves nothing does not end it early.
    pub extended: bool,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// The LLR crossed its upper bound.
    Accepted,
    /// The LLR crossed its lower bound.
    Rejected,
    /// The error bar is as narrow as was asked.
    MarginReached,
    /// All the pairs that were allowed are played.
    PairLimit,
    /// All pairs, or all but a few, had the same game twice.
    NoDifference,
    /// The LLR crossed its upper bound, but the second player forfeited most of its games.
    Forfeits,
}

impl Goal {
    /// Whether a run ends at these totals. It is asked after each pair, in index order.
    pub fn conclusion(&self, tally: &Tally) -> Option<Conclusion> {
        let pairs = tally.pairs();
        let at_limit = self.max_pairs.is_some_and(|max| pairs >= max);
        let statistical = self.statistical_conclusion(tally);
        let differing = pairs.saturating_sub(tally.mirrored);
        if differing < MIN_DIFFERING_PAIRS && tally.mirrored > MIRRORED_RATIO * differing {
            // Mirrored pairs are level by construction: they move the LLR, yet prove nothing.
            let enough = statistical.is_some() || (differing == 0 && pairs >= SAME_PLAY_PAIRS);
            return (at_limit || (enough && !self.extended)).then_some(Conclusion::NoDifference);
        }
        // A base that does not work says nothing about dev.
        let is_broken = tally.forfeits[1].iter().sum::<u64>() > pairs;
        if statistical == Some(Conclusion::Accepted) && is_broken {
            return (at_limit || !self.extended).then_some(Conclusion::Forfeits);
        }
        statistical.or(at_limit.then_some(Conclusion::PairLimit))
    }

    fn statistical_conclusion(&self, tally: &Tally) -> Option<Conclusion> {
        match self.sprt.and_then(|sprt| sprt.decide(&tally.penta)) {
            Some(Decision::Accept) => Some(Conclusion::Accepted),
            Some(Decision::Reject) => Some(Conclusion::Rejected),
            None => {
                let wanted = self.margin.filter(|_| tally.pairs() >= MARGIN_MIN_PAIRS)?;
                let margin = Estimate::of(&tally.penta).elo_margin?;
                (margin <= wanted).then_some(Conclusion::MarginReached)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rokade_stats::{Model, Penta};

    use super::*;

    #[test]
    fn a_bound_crossed_on_mirrored_pairs_and_a_few_others_is_no_verdict() {
        let sprt = Sprt::new(Model::Normalized, 0.0, 30.0, 0.05, 0.05).ok();
        let level =
            |mirrored| Tally { penta: Penta::new([0, 0, 240, 0, 0]), mirrored, ..Tally::default() };
        let goal = Goal { sprt, ..Goal::default() };
        assert_eq!(goal.conclusion(&level(239)), Some(Conclusion::NoDifference));
        assert_eq!(goal.conclusion(&level(221)), Some(Conclusion::NoDifference));
        assert_eq!(goal.conclusion(&level(220)), Some(Conclusion::Rejected));
        assert_eq!(Goal { extended: true, ..goal }.conclusion(&level(239)), None);
    }

    #[test]
    fn dev_is_not_accepted_for_beating_a_base_that_forfeits_most_games() {
        let goal = Goal {
            sprt: Sprt::new(Model::Normalized, 0.0, 30.0, 0.05, 0.05).ok(),
            ..Goal::default()
        };
        let won = |crashes| Tally {
            penta: Penta::new([0, 0, 10, 10, 80]),
            forfeits: [[0; 4], [0, crashes, 0, 0]],
            ..Tally::default()
        };
        assert_eq!(goal.conclusion(&won(100)), Some(Conclusion::Accepted));
        assert_eq!(goal.conclusion(&won(101)), Some(Conclusion::Forfeits));
        assert_eq!(Goal { extended: true, ..goal }.conclusion(&won(101)), None);
    }
}
