//! Real games of the embedded engine.

use std::time::Duration;

use rokade_arena::{
    Adjudication, Book, GameRecord, Limit, OpeningRef, PairRecord, PairSetup, PlayError, Player,
    Table, check_pair,
};
use rokade_engine::{Control, ParamSet};

fn try_play(
    table: &mut Table,
    players: [&Player; 2],
    index: u32,
    control: &Control,
) -> Result<PairRecord, PlayError> {
    let opening = &Book::builtin().opening(&OpeningRef { index, variation: vec![] }).unwrap();
    let adjudication = Adjudication::default();
    let setup = PairSetup { players, opening, chess960: false, adjudication };
    table.play_pair(&setup, control).inspect(|pair| check_pair(&setup, pair).unwrap())
}

fn play(table: &mut Table, players: [&Player; 2], index: u32) -> PairRecord {
    try_play(table, players, index, &Control::default()).unwrap()
}

fn players(limit: Limit) -> [Player; 2] {
    [ParamSet::default(), ParamSet::textbook()].map(|params| Player::new(params, limit))
}

#[test]
fn a_pair_is_the_same_whatever_the_table_played_before() {
    let virtual_clock = Limit::VirtualClock { control: "1+0.02".parse().unwrap(), nps: 10_000 };
    let mut used = Table::new();
    for (index, limit) in (0..).zip([Limit::Nodes(300), Limit::Depth(3), virtual_clock]) {
        let [a, b] = players(limit);
        play(&mut used, [&b, &Player { hash_mb: 2, ..a.clone() }], 100 + index);
        play(&mut used, [&b, &a], 200 + index);
        let pair = play(&mut used, [&a, &b], index);
        assert!(pair.same_play(&play(&mut Table::new(), [&a, &b], index)), "{limit}");
    }
}

#[test]
fn swapping_the_players_swaps_the_games() {
    let [a, b] = players(Limit::Nodes(200));
    let mut table = Table::new();
    let (ab, mut ba) = (play(&mut table, [&a, &b], 0), play(&mut table, [&b, &a], 0));
    ba.games.reverse();
    assert!(ab.same_play(&ba) && !ab.is_mirrored());
}

#[test]
fn identical_players_mirror_each_other() {
    let [a, _] = players(Limit::Nodes(200));
    let pair = play(&mut Table::new(), [&a, &a], 1);
    assert!(pair.is_mirrored());
    assert_eq!(pair.half_points().iter().sum::<u8>(), 2);
}

#[test]
fn each_player_keeps_its_own_limit_with_either_colour() {
    let [strong, weak] = [5, 1].map(|depth| Player::new(ParamSet::default(), Limit::Depth(depth)));
    let pair = play(&mut Table::new(), [&strong, &weak], 2);
    let first_depths = pair.games.each_ref().map(|game| [0, 1].map(|ply| game.moves[ply].depth));
    assert_eq!(first_depths, [[5, 1], [1, 5]]);
}

#[test]
fn wall_clock_and_threaded_games_pass_the_check_and_store_compactly() {
    let [a, _] = players(Limit::Clock("0.1+0.001".parse().unwrap()));
    let [_, b] = players(Limit::MoveTime(Duration::from_millis(1)));
    for game in play(&mut Table::new(), [&Player { threads: 2, ..a }, &b], 3).games {
        let bytes = game.encode();
        assert!(bytes.len() <= 5 + 7 * game.moves.len());
        assert!(GameRecord::decode(&bytes).unwrap().same_play(&game));
    }
}

#[test]
fn stopping_cancels_an_endless_search_and_leaves_no_trace() {
    let (mut table, control) = (Table::new(), Control::default());
    let [a, b] = players(Limit::Nodes(1_000_000_000_000)).map(|p| Player { hash_mb: 1, ..p });
    std::thread::scope(|scope| {
        let playing = scope.spawn(|| try_play(&mut table, [&a, &b], 4, &control));
        while control.nodes() == 0 && !playing.is_finished() {
            std::thread::yield_now();
        }
        control.stop();
        assert!(matches!(playing.join().unwrap(), Err(PlayError::Cancelled)));
    });
    let [a, b] = players(Limit::Nodes(200));
    assert!(play(&mut table, [&a, &b], 4).same_play(&play(&mut Table::new(), [&a, &b], 4)));
}
