//! Counts the pairs among games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use rokade_stats::Penta;

use super::games::{Game, Games};
use super::partners;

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
    /// Whether two players have pairs at more than one time control.
    pub mixes_controls: bool,
    leads: BTreeMap<usize, Lead>,
}

/// How often a player has White in a pair's first game, and how early at first. The first round
/// alone does not tell, as fastchess writes games when they end.
type Lead = (u64, Reverse<(u64, (u64, u64))>);

impl Pairs {
    pub fn of(Games { games, fragments, .. }: &Games) -> Self {
        let partners = partners::find(games);
        let finished = games.iter().filter(|game| game.score.is_some()).count() as u64;
        let unfinished = fragments + games.len() as u64 - finished;
        let mut pairs = Self { unfinished, unpaired: finished, ..Self::default() };
        pairs.leads = leads(&partners);
        let (mut seen, mut controls) = (HashSet::new(), BTreeMap::new());
        for mut pair in partners {
            pair.sort_by_key(|game| game.white);
            let [&Game { white, black, opening, .. }, _] = pair;
            let [Some(first), Some(second)] = pair.map(|game| game.score) else { continue };
            pairs.add(white, black, [first, 2 - second]);
            pairs.add(black, white, [2 - first, second]);
            pairs.unpaired -= 2;
            let is_new = seen.insert((white, black, opening, pair.map(|game| game.moves)));
            pairs.repeated += u64::from(!is_new);
            let control = pair.map(|game| game.control);
            pairs.mixes_controls |= *controls.entry((white, black)).or_insert(control) != control;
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

    /// The greater it is, the likelier that this player was named first when the match was started.
    pub fn lead(&self, player: usize) -> Option<Lead> {
        self.leads.get(&player).copied()
    }

    /// Those against whom a player has a pair.
    pub fn opponents(&self, player: usize) -> Vec<usize> {
        self.scores.range((player, 0)..(player + 1, 0)).map(|(&(_, other), _)| other).collect()
    }

    /// The players who have pairs, in groups that never met.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let (mut groups, mut seen) = (Vec::new(), HashSet::new());
        for &(first, _) in self.scores.keys() {
            let (mut group, mut reached) = (Vec::new(), vec![first]);
            while let Some(player) = reached.pop() {
                if seen.insert(player) {
                    group.push(player);
                    reached.extend(self.opponents(player));
                }
            }
            group.sort_unstable();
            groups.extend(Some(group).filter(|group| !group.is_empty()));
        }
        groups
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

fn leads(partners: &[[&Game; 2]]) -> BTreeMap<usize, Lead> {
    let mut leads = BTreeMap::new();
    for &[a, b] in partners {
        let first = if (b.round, b.began) < (a.round, a.began) { b } else { a };
        let when = Reverse((first.round, first.began));
        let (count, earliest) = leads.entry(first.white).or_insert((0u64, when));
        (*count, *earliest) = (*count + 1, when.max(*earliest));
    }
    leads
}
