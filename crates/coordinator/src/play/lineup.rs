//! Who plays which opening in each pair of a run. Stored runs depend on this, so it never changes.

use std::sync::Arc;

use rokade_arena::{Book, Digest, OpeningPlan, Order};
use rokade_proto::v1;
use tokio::sync::Mutex;

/// A run goes in rounds: each has one opening, and one pair for each two players that meet.
pub(crate) struct Lineup {
    pairings: Vec<[u32; 2]>,
    seed: u64,
    first_opening: u64,
    openings: Arc<Mutex<OpeningPlan>>,
}

impl Lineup {
    /// `issued` is how many of the run's pairs were handed out before.
    pub fn new(spec: &v1::RunSpec, book: &Arc<Book>, issued: u64) -> Self {
        let order = match spec.order() {
            v1::Order::Sequential => Order::Sequential,
            v1::Order::Random | v1::Order::Unspecified => Order::Random,
        };
        // Only later passes through a book differ by seed, and two datagens must not share games.
        let is_datagen = matches!(spec.goal, Some(v1::run_spec::Goal::Datagen(_)));
        let lineup = Self {
            pairings: spec.pairings(),
            seed: spec.seed(),
            first_opening: spec.skip_openings + if is_datagen { book.len() as u64 } else { 0 },
            openings: Arc::new(Mutex::new(OpeningPlan::new(Arc::clone(book), order, spec.seed()))),
        };
        let next = lineup.opening_of(issued);
        if next > book.len() as u64
            && let Ok(mut plan) = Arc::clone(&lineup.openings).try_lock_owned()
        {
            // Varied openings are made in sequence. Only this run waits while they are made again.
            std::thread::spawn(move || drop(plan.opening(next - 1)));
        }
        lineup
    }

    pub fn pairings(&self) -> &[[u32; 2]] {
        &self.pairings
    }

    /// The places of a pair's players. Each round starts at a random pairing, or workers that take
    /// pairs in turn would each see only some players, and their scores could not be compared.
    pub fn players(&self, index: u64) -> [u32; 2] {
        if let [only] = self.pairings[..] {
            return only;
        }
        let draw =
            Digest::of([self.seed, index / self.width()].map(u64::to_le_bytes).as_flattened());
        let turn = u16::from_le_bytes([draw.as_bytes()[0], draw.as_bytes()[1]]);
        self.pairings[((index + u64::from(turn)) % self.width()) as usize]
    }

    pub async fn assignment(&self, index: u64, time_scale_permille: u32) -> v1::Assignment {
        v1::Assignment {
            time_scale_permille,
            ..self.assign(&mut *self.openings.lock().await, index)
        }
    }

    pub fn blocking_assignment(&self, index: u64) -> v1::Assignment {
        self.assign(&mut self.openings.blocking_lock(), index)
    }

    /// If this pair repeats an earlier opening, the first pair that does.
    pub async fn end_of_openings(&self, index: u64) -> Option<u64> {
        let (mut plan, opening) = (self.openings.lock().await, self.opening_of(index));
        plan.is_exhausted(opening).then(|| {
            let last = (self.first_opening..opening).rfind(|&at| !plan.is_exhausted(at));
            last.map_or(0, |last| (last + 1 - self.first_opening) * self.width())
        })
    }

    fn width(&self) -> u64 {
        self.pairings.len().max(1) as u64
    }

    fn opening_of(&self, index: u64) -> u64 {
        self.first_opening + index / self.width()
    }

    fn assign(&self, plan: &mut OpeningPlan, index: u64) -> v1::Assignment {
        let (opening, [first_player, second_player]) =
            (plan.opening(self.opening_of(index)), self.players(index));
        v1::Assignment {
            index,
            opening: opening.index,
            variation: opening.variation.into_iter().map(u32::from).collect(),
            first_player,
            second_player,
            ..v1::Assignment::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_round_has_one_opening_and_every_pairing_in_an_order_that_varies() {
        let goal =
            v1::run_spec::Goal::Tournament(v1::TournamentGoal { pairs: 40, gauntlet: false });
        let spec = v1::RunSpec {
            players: vec![Default::default(); 4],
            goal: Some(goal),
            ..Default::default()
        };
        let lineup = Lineup::new(&spec, &Book::builtin(), 0);
        let pairs: Vec<_> = (0..240).map(|index| lineup.blocking_assignment(index)).collect();
        let players = |pair: &v1::Assignment| [pair.first_player, pair.second_player];
        for round in pairs.chunks(6) {
            assert!(round.iter().all(|pair| pair.opening == round[0].opening));
            assert!(
                round.iter().map(players).collect::<BTreeSet<_>>().into_iter().eq(spec.pairings())
            );
        }
        assert_eq!(pairs.iter().step_by(6).map(players).collect::<BTreeSet<_>>().len(), 6);
        assert_eq!(pairs.iter().map(|pair| pair.opening).collect::<BTreeSet<_>>().len(), 40);
    }
}
