//! Finds the pairs among games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use rokade_stats::Penta;

use super::games::{Game, Games};

/// Pairs from one player's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub penta: [u64; 5],
    /// Losses, draws and wins.
    pub games: [u64; 3],
}

/// What counts in a file, and what does not.
#[derive(Default)]
pub(super) struct Pairs {
    /// Each pairing twice, once from either side.
    scores: BTreeMap<(usize, usize), Score>,
    pub unfinished: u64,
    /// Finished games without a finished partner.
    pub unpaired: u64,
    /// Pairs that are an earlier one move for move. They count.
    pub repeated: u64,
    /// The player who most often has White in a pair's first game, or else does so earliest. The
    /// first round alone does not tell, as fastchess writes games when they end.
    pub leader: usize,
}

impl Pairs {
    pub fn of(Games { games, fragments, .. }: &Games) -> Self {
        let mut partners = find_partners(games, |round| round);
        if partners.is_empty() {
            // With `-repeat` but no `-games 2`, Cute Chess gives each game a round of its own.
            partners = find_partners(games, |round| round.div_ceil(2));
        }
        let finished = games.iter().filter(|game| game.score.is_some()).count() as u64;
        let unfinished = fragments + games.len() as u64 - finished;
        let mut pairs = Self { unfinished, unpaired: finished, ..Self::default() };
        pairs.leader = leader(&partners);
        let mut seen = HashSet::new();
        for mut pair in partners {
            pair.sort_by_key(|game| game.white);
            let [&Game { white, black, opening, .. }, _] = pair;
            let [Some(first), Some(second)] = pair.map(|game| game.score) else { continue };
            pairs.add(white, black, [first, 2 - second]);
            pairs.add(black, white, [2 - first, second]);
            pairs.unpaired -= 2;
            let is_new = seen.insert((white, black, opening, pair.map(|game| game.moves)));
            pairs.repeated += u64::from(!is_new);
        }
        pairs
    }

    pub fn is_empty(&self) -> bool {
        self.scores.is_empty()
    }

    /// A player's pairs against all others.
    pub fn score(&self, player: usize) -> Score {
        let mut total = Score::default();
        for (_, score) in self.scores.range((player, 0)..(player + 1, 0)) {
            let cells = total.penta.iter_mut().chain(&mut total.games);
            cells.zip(score.penta.iter().chain(&score.games)).for_each(|(sum, n)| *sum += n);
        }
        total
    }

    /// Each pairing once.
    pub fn pairings(&self) -> Vec<(usize, usize, Penta)> {
        let once = self.scores.iter().filter(|((a, b), _)| a < b);
        once.map(|(&(a, b), score)| (a, b, Penta::new(score.penta))).collect()
    }

    fn add(&mut self, player: usize, opponent: usize, half_points: [u8; 2]) {
        let score = self.scores.entry((player, opponent)).or_default();
        score.penta[usize::from(half_points[0] + half_points[1])] += 1;
        half_points.iter().for_each(|&game| score.games[usize::from(game)] += 1);
    }
}

fn leader(partners: &[[&Game; 2]]) -> usize {
    let mut leads = BTreeMap::new();
    for &[a, b] in partners {
        let first = if (b.round, b.began) < (a.round, a.began) { b } else { a };
        let when = Reverse((first.round, first.began));
        let (count, earliest) = leads.entry(first.white).or_insert((0u64, when));
        (*count, *earliest) = (*count + 1, when.max(*earliest));
    }
    leads.into_iter().rev().max_by_key(|&(_, lead)| lead).map_or(0, |(player, _)| player)
}

/// Joins each game to the latest single one with its round and opening, and the colours swapped.
/// Unfinished games take part, so that their partners are not joined to other games.
fn find_partners(games: &[Game], round: fn(u64) -> u64) -> Vec<[&Game; 2]> {
    let mut waiting = HashMap::<_, Vec<&Game>>::new();
    let mut partners = Vec::new();
    for game in games {
        let key = |white, black| (white, black, round(game.round), game.opening);
        let swapped = key(game.black, game.white);
        match waiting.get_mut(&swapped).and_then(Vec::pop) {
            Some(earlier) => partners.push([earlier, game]),
            None => waiting.entry(key(game.white, game.black)).or_default().push(game),
        }
        if waiting.get(&swapped).is_some_and(Vec::is_empty) {
            waiting.remove(&swapped);
        }
    }
    partners
}
