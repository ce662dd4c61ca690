//! What the games of a datagen hold, summed up in memory that does not grow with them.

use std::collections::BTreeMap;

use rokade_arena::GameRecord;
use rokade_chess::{Move, Position};

/// The least size of a score in each class, in centipawns.
pub const SCORE_CLASSES: [u16; 7] = [0, 50, 100, 200, 400, 800, 1600];
/// The most distinct openings that are kept to look for repeats.
const SAMPLED_OPENINGS: usize = 8192;

/// The totals of some games. Forfeited ones count only as `forfeits`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataSummary {
    /// Those that Black won, that were drawn, and that White won.
    pub results: [u64; 3],
    /// Those that an export leaves out.
    pub forfeits: u64,
    /// Their positions in each of [`SCORE_CLASSES`].
    pub scores: [u64; SCORE_CLASSES.len()],
    /// Their positions with a score of mate.
    pub mates: u64,
    /// Their positions with no score.
    pub unscored: u64,
    /// Their positions with 1 to 32 pieces.
    pub pieces: [u64; 32],
    /// The games whose openings were compared. In a long run that is a sample.
    pub openings_sampled: u64,
    /// Those of them that began in the position of an earlier one.
    pub openings_repeated: u64,
}

/// A summary that can take in more games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataFold {
    /// The first pair that it has not seen.
    pub next: u64,
    /// Its totals so far.
    pub summary: DataSummary,
    /// The games that began in each position, for those with the least keys. Keys are as good as
    /// random, and a position is in the sample with all of its games or with none.
    pub openings: BTreeMap<u64, u64>,
}

impl DataSummary {
    /// The games that were played to their end.
    pub fn games(&self) -> u64 {
        sum(&self.results)
    }

    /// The positions in which a player moved.
    pub fn positions(&self) -> u64 {
        sum(&self.pieces)
    }

    /// The share of the games that began in the position of an earlier one.
    pub fn repeated_share(&self) -> f64 {
        self.openings_repeated as f64 / self.openings_sampled.max(1) as f64
    }
}

fn sum(counts: &[u64]) -> u64 {
    counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
}

impl DataFold {
    /// Takes in a checked game that was played from `start`.
    pub fn add(&mut self, start: &Position, game: &GameRecord) {
        if game.ending.is_forfeit() {
            self.summary.forfeits += 1;
            return;
        }
        self.add_opening(start.key());
        let (summary, mut occupied) = (&mut self.summary, start.occupied().0);
        summary.results[usize::from(game.white_half_points())] += 1;
        for played in &game.moves {
            summary.pieces[occupied.count_ones().clamp(1, 32) as usize - 1] += 1;
            *match played.score {
                None => &mut summary.unscored,
                Some(score) if score.mate_in().is_some() => &mut summary.mates,
                Some(score) => {
                    let size = score.raw().unsigned_abs();
                    &mut summary.scores[SCORE_CLASSES.partition_point(|&least| least <= size) - 1]
                }
            } += 1;
            occupied = after(occupied, played.mv);
        }
    }

    fn add_opening(&mut self, key: u64) {
        let (summary, games) = (&mut self.summary, self.openings.entry(key).or_default());
        summary.openings_sampled += 1;
        summary.openings_repeated += u64::from(*games > 0);
        *games += 1;
        if self.openings.len() > SAMPLED_OPENINGS
            && let Some((_, games)) = self.openings.pop_last()
        {
            summary.openings_sampled -= games;
            summary.openings_repeated -= games - 1;
        }
    }
}

/// The squares that are occupied after a move, which is far quicker to find than the position.
fn after(occupied: u64, mv: Move) -> u64 {
    let (from, to) = (mv.from(), mv.to());
    if mv.is_castling() {
        let (king, rook) = mv.castling_targets();
        return occupied & !(from.bit() | to.bit()).0 | (king.bit() | rook.bit()).0;
    }
    let passed = if mv.is_en_passant() { 1 << (8 * from.rank() + to.file()) } else { 0 };
    occupied & !from.bit().0 & !passed | to.bit().0
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_occupied_squares_follow_every_kind_of_move() {
        for fen in [
            "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1",
            "4k3/8/8/8/8/8/8/1R3KR1 w GB - 0 1",
            "1rk4r/8/8/8/3pP3/8/8/4K3 b hb e3 0 1",
        ] {
            let position = Position::from_fen(fen).unwrap();
            for &mv in position.legal_moves().iter() {
                assert_eq!(after(position.occupied().0, mv), position.play(mv).occupied().0);
            }
        }
    }

    #[test]
    fn repeats_are_counted_exactly_in_a_short_run_and_closely_in_a_long_one() {
        let fold = |distinct: u64, again: u64| {
            let mut fold = DataFold::default();
            for count in [distinct, again] {
                let mut keys = ChaCha8Rng::seed_from_u64(1);
                (0..count).for_each(|_| fold.add_opening(keys.next_u64()));
            }
            assert!(fold.openings.len() <= SAMPLED_OPENINGS);
            fold.summary
        };
        assert_eq!(
            (fold(900, 100).openings_sampled, fold(900, 100).openings_repeated),
            (1000, 100)
        );
        assert_eq!(fold(100_000, 0).repeated_share(), 0.0);
        assert!((fold(90_000, 10_000).repeated_share() - 0.1).abs() < 0.01);
    }
}
