//! What a seed decides: the runs, the workers, and the true result of each pair.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_runs::kinds::{PoolGoal, RaceGoal, SprtGoal};
use rokade_runs::pool::{Member, Pool};
use rokade_runs::{Change, Kind};
use rokade_scheduler::{
    Forfeit, GameOutcome, Goal, PairIndex, PairOutcome, Profile, RunPlan, Tally,
};
use rokade_stats::{Model, Sprt};

use crate::joint::{Joint, Lineup};

const MOST_CHANGES: u64 = 5;

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn draw(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.draw() % bound
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize]
    }
}

/// A run's pairs as honest workers play them.
pub struct Truth {
    /// Half-points in each game, and steps to play the pair, repeating.
    pairs: Vec<([u8; 2], u64)>,
    /// The half-points that each change or variant adds to a pair.
    gains: Vec<i8>,
    /// The bit of a change that crashes in every game, if there is one.
    crashing: u32,
    /// A pool or a race before its first pair.
    pub joint: Option<Joint>,
}

impl Truth {
    pub fn outcome(&self, pair: PairIndex, lineup: Lineup) -> PairOutcome {
        let (points, _) = self.pairs[pair.0 as usize % self.pairs.len()];
        let gain = |bits: u32| -> i8 {
            self.gains.iter().zip(0..).map(|(gain, at)| gain * (bits >> at & 1) as i8).sum()
        };
        let lead = gain(lineup[0]) - gain(lineup[1]);
        let game = |(points, lead): (u8, i8)| match lineup.map(|bits| bits & self.crashing != 0) {
            [false, false] => GameOutcome {
                half_points: points.saturating_add_signed(lead).min(2),
                forfeit: None,
            },
            [_, wins] => {
                GameOutcome { half_points: 2 * u8::from(wins), forfeit: Some(Forfeit::Crash) }
            }
        };
        let games = [(points[0], lead - lead / 2), (points[1], lead / 2)].map(game);
        let digest = pair.0 | u64::from(lineup[0]) << 32 | u64::from(lineup[1]) << 48;
        PairOutcome { games, single: false, mirrored: false, digest }
    }

    pub fn steps(&self, pair: PairIndex) -> u64 {
        self.pairs[pair.0 as usize % self.pairs.len()].1
    }
}

pub const LIE: PairOutcome = PairOutcome {
    games: [GameOutcome { half_points: 2, forfeit: Some(Forfeit::Time) }; 2],
    single: false,
    mirrored: false,
    digest: u64::MAX,
};

/// `results` shifts the results of a timed match, and nothing else.
pub fn run(dice: &mut Dice, results: u8) -> (RunPlan, Truth) {
    let (timed, is_test) = (dice.one_in(3), dice.one_in(2));
    let sprt = Sprt::new(Model::Normalized, -60.0, 60.0, 0.05, 0.05).expect("valid bounds");
    let goal = Goal {
        sprt: is_test.then_some(sprt),
        max_pairs: (!is_test || dice.one_in(2)).then_some(10 + dice.below(70)),
        ..Goal::default()
    };
    let mut plan = RunPlan {
        user: dice.pick(&["ann", "bob"]).to_owned(),
        priority: dice.pick(&[0, 0, 1]),
        goal,
        reproducible: !timed,
        timed,
        threads: if timed { dice.pick(&[1, 1, 2]) } else { 1 },
        memory_mb: dice.pick(&[16, 16, 64]),
        fingerprint: [0; 32],
        extras: Default::default(),
        lag: (!is_test && dice.one_in(2)).then(|| 2 + dice.below(12)),
    };
    let joint = match dice.below(if is_test { 6 } else { 1 }) {
        1 | 2 => Some(pool(dice, sprt, &mut plan)),
        3 => Some(race(dice, sprt, &mut plan)),
        _ => None,
    };
    let gains = (0..MOST_CHANGES).map(|_| dice.pick(&[-4, -1, -1, 0, 1, 1])).collect();
    // On a wall clock, a worker that happens to play many crashes would be taken for faulty.
    let crashes = matches!(joint, Some(Joint::Pool { .. })) && !timed && dice.one_in(3);
    let crashing = u32::from(crashes) << dice.below(3);
    let odds = dice.pick(&[[0, 0, 1, 1, 2], [0, 1, 1, 1, 2], [0, 1, 1, 2, 2]]);
    let pair = |_| {
        let points = [dice.pick(&odds), dice.pick(&odds)];
        // Wins take longer than losses.
        let steps = 1 + dice.below(2) + u64::from(points[0] + points[1]);
        let shift = if timed && !is_test { results } else { 0 };
        (points.map(|p| (p + shift) % 3), steps)
    };
    (plan, Truth { pairs: (0..200).map(pair).collect(), gains, crashing, joint })
}

fn pool(dice: &mut Dice, sprt: Sprt, plan: &mut RunPlan) -> Joint {
    let goal = PoolGoal { at_once: dice.pick(&[2, 3, 4]), lag: Some(4 + dice.below(12)) };
    let rules = Goal { sprt: Some(sprt), max_pairs: Some(30), ..Goal::default() };
    (plan.goal, plan.lag) = (Goal::default(), goal.lag);
    let seed = dice.draw();
    let mut pool = Pool::new(goal, seed, Tally::default(), Vec::new());
    for _ in 0..3 + dice.below(MOST_CHANGES - 2) {
        // Some set the same name.
        let settings = vec![(dice.below(10).to_string(), String::new())];
        let at = pool.join(Member::new(Change::new(String::new(), settings), true));
        pool.set_rules(at, Some(rules));
    }
    pool.arrange(0);
    Joint::Pool { goal, seed, rules, pool }
}

fn race(dice: &mut Dice, sprt: Sprt, plan: &mut RunPlan) -> Joint {
    let test = SprtGoal { sprt, max_pairs: None, promote: false, share: None };
    let variants = 2 + dice.below(MOST_CHANGES - 1) as u32;
    let (goal, seed) =
        (RaceGoal { variants, round_pairs: Some(5 + dice.below(15)), test }, dice.draw());
    (plan.goal, plan.lag) = (Goal { max_pairs: goal.rounds(), ..Goal::default() }, goal.lag());
    Joint::Race { goal, seed, race: goal.after(seed, &[]), standings: Vec::new() }
}

/// The first worker can play every run.
pub fn profile(dice: &mut Dice, first: bool) -> Profile {
    Profile {
        fingerprint: [u8::from(!first && dice.one_in(10)); 32],
        cores: if first { 3 } else { dice.pick(&[1, 2, 4]) },
        memory_mb: if first { 256 } else { dice.pick(&[32, 64, 256]) },
        calibrated: first || !dice.one_in(10),
        only_run: None,
        extras: Default::default(),
    }
}
