//! What a pair adds to a run's totals.

use rokade_stats::Penta;

/// Why a side lost other than over the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// Its flag fell.
    Time,
    /// Its process ended.
    Crash,
    /// It stopped answering while no clock ran.
    Stall,
    /// It made an illegal move.
    IllegalMove,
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
    /// Only one game was played, which both of `games` describe.
    pub single: bool,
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
    /// Games lost by the first player, and by the second, for each [`Forfeit`] in its order.
    pub forfeits: [[u64; 4]; 2],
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
        for (game, points) in pair.games.iter().zip(points).take(if pair.single { 1 } else { 2 }) {
            self.games[usize::from(points)] += 1;
            let loser = usize::from(points == 2);
            if let Some(cause) = game.forfeit.filter(|_| points != 1) {
                self.forfeits[loser][cause as usize] += 1;
            }
        }
    }

    /// Games that either side lost by forfeit.
    pub fn forfeited(&self) -> u64 {
        self.forfeits.iter().flatten().sum()
    }
}
