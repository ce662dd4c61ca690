//! How often a member errs when its change, alone on base, is worth exactly one of its bounds.

use rokade_runs::kinds::PoolGoal;
use rokade_stats::Sprt;

use super::fleet::Fleet;
use super::games::{Dice, lead_of_elo, lead_of_nelo};
use super::table::{Table, default_batch};

/// Of each eight members, the bound at which each is. The others are worth what changes usually are.
const BOUNDS: [Option<usize>; 8] =
    [Some(0), Some(1), Some(0), Some(1), Some(0), Some(1), None, None];

#[derive(Clone, Copy, Debug)]
pub enum Company {
    Alone,
    /// A batch of 16.
    Others,
    /// 64 tests come to an open pool at random times, and are paused, resumed and stopped.
    Changing,
    /// A batch of 64, on a wall clock and a bad network.
    Unreliable,
    /// A batch of 16, the last of which loses 400 Elo.
    Lopsided,
}

impl Company {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Alone, "Alone"),
        (Self::Others, "Among 15 others"),
        (Self::Changing, "With members joining and leaving"),
        (Self::Unreliable, "With late and lost results"),
        (Self::Lopsided, "Beside a member of −400 Elo"),
    ];

    /// The shares of false acceptances and of false rejections, in at least so many `tests` of each.
    pub fn error_rates(self, sprt: Sprt, tests: u32, seed: u64) -> [f64; 2] {
        let (dice, batch) = (&mut Dice::new(seed), default_batch(sprt));
        let at_bound = [sprt.elo0(), sprt.elo1()].map(lead_of_nelo);
        let (mut tested, mut errors) = ([0; 2], [0; 2]);
        while tested.iter().any(|&count| count < tests) {
            let members = if matches!(self, Self::Changing | Self::Unreliable) { 64 } else { 16 };
            let bounds = BOUNDS.into_iter().cycle().take(members);
            let lead = |bound: Option<usize>| bound.map_or(dice.usual_lead(&sprt), |b| at_bound[b]);
            let mut leads: Vec<_> = bounds.clone().map(lead).collect();
            if let Self::Lopsided = self {
                leads[15] = lead_of_elo(-400.0);
            }
            let table = match self {
                Self::Alone => None,
                Self::Changing => Some(come_and_go(sprt, &leads, dice)),
                Self::Unreliable => {
                    let mut table = Table::new(batch, sprt, &leads, dice);
                    Fleet { workers: 8, cores: 4, is_reliable: false }.play(&mut table, dice);
                    Some(table)
                }
                _ => Some(Table::new(batch, sprt, &leads, dice).finish(dice)),
            };
            for (at, bound) in bounds.enumerate().filter_map(|(at, bound)| Some((at, bound?))) {
                let accepts = match &table {
                    Some(table) => table.accepts(at),
                    None => Table::alone(sprt, leads[at], dice).accepts(0),
                };
                tested[bound] += 1;
                errors[bound] += u32::from(accepts != (bound == 1));
            }
        }
        [0, 1].map(|bound| f64::from(errors[bound]) / f64::from(tested[bound]))
    }
}

fn come_and_go(sprt: Sprt, leads: &[f64], dice: &mut Dice) -> Table {
    // Tests come about as fast as they end.
    let longest_wait = default_batch(sprt).lag.expect("a batch has a lag") / 2;
    let (mut table, mut paused) = (Table::new(PoolGoal::open(None), sprt, &[], dice), Vec::new());
    while table.leads.len() < leads.len() || !paused.is_empty() {
        let joined = table.leads.len();
        match dice.below(4) {
            0 | 1 if joined < leads.len() => table.join(leads[joined]),
            2 if (1..leads.len()).contains(&joined) => {
                let at = joined - 1 - dice.below(joined.min(16) as u64) as usize;
                table.pool.set_rules(at, None);
                // One that is not at a bound is stopped for good.
                paused.extend(BOUNDS[at % BOUNDS.len()].map(|_| at));
            }
            _ => {
                paused.pop().into_iter().for_each(|at| table.pool.set_rules(at, Some(table.rules)))
            }
        }
        table.pool.arrange(table.issued);
        table.play(dice.below(longest_wait), 32, dice);
    }
    table.finish(dice)
}

/// The shares of tests that end in a false acceptance.
#[derive(Debug, Default)]
pub struct Misled {
    /// In the shared games.
    pub screen: f64,
    /// After the test of its own change, as for `sprt --share`.
    pub own: f64,
    /// After the test of the accepted ones together, as for a batch.
    pub together: f64,
}

/// A change is worth nothing alone, and much beside a second one, which is bad alone. So shared
/// games show it at twice its upper bound, and the second at about its lower.
pub fn interactions(sprt: Sprt, tests: u32, seed: u64) -> Misled {
    let (dice, batch) = (&mut Dice::new(seed), default_batch(sprt));
    let (leads, synergy) = ([0.0, -2.0 * sprt.elo1()].map(lead_of_nelo), 4.0 * sprt.elo1());
    let (mut misled, one) = (Misled::default(), 1.0 / f64::from(tests));
    for _ in 0..tests {
        let mut table = Table::new(batch, sprt, &leads, dice);
        table.synergy = lead_of_nelo(synergy);
        let table = table.finish(dice);
        if table.accepts(0) {
            misled.screen += one;
            if Table::alone(sprt, leads[0], dice).accepts(0) {
                misled.own += one;
                // The two together are a true gain.
                misled.together += if table.accepts(1) { 0.0 } else { one };
            }
        } else if table.accepts(1) && Table::alone(sprt, leads[1], dice).accepts(0) {
            misled.together += one;
        }
    }
    misled
}
