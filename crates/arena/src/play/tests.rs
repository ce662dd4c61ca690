//! The game loop, with players that follow a script.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rokade_chess::{Game, GameResult, Move, Position};
use rokade_engine::{Control, ParamSet, Score};

use super::mover::{Mover, NoReply, Reply, Role, Task};
use crate::{Adjudication, Ending, GameRecord, Limit, PairSetup, PlayError, Player, Table};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8";

/// Plays the moves of `line` in a loop, as either colour.
#[derive(Clone)]
struct Script {
    line: &'static str,
    /// The milliseconds, and also the nodes, for each ply from the first; none after that.
    costs: Vec<u64>,
    /// Added to the next move alone, of either player.
    pause: Arc<Mutex<u64>>,
    clocks: Arc<Mutex<Vec<ToldClock>>>,
}

/// The milliseconds left and the moves to go, as told before a ply.
type ToldClock = (u128, Option<u32>);

impl Mover for Script {
    fn fit(&self, _: &Player) -> u8 {
        0
    }

    fn new_game(&mut self, _: &Role<'_>, _: &Control) -> Result<(), PlayError> {
        Ok(())
    }

    fn think(&mut self, task: &Task<'_>, control: &Control) -> Result<Reply, NoReply> {
        let game = task.game;
        let told = task.clock().map(|clock| (clock.remaining.as_millis(), clock.moves_to_go));
        self.clocks.lock().unwrap().extend(told);
        let ply = game.moves().len();
        let mv = match self.line.split(' ').cycle().nth(ply).unwrap() {
            "panic" => panic!("scripted failure"),
            "stop" => {
                control.stop();
                game.position().legal_moves()[0]
            }
            san => game.position().parse_san(san).unwrap_or(Move::NONE),
        };
        let cost = self.costs.get(ply).copied().unwrap_or(0)
            + std::mem::take(&mut *self.pause.lock().unwrap());
        let score = Some(Score::from_raw(0));
        Ok(Reply { mv, score, depth: 1, nodes: cost, elapsed: Duration::from_millis(cost) })
    }

    fn discard(&mut self) {
        self.line = SHUFFLE;
    }
}

fn table(line: &'static str, costs: &[u64]) -> (Table, Script) {
    let script =
        Script { line, costs: costs.to_vec(), pause: Arc::default(), clocks: Arc::default() };
    (Table { movers: [Box::new(script.clone()), Box::new(script.clone())], ..Table::new() }, script)
}

fn play(table: &mut Table, fen: &str, limit: Limit) -> Result<GameRecord, PlayError> {
    let player = Player::new(ParamSet::default(), limit);
    let setup = PairSetup {
        players: [&player, &player],
        opening: &Game::new(Position::from_fen(fen).unwrap()),
        chess960: false,
        adjudication: Adjudication::NONE,
    };
    let pair = table.play_pair(&setup, &Control::default())?;
    crate::check_pair(&setup, &pair).unwrap();
    let [first, _] = pair.games;
    Ok(first)
}

fn clock(control: &str) -> Limit {
    Limit::Clock(control.parse().unwrap())
}

fn summary(game: Result<GameRecord, PlayError>) -> (GameResult, Ending, usize) {
    let game = game.unwrap();
    (game.result, game.ending, game.moves.len())
}

#[test]
fn a_flag_fall_loses_only_if_the_opponent_could_mate() {
    for (fen, result) in [
        ("8/8/3rk3/8/8/2K5/8/8 b - -", GameResult::Draw),
        ("8/8/8/4k3/4p3/4N3/4K3/8 b - -", GameResult::WhiteWins),
    ] {
        let game = play(&mut table("Kf6", &[5000]).0, fen, clock("1"));
        assert_eq!(summary(game), (result, Ending::TimeForfeit, 0));
    }
}

#[test]
fn an_overrun_within_the_margin_leaves_the_increment_and_no_debt() {
    let limit = 1010 + Player::DEFAULT_TIME_MARGIN.as_millis() as u64;
    let (mut within, script) = table(SHUFFLE, &[limit]);
    assert_eq!(play(&mut within, START, clock("1+0.01")).unwrap().ending, Ending::Repetition);
    assert_eq!(script.clocks.lock().unwrap()[..3], [(1010, None), (1010, None), (10, None)]);

    let game = play(&mut table(SHUFFLE, &[limit + 1]).0, START, clock("1+0.01"));
    assert_eq!(summary(game), (GameResult::BlackWins, Ending::TimeForfeit, 0));
}

