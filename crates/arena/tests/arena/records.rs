use std::time::Duration;

use rokade_arena::{DecodeError, Ending, GameRecord, PairRecord};
use rokade_chess::GameResult::{BlackWins, Draw, WhiteWins};

use crate::fixtures::{START, game, record};

fn sample() -> GameRecord {
    record(&game(START, ""), "f3:-40 e5:55 g4 Qh4:31999", BlackWins, Ending::Checkmate)
}

#[test]
fn the_stored_form_of_a_game_never_changes() {
    assert_eq!(
        hex::encode(sample().encode()),
        "010000044d0509838f2834090983cf0f8e0709830ffb070983cfb6fa01"
    );
    assert_eq!(PairRecord { games: [sample(), sample()] }.play_digest(), 1544305149759525890);
}

#[test]
fn the_codes_and_names_of_endings_never_change() {
    let names: Vec<_> = (0..=u8::MAX).map_while(Ending::from_code).map(Ending::name).collect();
    assert_eq!(
        names.join(" "),
        "checkmate stalemate repetition fifty_moves insufficient_material resignation \
         draw_adjudication time_forfeit illegal_move crash stall tablebase"
    );
    assert!(Ending::ALL.iter().all(|&ending| Ending::from_code(ending.code()) == Some(ending)));
}

#[test]
fn the_most_extreme_scores_survive_storage() {
    let line = "e4:32767 e5:32767 d4:-32768 d5:-32768 c4 c5:0";
    let original = record(&game(START, ""), line, Draw, Ending::TimeForfeit);
    assert!(GameRecord::decode(&original.encode()).unwrap().same_play(&original));
}

#[test]
fn times_keep_three_digits_down_to_microseconds() {
    let stored = |time| {
        let mut record = sample();
        record.moves[0].time = time;
        GameRecord::decode(&record.encode()).unwrap().moves[0].time.as_micros()
    };
    for (micros, kept) in [(0, 0), (7, 7), (999, 999), (1009, 1000), (9999, 9990), (10_000, 10_000)]
    {
        assert_eq!(stored(Duration::from_micros(micros)), kept);
    }
    assert_eq!(stored(Duration::from_secs(3601)), 3_600_000_000);
    assert_eq!(stored(Duration::MAX), 99_100_000_000);
}

#[test]
fn damaged_bytes_are_refused_or_read_as_another_game() {
    let bytes = sample().encode();
    for len in 0..bytes.len() {
        assert_eq!(GameRecord::decode(&bytes[..len]), Err(DecodeError::Damaged));
    }
    assert_eq!(GameRecord::decode(&[&bytes[..], &[0]].concat()), Err(DecodeError::Damaged));
    assert_eq!(GameRecord::decode(&[9, 0, 0, 0]), Err(DecodeError::Version(9)));
    for (at, flip) in (0..bytes.len()).flat_map(|at| (1..=255).map(move |flip| (at, flip))) {
        let mut changed = bytes.clone();
        changed[at] ^= flip;
        assert_ne!(GameRecord::decode(&changed), GameRecord::decode(&bytes));
    }
}

#[test]
fn a_pair_is_scored_from_the_first_players_side() {
    let pair = |results: [_; 2]| PairRecord {
        games: results.map(|result| GameRecord { result, ..sample() }),
    };
    assert_eq!(pair([WhiteWins, BlackWins]).half_points(), [2, 2]);
    assert_eq!(pair([WhiteWins, WhiteWins]).half_points(), [2, 0]);
    assert_eq!(pair([BlackWins, Draw]).half_points(), [0, 1]);
}

#[test]
fn play_is_compared_by_all_but_time() {
    let pair = PairRecord { games: [sample(), sample()] };
    let is_same_after = |change: fn(&mut GameRecord)| {
        let mut other = pair.clone();
        change(&mut other.games[1]);
        assert_eq!(other.same_play(&pair), other.play_digest() == pair.play_digest());
        (other.same_play(&pair), other.is_mirrored())
    };
    assert_eq!(is_same_after(|game| game.moves[1].time = Duration::ZERO), (true, true));
    assert_eq!(is_same_after(|game| game.moves[1].depth = 1), (false, true));
    assert_eq!(is_same_after(|game| game.moves[1].score = None), (false, true));
    assert_eq!(is_same_after(|game| game.ending = Ending::Resignation), (false, true));
    assert_eq!(is_same_after(|game| game.moves.truncate(3)), (false, false));
}
