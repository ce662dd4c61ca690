//! Variants of one idea play each other. The worse half leaves after each round, and the winner is
//! tested against base.

use std::cmp::Reverse;

use rokade_engine::ParamSet;
use rokade_scheduler::{Conclusion, Tally};

use super::{Ended, Fold, FollowUp, Kind, MAX_PLAYERS, Seating, SprtGoal, Successor};
use crate::lineup::turn;
use crate::{Error, Feature, Features, Reason, RequestedPlayer, Result, Standing, Verdict};

/// The most variants in a race. Base takes one of the run's places too.
pub const MAX_VARIANTS: usize = MAX_PLAYERS - 1;

/// By default a race plays this share of a test's longest mean length for each variant.
const SHARE_OF_A_TEST: f64 = 0.1;
const MAX_ROUND_PAIRS: u64 = 100_000_000;

/// A race. Its players are its variants, and then base, which plays only in the winner's test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RaceGoal {
    /// The number of variants, which the coordinator takes from the players.
    pub variants: u32,
    /// The pairs of each round, before they are rounded up so that all pairings get as many. A
    /// request may leave it to the bounds.
    pub round_pairs: Option<u64>,
    /// The winner's test.
    pub test: SprtGoal,
}

/// Where a race stands. All of it follows from each variant's points: those who have left had the
/// fewest when they did, and gain none afterwards.
#[derive(Clone, Debug)]
pub struct Race {
    rounds: Vec<Round>,
    seed: u64,
    half_points: Vec<u64>,
    counted: u64,
}

#[derive(Clone, Copy, Debug)]
struct Round {
    variants: usize,
    first: u64,
    end: u64,
}

impl RaceGoal {
    /// The race with this `seed` after the counted pairs that these `standings` hold.
    pub fn after(&self, seed: u64, standings: &[Standing]) -> Race {
        let half_points = vec![0; self.variants as usize];
        let mut race = Race { rounds: self.schedule(), seed, half_points, counted: 0 };
        standings.iter().for_each(|standing| race.add(standing.players, &standing.tally));
        race
    }

    fn schedule(&self) -> Vec<Round> {
        let (mut rounds, mut variants, mut first) = (Vec::new(), self.variants as usize, 0);
        let pairs = self.round_pairs.unwrap_or(1).clamp(1, MAX_ROUND_PAIRS);
        while (2..=MAX_VARIANTS).contains(&variants) {
            let end = first + pairs.next_multiple_of(pairings(variants));
            rounds.push(Round { variants, first, end });
            (variants, first) = (variants.div_ceil(2), end);
        }
        rounds
    }
}

fn pairings(variants: usize) -> u64 {
    (variants * (variants - 1) / 2) as u64
}

impl Race {
    /// Counts some pairs between two variants, from the first one's side.
    pub fn add(&mut self, players: [u32; 2], tally: &Tally) {
        let [losses, draws, wins] = tally.games;
        for (player, won) in players.into_iter().zip([wins, losses]) {
            if let Some(points) = self.half_points.get_mut(player as usize) {
                *points = points.saturating_add(won.saturating_mul(2).saturating_add(draws));
            }
        }
        self.counted = self.counted.saturating_add(tally.pairs());
    }

    /// The number of rounds in all.
    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// The rounds whose pairs are all counted.
    pub fn rounds_done(&self) -> usize {
        self.rounds.partition_point(|round| round.end <= self.counted)
    }

    /// The first pair whose players are not known yet.
    pub fn horizon(&self) -> u64 {
        self.rounds.get(self.rounds_done()).map_or(u64::MAX, |round| round.end)
    }

    /// The places of a pair's players, if it is before the [`horizon`](Self::horizon).
    pub fn players(&self, index: u64) -> Option<[u32; 2]> {
        let known = &self.rounds[..self.rounds.len().min(self.rounds_done() + 1)];
        let round = known.iter().find(|round| index < round.end)?;
        let mut field = self.ranking();
        field.truncate(round.variants);
        field.sort_unstable();
        // As in a tournament, each cycle starts at a random pairing.
        let (width, at) = (pairings(round.variants), index - round.first);
        let pairing = (at + turn(self.seed, index - at % width)) % width;
        let field = &field;
        let later =
            |first: usize| field[first + 1..].iter().map(move |&second| [field[first], second]);
        (0..field.len()).flat_map(later).nth(pairing as usize)
    }

    /// For each variant, the round in which it left, from 1.
    pub fn left_in(&self) -> Vec<Option<usize>> {
        let mut left = vec![None; self.half_points.len()];
        let ranking = self.ranking();
        for (at, round) in self.rounds[..self.rounds_done()].iter().enumerate() {
            for &variant in &ranking[round.variants.div_ceil(2)..round.variants] {
                left[variant as usize] = Some(at + 1);
            }
        }
        left
    }

    /// The place of the last variant, once it is alone.
    pub fn winner(&self) -> Option<usize> {
        let is_over = self.rounds.last().is_some_and(|last| last.end <= self.counted);
        self.ranking().first().filter(|_| is_over).map(|&best| best as usize)
    }

    /// The best first. Of two with equal points, the earlier is ahead.
    fn ranking(&self) -> Vec<u32> {
        let mut all: Vec<_> = (0..self.half_points.len() as u32).collect();
        all.sort_by_key(|&variant| Reverse(self.half_points[variant as usize]));
        all
    }
}