#[test]
fn the_next_period_is_credited_only_after_its_last_move_is_made_in_time() {
    let (mut in_time, script) = table(SHUFFLE, &[6000, 0, 3000]);
    play(&mut in_time, START, clock("2/10")).unwrap();
    let white: Vec<_> = script.clocks.lock().unwrap().iter().copied().step_by(2).take(3).collect();
    assert_eq!(white, [(10_000, Some(2)), (4000, Some(1)), (11_000, Some(2))]);

    let game = play(&mut table(SHUFFLE, &[6000, 0, 5000]).0, START, clock("2/10"));
    assert_eq!(summary(game), (GameResult::BlackWins, Ending::TimeForfeit, 2));
}

#[test]
fn a_mate_that_comes_after_the_flag_fell_does_not_count() {
    let game = play(&mut table("f3 e5 g4 Qh4", &[0, 0, 0, 2000]).0, START, clock("1"));
    assert_eq!(summary(game), (GameResult::WhiteWins, Ending::TimeForfeit, 3));
}

#[test]
fn a_game_whose_flag_fell_in_a_suspension_is_played_again_but_not_for_ever() {
    let virtual_clock = Limit::VirtualClock { control: "1".parse().unwrap(), nps: 1000 };
    for (limit, pause, ending) in [
        (clock("1"), 2101, Ending::Repetition),
        (clock("1"), 2100, Ending::TimeForfeit),
        (virtual_clock, 9000, Ending::TimeForfeit),
    ] {
        let (mut table, script) = table(SHUFFLE, &[]);
        *script.pause.lock().unwrap() = pause;
        assert_eq!(play(&mut table, START, limit).unwrap().ending, ending, "{pause}");
    }
    let (mut table, script) = table(SHUFFLE, &[9000]);
    assert_eq!(play(&mut table, START, clock("1")).unwrap().ending, Ending::TimeForfeit);
    assert_eq!(script.clocks.lock().unwrap().len(), 2 * 4);
}

#[test]
fn a_virtual_clock_is_charged_for_nodes_and_has_no_margin() {
    let limit = Limit::VirtualClock { control: "1".parse().unwrap(), nps: 100_000 };
    let game = play(&mut table(SHUFFLE, &[100_000, 100_001]).0, START, limit).unwrap();
    assert_eq!(game.moves[0].time, Duration::from_secs(1));
    assert_eq!(summary(Ok(game)), (GameResult::WhiteWins, Ending::TimeForfeit, 1));
}

#[test]
fn a_slow_move_is_no_forfeit_without_a_clock() {
    let limit = Limit::MoveTime(Duration::from_millis(1));
    let game = play(&mut table(SHUFFLE, &[9000]).0, START, limit);
    assert_eq!(summary(game), (GameResult::Draw, Ending::Repetition, 8));
}

#[test]
fn a_panic_fails_the_pair_and_leaves_the_table_usable() {
    let (mut table, _) = table("e4 panic", &[]);
    let error = play(&mut table, START, Limit::Nodes(1)).unwrap_err();
    assert!(matches!(&error, PlayError::Panicked(message) if message == "scripted failure"));
    assert_eq!(play(&mut table, START, Limit::Nodes(1)).unwrap().ending, Ending::Repetition);
}

#[test]
fn an_illegal_move_is_an_error_that_gives_the_position() {
    let error = play(&mut table("Ka1", &[]).0, START, Limit::Nodes(1)).unwrap_err();
    assert!(error.to_string().contains(START), "{error}");
}

#[test]
fn a_move_from_a_stopped_search_never_counts() {
    let game = play(&mut table("e4 stop", &[]).0, START, Limit::Nodes(1));
    assert!(matches!(game, Err(PlayError::Cancelled)));
}

#[test]
fn an_invalid_limit_is_refused_before_any_move() {
    let limit = Limit::VirtualClock { control: "1".parse().unwrap(), nps: 0 };
    assert!(matches!(play(&mut table(SHUFFLE, &[]).0, START, limit), Err(PlayError::Setting(_))));
}
