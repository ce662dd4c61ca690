//! Which side has which change in each pair. Stored runs depend on this, so it never changes.

use std::ops::Range;
use std::sync::Arc;

use rokade_scheduler::PairOutcome;

use super::Record;
use crate::Change;

/// The player, 0 or 1, that gets a member's change in a pair: a fair coin of its own.
pub fn side(seed: u64, index: u64, member: u32) -> usize {
    let mix = |hash: u64, key: u64| {
        // SplitMix64's finaliser.
        let x = (hash ^ key).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    };
    ([seed, index, member.into()].into_iter().fold(0, mix) >> 63) as usize
}

/// A pair as one of its players sees it, with the game in which that had White first.
pub fn seen_from(side: usize, pair: &PairOutcome) -> PairOutcome {
    let mut pair = *pair;
    if side == 1 {
        pair.games.reverse();
        pair.games.iter_mut().for_each(|game| game.half_points = 2 - game.half_points.min(2));
    }
    pair
}

/// When each member's change plays.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    seed: u64,
    stints: Vec<(Range<u64>, u32, Arc<Change>)>,
}

impl Schedule {
    /// Of a pool with these members, in the order of their numbers.
    pub fn new<'a>(
        seed: u64,
        members: impl Iterator<Item = (&'a Arc<Change>, &'a Record)>,
    ) -> Self {
        let stints = members.zip(0..).flat_map(|((change, record), member)| {
            record.stints.iter().map(move |stint| (stint.pairs(), member, Arc::clone(change)))
        });
        Self { seed, stints: stints.collect() }
    }

    /// The changes of the first player and of the second.
    pub fn changes(&self, index: u64) -> [Vec<Arc<Change>>; 2] {
        self.without(None, index)
    }

    /// The other changes on a member's side, and those on its opponent's.
    pub fn beside(&self, member: u32, index: u64) -> [Vec<Arc<Change>>; 2] {
        let mut sides = self.without(Some(member), index);
        sides.rotate_left(side(self.seed, index, member));
        sides
    }

    fn without(&self, absent: Option<u32>, index: u64) -> [Vec<Arc<Change>>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        for (pairs, member, change) in &self.stints {
            if pairs.contains(&index) && Some(*member) != absent {
                sides[side(self.seed, index, *member)].push(Arc::clone(change));
            }
        }
        sides
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coins_are_fair_and_independent() {
        const PAIRS: u64 = 40_000;
        let sign = |index, member| 1 - 2 * side(1, index, member) as i64;
        // Each sum has a standard deviation of 200.
        let is_level = |term: &dyn Fn(u64) -> i64| (0..PAIRS).map(term).sum::<i64>().abs() < 900;
        for a in 0..16 {
            assert!(is_level(&|at| sign(at, a)) && is_level(&|at| sign(at, a) * sign(at + 1, a)));
            assert!((0..a).all(|b| is_level(&|at| sign(at, a) * sign(at, b))));
        }
    }

    #[test]
    fn the_coins_of_stored_pools_stay_as_they_fell() {
        let coins: String = (0..32).map(|at| side(5, at / 4, at as u32 % 4).to_string()).collect();
        assert_eq!(coins, "11101101001010000101111011110001");
    }
}
