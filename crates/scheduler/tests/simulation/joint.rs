//! What the host keeps of pools and races, in which counted pairs decide who plays later ones.

use std::collections::BTreeMap;

use rokade_runs::Standing;
use rokade_runs::kinds::{PoolGoal, Race, RaceGoal};
use rokade_runs::pool::{Coin, End, Pool, Step};
use rokade_scheduler::{Goal, PairIndex, PairOutcome, Tally};

/// The changes or the variant that each player has, with a bit for each.
pub type Lineup = [u32; 2];

#[derive(Clone)]
pub enum Joint {
    Pool { goal: PoolGoal, seed: u64, rules: Goal, pool: Pool },
    Race { goal: RaceGoal, seed: u64, race: Race, standings: Vec<Standing> },
}

impl Joint {
    pub fn counted(&self) -> u64 {
        match self {
            Self::Pool { pool, .. } => pool.total().pairs(),
            Self::Race { standings, .. } => standings.len() as u64,
        }
    }

    /// No pair from this one on may go out.
    pub fn barrier(&self) -> PairIndex {
        PairIndex(match self {
            Self::Pool { pool, .. } if pool.needs_pairs() => u64::MAX,
            Self::Pool { .. } => 0,
            Self::Race { race, .. } => race.horizon(),
        })
    }

    pub fn lineup(&self, PairIndex(index): PairIndex) -> Lineup {
        match self {
            Self::Pool { seed, pool, .. } => {
                let mut lineup = [0; 2];
                for (at, _) in (0..).zip(pool.members()).filter(|(_, it)| it.plays(index)) {
                    lineup[Coin::Own(at).side(*seed, index)] |= 1 << at;
                }
                lineup
            }
            Self::Race { race, .. } => {
                race.players(index).expect("a pair before the horizon").map(|at| 1 << at)
            }
        }
    }

    /// Counts the next pair, which `pairs` gives as it does the earlier ones.
    pub fn count(&mut self, pairs: impl Fn(u64) -> (PairOutcome, bool)) -> Step {
        let index = self.counted();
        match self {
            Self::Pool { pool, .. } => {
                // With a lag, it does not matter which pairs are handed out.
                let step = pool.count(&pairs(index).0, 0);
                let blamed = (0..pool.members().len()).find(|&at| {
                    let decision = pool.members()[at].record.decision;
                    decision.is_some_and(|it| matches!(it.end, End::Blamed(_)) && it.after > index)
                });
                recount(pool, blamed.into_iter().collect(), pairs);
                step
            }
            Self::Race { race, standings, .. } => {
                let (players, mut tally) =
                    (race.players(index).expect("players"), Tally::default());
                tally.add(&pairs(index).0);
                race.add(players, &tally);
                standings.push(Standing { players, tally });
                Step::Next
            }
        }
    }

    /// The pairs before this one are never taken back.
    pub fn settled(&self) -> u64 {
        if let Self::Pool { pool, .. } = self { pool.settled() } else { 0 }
    }

    /// Goes back to this `total`. `pairs` gives each pair's outcome, and whether it is discredited.
    pub fn rewind(&mut self, total: Tally, pairs: impl Fn(u64) -> (PairOutcome, bool)) {
        match self {
            Self::Pool { pool, .. } => {
                pool.rewind(total);
                let active =
                    (0..pool.members().len()).filter(|&at| pool.members()[at].rules.is_some());
                let active = active.collect();
                recount(pool, active, pairs);
                pool.arrange(total.pairs());
            }
            Self::Race { standings, .. } => standings.truncate(total.pairs() as usize),
        }
        self.reload();
    }

    /// Forgets all that is not stored.
    pub fn reload(&mut self) {
        match self {
            Self::Pool { goal, seed, rules, pool } => {
                *pool = Pool::new(*goal, *seed, *pool.total(), pool.members().to_vec());
                for at in 0..pool.members().len() {
                    pool.set_rules(at, pool.members()[at].rules.map(|_| *rules));
                }
                pool.arrange(pool.total().pairs() + goal.lag.unwrap_or(0));
            }
            Self::Race { goal, seed, race, standings } => *race = goal.after(*seed, standings),
        }
    }

    /// All that a fault must not change.
    pub fn result(&self) -> String {
        match self {
            Self::Pool { pool, .. } => {
                let members = pool.members().iter().map(|member| {
                    let record = &member.record;
                    (record.decision, &record.stints, &record.counted, record.others, member.tally)
                });
                format!("{:?}", (0..).zip(members).collect::<BTreeMap<u32, _>>())
            }
            Self::Race { race, standings, .. } => {
                format!("{:?} {:?} {standings:?}", race.winner(), race.left_in())
            }
        }
    }
}

fn recount(pool: &mut Pool, members: Vec<usize>, pairs: impl Fn(u64) -> (PairOutcome, bool)) {
    let mut recount = pool.recount(members);
    for index in recount.pairs() {
        let (outcome, is_discredited) = pairs(index);
        recount.add(index, &outcome, |_| is_discredited);
    }
    recount.finish();
}
