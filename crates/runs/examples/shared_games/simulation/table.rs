//! A real [`Pool`], with the truth about its members.

use rokade_arena::Limit;
use rokade_engine::params;
use rokade_runs::kinds::{BatchGoal, DEFAULT_AT_ONCE, PoolGoal, SprtGoal};
use rokade_runs::pool::{End, Member, Pool, Step};
use rokade_runs::{Change, Engine, Kind, Parameters, Player, RequestedPlayer, Tally};
use rokade_scheduler::{Conclusion, Goal as StopRules};
use rokade_stats::Sprt;

use super::games::Dice;

pub struct Table {
    pub pool: Pool,
    pub goal: PoolGoal,
    pub rules: StopRules,
    /// What each member's change is worth alone.
    pub leads: Vec<f64>,
    /// What a player gains beyond that from having both of the first two changes.
    pub synergy: f64,
    /// No pair from this one on has been handed out.
    pub issued: u64,
    seed: u64,
}

pub fn base() -> RequestedPlayer {
    let engine = Engine::Embedded(Parameters::set("default"));
    Player::new("base".into(), "base".into(), engine, Limit::Nodes(5000))
}

pub fn test(sprt: Sprt) -> SprtGoal {
    SprtGoal { sprt, max_pairs: None, promote: false, share: None }
}

/// The pool of a batch that leaves all to the defaults.
pub fn default_batch(sprt: Sprt) -> PoolGoal {
    let info = &params::all()[0];
    let settings = vec![(info.name.to_owned(), info.max.to_string())];
    let changes = vec![Change::new(String::new(), settings)];
    let mut batch =
        BatchGoal { changes, test: test(sprt), at_once: DEFAULT_AT_ONCE, lag: None, verify: true };
    batch.prepare(&mut [base()], None).expect("the batch is valid");
    batch.pool().expect("a batch is a pool")
}

impl Table {
    /// The changes with these `leads` join in order.
    pub fn new(goal: PoolGoal, sprt: Sprt, leads: &[f64], dice: &mut Dice) -> Self {
        let seed = dice.below(u64::MAX);
        let pool = Pool::new(goal, seed, Tally::default(), Vec::new());
        let rules = StopRules { sprt: Some(sprt), ..StopRules::default() };
        let mut table =
            Self { pool, goal, rules, leads: Vec::new(), synergy: 0.0, issued: 0, seed };
        leads.iter().for_each(|&lead| table.join(lead));
        table.pool.arrange(0);
        table
    }

    /// The ordinary test of one change, played to its end.
    pub fn alone(sprt: Sprt, lead: f64, dice: &mut Dice) -> Self {
        Self::new(PoolGoal::open(None), sprt, &[lead], dice).finish(dice)
    }

    pub fn join(&mut self, lead: f64) {
        let settings = vec![(self.leads.len().to_string(), String::new())];
        let at = self.pool.join(Member::new(Change::new(String::new(), settings), true));
        self.pool.set_rules(at, Some(self.rules));
        self.leads.push(lead);
    }

    /// The first player's, in a pair that is not counted yet.
    pub fn lead(&self, index: u64) -> f64 {
        let sign = |at: usize| match self.pool.members().get(at) {
            Some(it) if it.plays(index) => [1.0, -1.0][it.record.side(self.seed, at as u32, index)],
            _ => 0.0,
        };
        let together = if sign(0) == sign(1) { sign(0) * self.synergy } else { 0.0 };
        together + self.pool.present().map(|at| sign(at) * self.leads[at]).sum::<f64>()
    }

    /// Plays at most so many `pairs`, while those `in_flight` after each are handed out.
    pub fn play(&mut self, pairs: u64, in_flight: u64, dice: &mut Dice) {
        for _ in 0..pairs {
            if !self.pool.needs_pairs() {
                return;
            }
            let index = self.pairs();
            self.issued = index + 1 + in_flight;
            if self.pool.count(&dice.pair(self.lead(index)), self.issued) == Step::Cut {
                self.issued = index + 1;
            }
        }
    }

    pub fn finish(mut self, dice: &mut Dice) -> Self {
        self.play(u64::MAX, 0, dice);
        self
    }

    pub fn pairs(&self) -> u64 {
        self.pool.total().pairs()
    }

    pub fn accepts(&self, at: usize) -> bool {
        match self.pool.members()[at].record.decision.map(|decision| decision.end) {
            Some(End::Concluded(Conclusion::Accepted)) => true,
            Some(End::Concluded(Conclusion::Rejected)) => false,
            end => panic!("member {at} has no verdict: {end:?}"),
        }
    }
}
