//! What a seed decides: the runs, the workers, and the true result of each pair.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_scheduler::{Forfeit, GameOutcome, Goal, PairIndex, PairOutcome, Profile, RunPlan};
use rokade_stats::{Model, Sprt};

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
}

impl Truth {
    pub fn outcome(&self, pair: PairIndex) -> PairOutcome {
        let (points, _) = self.pairs[pair.0 as usize % self.pairs.len()];
        let games = points.map(|half_points| GameOutcome { half_points, forfeit: None });
        PairOutcome { games, single: false, mirrored: false, digest: pair.0 }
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
    let plan = RunPlan {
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
    let odds = dice.pick(&[[0, 0, 1, 1, 2], [0, 1, 1, 1, 2], [0, 1, 1, 2, 2]]);
    let pair = |_| {
        let points = [dice.pick(&odds), dice.pick(&odds)];
        // Wins take longer than losses.
        let steps = 1 + dice.below(2) + u64::from(points[0] + points[1]);
        let shift = if timed && !is_test { results } else { 0 };
        (points.map(|p| (p + shift) % 3), steps)
    };
    (plan, Truth { pairs: (0..200).map(pair).collect() })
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
