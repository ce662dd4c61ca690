//! Spending more of the clock on a doubtful move, and less on a clear one.

use rokade_chess::{Move, MoveList};

use crate::params::knobs::Knobs;

/// The nodes that one thread has spent below each move of the root, in the order of those moves.
pub(super) struct Efforts([u64; MoveList::CAPACITY]);

impl Efforts {
    pub const NONE: Self = Self([0; MoveList::CAPACITY]);

    pub fn start(&mut self, moves: &[Move]) {
        self.0[..moves.len()].fill(0);
    }

    pub fn add(&mut self, moves: &[Move], mv: Move, nodes: u64) {
        if let Some(index) = moves.iter().position(|&other| other == mv) {
            self.0[index] += nodes;
        }
    }

    /// One move's percentage of the nodes.
    pub fn share(&self, moves: &[Move], mv: Move) -> i32 {
        let own = moves.iter().position(|&other| other == mv).map_or(0, |index| self.0[index]);
        (own * 100 / self.0[..moves.len()].iter().sum::<u64>().max(1)) as i32
    }
}

/// The signs, after an iteration, of how settled the best move is.
#[derive(Clone, Copy)]
pub(super) struct Signs {
    /// The iterations for which it has stood.
    pub steady: u32,
    /// Its percentage of the nodes. Rivals that are quickly refuted leave it nearly all.
    pub share: i32,
    /// By how much the value is below that of the iterations before.
    pub fall: i32,
}

impl Signs {
    /// The percentage of the planned effort that the move deserves.
    pub fn patience(self, knobs: &Knobs) -> u32 {
        let unstable = 100 + (knobs.time_unstable >> self.steady.min(16));
        let contested = 100 + knobs.time_contested * (knobs.time_usual_share - self.share) / 100;
        let falling = 100 + knobs.time_falling * self.fall.clamp(0, 100) / 100;
        (unstable * contested.max(10) * falling / (100 * 100)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ParamSet;

    #[test]
    fn each_sign_of_doubt_buys_time() {
        let knobs = ParamSet::default().knobs();
        let clear = Signs { steady: 9, share: 95, fall: 0 };
        assert!(clear.patience(&knobs) < 100);
        for doubtful in [
            Signs { steady: 0, ..clear },
            Signs { share: 40, ..clear },
            Signs { fall: 50, ..clear },
        ] {
            assert!(doubtful.patience(&knobs) > clear.patience(&knobs));
        }
    }

    #[test]
    fn share_counts_only_the_present_search() {
        let (moves, mut efforts) = ([1, 2].map(Move::from_bits), Efforts::NONE);
        efforts.add(&moves, moves[0], 900);
        efforts.start(&moves);
        efforts.add(&moves, moves[0], 10);
        efforts.add(&moves, moves[1], 30);
        assert_eq!(efforts.share(&moves, moves[1]), 75);
    }
}
