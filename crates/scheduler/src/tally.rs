//! What a pair adds to a run's totals.

use rokade_stats::Penta;

/// Why a side lost other than over the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// Its flag fell.
    Time,
    /// It crashed or made an illegal move.
    Crash,
}

/// One game, from the first player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOutcome {
    /// 0 for a loss, 1 for a draw, 2 for a win.
    pub half_points: u8,
    /// Set if a forfeit ended the game, even as a draw.
    pub forfeit: Option<Forfeit>,
}

/// A checked pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairOutcome {
    /// The first player had White in the first of them.
    pub games: [GameOutcome; 2],
    /// Both games had the same moves.
    pub mirrored: bool,
    /// Equal for equal play, so that two copies of a pair can be compared.
    pub digest: u64,
}

/// Totals over some pairs, from the first player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Pairs by score.
    pub penta: Penta,
    /// Games lost, drawn and won.
    pub games: [u64; 3],
    /// Games lost on time by the first player, and by the second.
    pub time_losses: [u64; 2],
    /// Games lost by a crash or an illegal move by the first player, and by the second.
    pub crashes: [u64; 2],
    /// Pairs whose two games had the same moves.
    pub mirrored: u64,
}

impl Tally {
    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.penta.pairs()
    }

    /// Counts one more pair.
    pub fn add(&mut self, pair: &PairOutcome) {
        let points = pair.games.map(|game| game.half_points.min(2));
        self.penta.add(points[0] + points[1]);
        self.mirrored += u64::from(pair.mirrored);
        for (game, points) in pair.games.iter().zip(points) {
            self.games[usize::from(points)] += 1;
            let loser = usize::from(points == 2);
            match game.forfeit {
                Some(Forfeit::Time) if points != 1 => self.time_losses[loser] += 1,
                Some(Forfeit::Crash) if points != 1 => self.crashes[loser] += 1,
                _ => {}
            }
        }
    }

    /// Games that either side lost by forfeit.
    pub fn forfeits(&self) -> u64 {
        self.time_losses.iter().chain(&self.crashes).sum()
    }
}