impl Kind for RaceGoal {
    fn name(&self) -> &'static str {
        "race"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Race])
    }

    fn check_settings(&self) -> Result {
        if !(2..=MAX_VARIANTS).contains(&(self.variants as usize)) {
            return Err(Error::Invalid(format!("a race has 2 to {MAX_VARIANTS} variants")));
        }
        if self.round_pairs.is_some_and(|pairs| !(1..=MAX_ROUND_PAIRS).contains(&pairs)) {
            return Err(Error::Invalid(format!("a round has 1 to {MAX_ROUND_PAIRS} pairs")));
        }
        self.test.check_unshared()
    }

    fn prepare(&mut self, players: &mut [RequestedPlayer], _: Option<&ParamSet>) -> Result {
        self.variants = players.len().saturating_sub(1) as u32;
        self.check_settings()?;
        if players.iter().any(|player| player.outline() != players[0].outline()) {
            return Err(Error::invalid(
                "a race needs the same engine, limit, threads and hash size for base and each variant",
            ));
        }
        let in_all = SHARE_OF_A_TEST * self.test.longest_mean() * f64::from(self.variants);
        let pairs = (in_all / self.schedule().len() as f64).ceil() as u64;
        self.round_pairs.get_or_insert(pairs.clamp(1, MAX_ROUND_PAIRS));
        Ok(())
    }

    fn promoting_test(&self) -> Option<&SprtGoal> {
        self.test.promoting_test()
    }

    fn seating(&self) -> Seating {
        Seating::Field
    }

    fn opponents(&self, players: usize) -> Vec<[u32; 2]> {
        let variants = players.saturating_sub(1) as u32;
        (0..variants).flat_map(|a| (a + 1..variants).map(move |b| [a, b])).collect()
    }

    /// The end of each round holds later pairs back, so this limit is never reached.
    fn lag(&self) -> Option<u64> {
        self.rounds()
    }

    fn fold(&self, seed: u64) -> Result<Fold> {
        Ok(Fold::Race(self.after(seed, &[])))
    }

    fn rounds(&self) -> Option<u64> {
        self.schedule().last().map(|last| last.end)
    }

    fn outcome(&self, conclusion: Conclusion, out_of_openings: bool) -> (Reason, Option<Verdict>) {
        match conclusion {
            _ if out_of_openings => (Reason::OutOfOpenings, Some(Verdict::Inconclusive)),
            Conclusion::NoDifference => (Reason::NoDifference, Some(Verdict::Inconclusive)),
            _ => (Reason::PairLimit, None),
        }
    }

    fn verdict_if_cut_short(&self) -> Option<Verdict> {
        Some(Verdict::Inconclusive)
    }

    fn follow_up(&self, ended: &Ended<'_>) -> FollowUp {
        let (spec, race) = (ended.spec, self.after(ended.spec.seed, ended.standings));
        let winner = race.winner().and_then(|at| spec.players.get(at));
        let successor = winner.zip(spec.players.last()).filter(|_| ended.verdict.is_none());
        let successor = successor.map(|(winner, base)| {
            let name = format!("test of the winner of race {}", ended.id);
            let players = [winner.to_requested(), base.to_requested()];
            let request = spec.later_test(name, players, self.test, ended.pairs);
            Successor { request, purpose: "tested against base" }
        });
        FollowUp { successor, ..FollowUp::default() }
    }

    fn is_extensible(&self) -> bool {
        false
    }

    fn extend(&mut self, _rounds: u64) {}

    fn rerun(&mut self, promote: bool) -> Result {
        self.test.rerun(promote)
    }

    fn test_mut(&mut self) -> Option<&mut SprtGoal> {
        Some(&mut self.test)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rokade_stats::Penta;

    use super::*;
    use crate::Goal;
    use crate::check::samples::test;

    #[test]
    fn the_worse_half_leaves_after_each_round_and_earlier_pairs_keep_their_players() {
        let Goal::Sprt(test) = test(0.0, 0.05, false) else { unreachable!() };
        let goal = RaceGoal { variants: 5, round_pairs: Some(11), test };
        let strength = [1, 4, 0, 3, 2];
        let (mut race, mut met, mut lineups) = (goal.after(7, &[]), BTreeMap::new(), Vec::new());
        assert_eq!((goal.rounds(), race.horizon(), race.players(20)), (Some(43), 20, None));
        for index in 0..43 {
            assert_eq!(race.winner(), None);
            let players @ [a, b] = race.players(index).unwrap();
            let games =
                if strength[a as usize] > strength[b as usize] { [0, 0, 2] } else { [2, 0, 0] };
            race.add(
                players,
                &Tally { games, penta: Penta::new([1, 0, 0, 0, 0]), ..Tally::default() },
            );
            *met.entry(players).or_insert(0) += 1;
            lineups.push(Some(players));
        }
        assert_eq!(race.left_in(), [Some(1), None, Some(1), Some(3), Some(2)]);
        assert_eq!((race.winner(), met[&[0, 2]], met[&[3, 4]], met[&[1, 3]]), (Some(1), 2, 6, 17));
        assert!((0..43).map(|index| race.players(index)).eq(lineups));
    }
}
