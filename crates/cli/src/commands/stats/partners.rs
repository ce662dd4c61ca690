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
    join_in_turn(&mut singles, &mut partners);
    singles.sort_by_key(|single| single.game.round);
    join(&mut singles, &mut partners, |single| (single.game.event, single.session));
    // Two processes that append to one file cut each other's sessions short.
    join(&mut singles, &mut partners, |single| (single.game.event, 0));
    // If an event has no pair at all, its tags describe a game and not a match.
    let event = |game: &Game| (game.event, players(game));
    let events: HashSet<_> = partners.iter().flatten().map(|it| event(it.game)).collect();
    singles.retain(|single| !events.contains(&event(single.game)));
    join(&mut singles, &mut partners, |_| (0, 0));
    partners.into_iter().map(|pair| pair.map(|single| single.game)).collect()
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
    let mut singles: Vec<_> = games.iter().map(single).collect();
    let mut sessions = singles.chunk_by_mut(|a, b| a.session == b.session);
    if let Some(mut earlier) = sessions.next() {
        for later in sessions {
            move_early_games(earlier, later);
            earlier = later;
        }
    }
    singles
}

/// A match that is started again may write games that the interrupted one lacks before any comes
/// again. They show by partners that end before the new match's first round does.
fn move_early_games(earlier: &mut [Single<'_>], later: &[Single<'_>]) {
    let first_round = (0..later.len()).min_by_key(|&at| later[at].game.round).unwrap_or(0);
    let key = |game: &Game| (game.white, game.black, game.round, game.opening);
    let mut lacking: HashSet<_> = (later[..first_round].iter())
        .map(|Single { game, .. }| (game.black, game.white, game.round, game.opening))
        .collect();
    later.iter().for_each(|single| _ = lacking.remove(&key(single.game)));
    for single in earlier.iter_mut().rev().take_while(|single| lacking.remove(&key(single.game))) {
        single.session = later[0].session;
    }
}

/// Where a round has several pairs of one opening, only the order in which its games began tells
/// them apart. That order is trusted for as long as it gives one pair after another.
fn join_in_turn<'a>(singles: &mut Vec<Single<'a>>, partners: &mut Vec<[Single<'a>; 2]>) {
    let game = |at: usize| singles[at].game;
    let group = |at| (game(at).event, players(game(at)), game(at).round, game(at).opening);
    let began = |at| (game(at).began.1, game(at).began.0);
    let mut order: Vec<_> = (0..singles.len()).filter(|&at| began(at) != (0, 0)).collect();
    order.sort_by_key(|&at| (group(at), began(at)));
    let mut is_single = vec![true; singles.len()];
    for games in order.chunk_by(|&a, &b| group(a) == group(b)) {
        let is_pair = |&first: &usize| {
            let (a, b, next) = (games[first], games[first + 1], games.get(first + 2));
            game(a).white == game(b).black && next.is_none_or(|&next| began(b) < began(next))
        };
        let pairs = (0..games.len() - 1).step_by(2).take_while(is_pair).count();
        if pairs > 1 {
            for pair in games.chunks(2).take(pairs) {
                partners.push([singles[pair[0]], singles[pair[1]]]);
                (is_single[pair[0]], is_single[pair[1]]) = (false, false);
            }
        }
    }
    let mut is_single = is_single.into_iter();
    singles.retain(|_| is_single.next() == Some(true));
}

/// Joins each game to the latest single one of its match that has its opening and the colours swapped.
fn join<'a>(
    singles: &mut Vec<Single<'a>>,
    partners: &mut Vec<[Single<'a>; 2]>,
    match_of: fn(&Single<'a>) -> (u64, u32),
) {
    for (tried, numbering) in NUMBERINGS.into_iter().enumerate() {
        // Where an opening has pairs in a match, the numbering is known, and a game that is left is
        // half a pair.
        let opening =
            |it: &Single<'a>| (match_of(it), it.game.event, players(it.game), it.game.opening);
        let mut unsettled: HashSet<_> = singles.iter().map(opening).collect();
        if tried > 0 && !unsettled.is_empty() {
            partners.iter().flatten().for_each(|it| _ = unsettled.remove(&opening(it)));
        }
        let mut waiting = HashMap::<_, Vec<usize>>::new();
        let mut is_single = vec![true; singles.len()];
        for (at, single @ Single { game, .. }) in singles.iter().enumerate() {
            if !unsettled.contains(&opening(single)) {
                continue;
            }
            let key = |white, black| {
                (match_of(single), white, black, numbering(game.round), game.opening)
            };
            let swapped = key(game.black, game.white);
            if let Some(earlier) = waiting.get_mut(&swapped).and_then(Vec::pop) {
                partners.push([singles[earlier], *single]);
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
