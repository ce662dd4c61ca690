//! Which side has which change in each pair. Stored runs depend on this, so it never changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rokade_scheduler::PairOutcome;

use super::{Record, Stint};
use crate::Change;

/// What decides on which side a member's change plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coin {
    /// A fair coin of the member with this number.
    Own(u32),
    /// A column of Sylvester's Hadamard matrix, of which each pair draws a row and a sign. That is as
    /// fair, and any two columns are independent, but the first `2^k` need only `2^(k+1)` builds.
    Column(u32),
}

impl Coin {
    /// The player, 0 or 1, that gets the change in a pair.
    pub fn side(self, seed: u64, index: u64) -> usize {
        let mix = |hash: u64, key: u64| {
            // SplitMix64's finaliser.
            let x = (hash ^ key).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ (x >> 31)
        };
        let draw = |key: u64| [seed, index, key].into_iter().fold(0, mix);
        match self {
            Self::Own(member) => (draw(member.into()) >> 63) as usize,
            Self::Column(column) => {
                let sign_and_row = draw(u64::MAX) & (1 << 63 | u64::from(column));
                sign_and_row.count_ones() as usize % 2
            }
        }
    }
}

impl Stint {
    fn coin(&self, member: u32) -> Coin {
        self.column.map_or(Coin::Own(member), Coin::Column)
    }
}

impl Record {
    /// The player that has the change of the member with this number, in a pair in which it plays.
    pub fn side(&self, seed: u64, member: u32, index: u64) -> usize {
        let stint = self.stints.iter().rfind(|stint| stint.pairs().contains(&index));
        stint.map_or(Coin::Own(member), |stint| stint.coin(member)).side(seed, index)
    }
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
    turns: Vec<Turn>,
}

#[derive(Clone, Debug)]
struct Turn {
    pairs: Range<u64>,
    member: u32,
    coin: Coin,
    change: Arc<Change>,
}

impl Schedule {
    /// Of a pool with these members, in the order of their numbers.
    pub fn new<'a>(
        seed: u64,
        members: impl Iterator<Item = (&'a Arc<Change>, &'a Record)>,
    ) -> Self {
        let turns = members.zip(0..).flat_map(|((change, record), member)| {
            record.stints.iter().map(move |stint| Turn {
                pairs: stint.pairs(),
                member,
                coin: stint.coin(member),
                change: Arc::clone(change),
            })
        });
        Self { seed, turns: turns.collect() }
    }

    /// The changes of the first player and of the second.
    pub fn changes(&self, index: u64) -> [Vec<Arc<Change>>; 2] {
        self.without(None, index)
    }

    /// The other changes on a member's side, and those on its opponent's.
    pub fn beside(&self, member: u32, index: u64) -> [Vec<Arc<Change>>; 2] {
        let mut sides = self.without(Some(member), index);
        let own = self.playing(index).find(|(turn, _)| turn.member == member);
        sides.rotate_left(own.map_or(0, |(_, side)| side));
        sides
    }

    /// The part that concerns the builds of the pairs from `first` on, if they have any patch.
    pub fn of_builds(mut self, first: u64) -> Option<Self> {
        self.turns.retain(|turn| turn.change.patch.is_some() && turn.pairs.end > first);
        (!self.turns.is_empty()).then_some(self)
    }

    /// A number that is the same for two pairs if they have the same two sets of changes.
    pub fn row(&self, index: u64) -> u64 {
        let (mut hasher, mut first) = (DefaultHasher::new(), None);
        for (turn, side) in self.playing(index) {
            (turn.member, side == *first.get_or_insert(side)).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn without(&self, absent: Option<u32>, index: u64) -> [Vec<Arc<Change>>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        for (turn, side) in self.playing(index).filter(|(turn, _)| Some(turn.member) != absent) {
            sides[side].push(Arc::clone(&turn.change));
        }
        sides
    }

    fn playing(&self, index: u64) -> impl Iterator<Item = (&Turn, usize)> {
        let turns = self.turns.iter().filter(move |turn| turn.pairs.contains(&index));
        turns.map(move |turn| (turn, turn.coin.side(self.seed, index)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coins_are_fair_and_independent() {
        const PAIRS: u64 = 40_000;
        let sign = |index, member| 1 - 2 * Coin::Own(member).side(1, index) as i64;
        // Each sum has a standard deviation of 200.
        let is_level = |term: &dyn Fn(u64) -> i64| (0..PAIRS).map(term).sum::<i64>().abs() < 900;
        for a in 0..16 {
            assert!(is_level(&|at| sign(at, a)) && is_level(&|at| sign(at, a) * sign(at + 1, a)));
            assert!((0..a).all(|b| is_level(&|at| sign(at, a) * sign(at, b))));
        }
    }

    #[test]
    fn the_coins_of_stored_pools_stay_as_they_fell() {
        let coins: String =
            (0..32).map(|at| Coin::Own(at as u32 % 4).side(5, at / 4).to_string()).collect();
        assert_eq!(coins, "11101101001010000101111011110001");
    }
}
