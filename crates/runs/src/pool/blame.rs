//! Finds the change that makes an engine crash, stall or play an illegal move.
//!
//! An innocent change is on the side that broke down exactly as often as a fair coin says, whatever
//! the cause. So a likelihood ratio against that coin may be watched after every pair.

use rokade_scheduler::{Forfeit, GameOutcome, PairOutcome};

/// How often a culprit's side is the one that breaks down: alone, or among other causes.
const GUILTY_SHARES: [f64; 3] = [0.97, 0.8, 0.6];
/// The chance that an innocent change is ever blamed is below one in this many.
const ODDS: f64 = 1e6;

/// The breakdowns in a member's shared pairs, since the last culprit was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Breakdowns {
    /// Pairs in which its own side had more of them.
    pub own: u64,
    /// Pairs in which the other side had more.
    pub other: u64,
}

/// A loss on time is not one: it is a result like any other.
fn is_breakdown(game: &GameOutcome) -> bool {
    game.forfeit.is_some_and(|cause| cause != Forfeit::Time)
}

pub(super) fn has_breakdown(pair: &PairOutcome) -> bool {
    pair.games.iter().any(is_breakdown)
}

impl Breakdowns {
    /// Takes in a pair, seen from the member's side.
    pub(super) fn add(&mut self, pair: &PairOutcome) {
        let games = pair.games.iter().filter(|game| is_breakdown(game));
        let balance: i32 = games.map(|game| i32::from(game.half_points) - 1).sum();
        self.own += u64::from(balance < 0);
        self.other += u64::from(balance > 0);
    }

    /// How strongly they point to the member, if that is beyond doubt.
    pub(super) fn guilt(self) -> Option<f64> {
        let ratio = |share: f64| {
            self.own as f64 * libm::log(2.0 * share)
                + self.other as f64 * libm::log(2.0 * (1.0 - share))
        };
        let best = GUILTY_SHARES.map(ratio).into_iter().fold(f64::MIN, f64::max);
        (best >= libm::log(ODDS * GUILTY_SHARES.len() as f64)).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_culprit_is_found_in_23_pairs_and_a_fair_coin_is_not() {
        let is_guilty = |own, other| Breakdowns { own, other }.guilt().is_some();
        assert!(is_guilty(23, 0) && !is_guilty(22, 0));
        assert!(is_guilty(600, 400) && !is_guilty(5200, 4800));
    }
}
