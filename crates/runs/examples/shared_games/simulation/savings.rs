//! What batches and races cost, beside a separate test of each change.

use rokade_runs::kinds::RaceGoal;
use rokade_runs::{Kind, Tally};
use rokade_stats::{Estimate, Sprt};

use super::games::{Dice, lead_of_nelo};
use super::table::{Table, base, default_batch, test};

/// Pairs, summed over all batches.
#[derive(Debug, Default)]
pub struct Batches {
    pub separate: u64,
    pub shared: u64,
    pub confirming: u64,
}

pub fn batches(sprt: Sprt, changes: usize, count: u32, seed: u64) -> Batches {
    let (dice, goal, mut pairs) = (&mut Dice::new(seed), default_batch(sprt), Batches::default());
    for _ in 0..count {
        let leads: Vec<_> = (0..changes).map(|_| dice.usual_lead(&sprt)).collect();
        pairs.separate += leads.iter().map(|&it| Table::alone(sprt, it, dice).pairs()).sum::<u64>();
        let table = Table::new(goal, sprt, &leads, dice).finish(dice);
        pairs.shared += table.pairs();
        let accepted = (0..changes).filter(|&at| table.accepts(at)).map(|at| leads[at]);
        if let Some(together) = accepted.reduce(|a, b| a + b) {
            pairs.confirming += Table::alone(sprt, together, dice).pairs();
        }
    }
    pairs
}

/// What one way of choosing among variants came to, summed over all ideas.
#[derive(Debug, Default)]
pub struct Choices {
    pub pairs: u64,
    /// The true nElo of the variants that were kept.
    pub gain: f64,
    /// Those of them that are worse than base.
    pub worse: u32,
}

impl Choices {
    fn keep(&mut self, nelo: f64) {
        self.gain += nelo;
        self.worse += u32::from(nelo < 0.0);
    }
}

/// Races, and then separate tests of which the accepted one that looks best is kept. At bounds 0,5
/// an idea is worth N(0, 3²) nElo, and each variant a further N(0, 3²).
pub fn races(sprt: Sprt, variants: usize, count: u32, seed: u64) -> [Choices; 2] {
    let (dice, spread) = (&mut Dice::new(seed), 0.6 * sprt.elo1());
    let mut goal = RaceGoal { variants: 0, round_pairs: None, test: test(sprt) };
    goal.prepare(&mut vec![base(); variants + 1], None).expect("the race is valid");
    let [mut raced, mut separate] = <[Choices; 2]>::default();
    for _ in 0..count {
        let idea = dice.normal(0.0, spread);
        let nelos: Vec<_> = (0..variants).map(|_| dice.normal(idea, spread)).collect();
        let leads: Vec<_> = nelos.iter().copied().map(lead_of_nelo).collect();

        let (winner, pairs) = race(&goal, &leads, dice);
        let last = Table::alone(sprt, leads[winner], dice);
        raced.pairs += pairs + last.pairs();
        if last.accepts(0) {
            raced.keep(nelos[winner]);
        }

        let tests: Vec<_> = leads.iter().map(|&lead| Table::alone(sprt, lead, dice)).collect();
        separate.pairs += tests.iter().map(Table::pairs).sum::<u64>();
        let elo = |at: usize| Estimate::of(&tests[at].pool.members()[0].tally.penta).elo;
        let accepted = (0..variants).filter(|&at| tests[at].accepts(0));
        let seen = accepted.map(|at| (elo(at).unwrap_or(f64::INFINITY), nelos[at]));
        if let Some((_, nelo)) = seen.max_by(|a, b| a.0.total_cmp(&b.0)) {
            separate.keep(nelo);
        }
    }
    [raced, separate]
}

/// The winner, and the pairs that it took to find it.
fn race(goal: &RaceGoal, leads: &[f64], dice: &mut Dice) -> (usize, u64) {
    let (mut race, mut pairs) = (goal.after(dice.below(u64::MAX), &[]), 0);
    while let Some(players @ [first, second]) = race.players(pairs) {
        let mut tally = Tally::default();
        tally.add(&dice.pair(leads[first as usize] - leads[second as usize]));
        race.add(players, &tally);
        pairs += 1;
    }
    (race.winner().expect("the race is over"), pairs)
}
