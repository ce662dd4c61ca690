//! Who plays which opening in each pair of a run. Stored runs depend on this, so it never changes.

use rokade_arena::{Digest, OpeningRef};

use crate::{Assignment, Goal};

/// A run goes in rounds: each has one opening, and one pair for each two players that meet.
#[derive(Clone, Debug)]
pub struct Lineup {
    pairings: Vec<[u32; 2]>,
    seed: u64,
    first_opening: u64,
}

impl Lineup {
    /// For a run of so many `players` that skips some of its book's `openings`.
    pub fn new(goal: &Goal, players: usize, seed: u64, skip: u64, openings: u64) -> Self {
        // Only later passes through a book differ by seed.
        let first_opening = skip + if goal.varies_every_opening() { openings } else { 0 };
        Self { pairings: goal.pairings(players), seed, first_opening }
    }

    /// The places of each two players that meet.
    pub fn pairings(&self) -> &[[u32; 2]] {
        &self.pairings
    }

    /// The places of a pair's players. Each round starts at a random pairing, or workers that take
    /// pairs in turn would each see only some players, and their scores could not be compared.
    pub fn players(&self, index: u64) -> [u32; 2] {
        if let [only] = self.pairings[..] {
            return only;
        }
        self.pairings[((index + turn(self.seed, index / self.width())) % self.width()) as usize]
    }

    /// The place of a pair's opening in the run's `OpeningPlan`.
    pub fn opening_of(&self, index: u64) -> u64 {
        self.first_opening + index / self.width()
    }

    /// A pair, with its clocks unscaled and without tuned values or changes.
    pub fn assignment(&self, index: u64, opening: OpeningRef) -> Assignment {
        let players = self.players(index);
        Assignment { index, opening, players, ..Assignment::default() }
    }

    /// The pairs whose openings are among so many first `openings`.
    pub fn pairs_within(&self, openings: u64) -> u64 {
        openings.saturating_sub(self.first_opening) * self.width()
    }

    fn width(&self) -> u64 {
        self.pairings.len().max(1) as u64
    }
}

/// The pairing at which a round starts, before it is taken modulo their number.
pub(crate) fn turn(seed: u64, round: u64) -> u64 {
    let draw = Digest::of([seed, round].map(u64::to_le_bytes).as_flattened());
    u16::from_le_bytes([draw.as_bytes()[0], draw.as_bytes()[1]]).into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rokade_arena::{Book, OpeningPlan, Order};

    use super::*;
    use crate::kinds::{DatagenGoal, TournamentGoal};

    fn first_pairs(goal: &Goal, players: usize, count: u64) -> Vec<Assignment> {
        let book = Book::builtin();
        let lineup = Lineup::new(goal, players, 0, 0, book.len() as u64);
        let mut plan = OpeningPlan::new(book, Order::Random, 0);
        (0..count)
            .map(|index| lineup.assignment(index, plan.opening(lineup.opening_of(index))))
            .collect()
    }

    #[test]
    fn each_round_has_one_opening_and_every_pairing_in_an_order_that_varies() {
        let goal = Goal::Tournament(TournamentGoal { pairs: 40, gauntlet: false });
        let pairs = first_pairs(&goal, 4, 240);
        let players = |pair: &Assignment| pair.players;
        for round in pairs.chunks(6) {
            assert!(round.iter().all(|pair| pair.opening == round[0].opening));
            assert!(
                round.iter().map(players).collect::<BTreeSet<_>>().into_iter().eq(goal.pairings(4))
            );
        }
        assert_eq!(pairs.iter().step_by(6).map(players).collect::<BTreeSet<_>>().len(), 6);
        assert_eq!(pairs.iter().map(|pair| pair.opening.index).collect::<BTreeSet<_>>().len(), 40);
    }

    #[test]
    fn even_the_first_openings_of_a_datagen_are_varied() {
        let pairs = first_pairs(&Goal::Datagen(DatagenGoal::new(3)), 2, 3);
        assert!(pairs.iter().all(|pair| !pair.opening.variation.is_empty()));
    }
}
