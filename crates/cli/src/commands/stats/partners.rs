//! Finds the two games of each pair, as the tool that played them would.

use std::collections::{HashMap, HashSet};

use super::games::Game;

/// The ways in which tools number the games of a pair, the most usual first. Each gives both games
/// the same value.
const NUMBERINGS: [fn(u64) -> u64; 3] = [
    // fastchess, which Fishtest and OpenBench run; Cute Chess with `-games 2`; and Rokade.
    |round| round,
    // Cute Chess with `-repeat` alone gives each game a round of its own.
    |round| round.div_ceil(2),
    // A double round robin plays the return games in its second cycle.
    |_| 0,
];

/// A game that has no partner yet.
#[derive(Clone, Copy)]
struct Single<'a> {
    game: &'a Game,
    /// Tells apart the matches of one event, which number their rounds alike.
    session: u32,
}

/// Unfinished games take part, so that their partners are not joined to other games.
pub(super) fn find(games: &[Game]) -> Vec<[&Game; 2]> {
    let mut partners = Vec::new();
    let mut singles = sessions(games);
    singles.sort_by_key(|single| single.game.round);
    join(&mut singles, &mut partners, |single| (single.game.event, single.session));
    // Two processes that append to one file cut each other's sessions short.
    join(&mut singles, &mut partners, |single| (single.game.event, 0));
    // If an event has no pair at all, its tags describe a game and not a match.
    let event = |game: &Game| (game.event, players(game));
    let events: HashSet<_> = partners.iter().flatten().map(|game| event(game)).collect();
    singles.retain(|single| !events.contains(&event(single.game)));
    join(&mut singles, &mut partners, |_| (0, 0));
    partners
}

/// A match that is appended to another shows when a game of that one comes again.
fn sessions(games: &[Game]) -> Vec<Single<'_>> {
    let (mut last_seen, mut session) = (HashMap::new(), 0);
    let single = |game| {
        let &Game { white, black, round, opening, .. } = game;
        let seen = last_seen.entry((white, black, round, opening)).or_insert(u32::MAX);
        session += u32::from(*seen == session);
        *seen = session;
        Single { game, session }
    };
    games.iter().map(single).collect()
}

/// Joins each game to the latest single one of its match that has its opening and the colours swapped.
fn join<'a>(
    singles: &mut Vec<Single<'a>>,
    partners: &mut Vec<[&'a Game; 2]>,
    match_of: fn(&Single<'a>) -> (u64, u32),
) {
    for (tried, numbering) in NUMBERINGS.into_iter().enumerate() {
        // Where an opening has pairs, the numbering is known, and a game that is left is half a pair.
        let opening = |game: &Game| (game.event, players(game), game.opening);
        let mut unsettled: HashSet<_> = singles.iter().map(|it| opening(it.game)).collect();
        if tried > 0 && !unsettled.is_empty() {
            partners.iter().flatten().for_each(|game| _ = unsettled.remove(&opening(game)));
        }
        let mut waiting = HashMap::<_, Vec<usize>>::new();
        let mut is_single = vec![true; singles.len()];
        for (at, single @ Single { game, .. }) in singles.iter().enumerate() {
            if !unsettled.contains(&opening(game)) {
                continue;
            }
            let key = |white, black| {
                (match_of(single), white, black, numbering(game.round), game.opening)
            };
            let swapped = key(game.black, game.white);
            if let Some(earlier) = waiting.get_mut(&swapped).and_then(Vec::pop) {
                partners.push([singles[earlier].game, game]);
                (is_single[earlier], is_single[at]) = (false, false);
            } else {
                waiting.entry(key(game.white, game.black)).or_default().push(at);
            }
            if waiting.get(&swapped).is_some_and(Vec::is_empty) {
                waiting.remove(&swapped);
            }
        }
        let mut is_single = is_single.into_iter();
        singles.retain(|_| is_single.next() == Some(true));
    }
}

fn players(game: &Game) -> (usize, usize) {
    (game.white.min(game.black), game.white.max(game.black))
}
