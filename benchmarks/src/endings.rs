//! How the engine plays and scores random endings, whose outcomes come from Syzygy tables.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rokade_arena::{Adjudication, Limit, PairSetup, Player, Syzygy, Table};
use rokade_chess::{Bitboard, Color, Game, GameResult, Outcome, Piece, Position};
use rokade_engine::{Control, Engine, EngineConfig, Limits, ParamSet};

use crate::row::Row;

const NODES: u64 = 100_000;
/// A score of at most this size calls a position drawn.
const LEVEL: u16 = 20;
/// Draws for each position that is kept, before an ending is taken to have none.
const ATTEMPTS: usize = 10_000;

/// White is the side that might win.
struct Ending {
    name: &'static str,
    pieces: &'static str,
    fits: fn(&Position) -> bool,
}

const BISHOP_AND_KNIGHT: Ending = Ending::of("Bishop and knight", "BN");
const PAWN: Ending = Ending::of("King and pawn", "P");
const WRONG_BISHOP: Ending =
    Ending { fits: is_wrong_bishop, ..Ending::of("The wrong bishop", "BP") };
const ROOK_AGAINST_BISHOP: Ending = Ending::of("Rook against bishop", "Rb");
const ROOK_AGAINST_KNIGHT: Ending = Ending::of("Rook against knight", "Rn");

const DRAWN: [Ending; 7] = [
    Ending::of("Two knights", "NN"),
    WRONG_BISHOP,
    PAWN,
    ROOK_AGAINST_BISHOP,
    ROOK_AGAINST_KNIGHT,
    Ending { fits: has_one_dark_bishop, ..Ending::of("Opposite bishops", "Bb") },
    Ending::of("Knight against pawn", "Np"),
];

pub fn run(tables: &Path, params: &ParamSet, count: usize) -> Result<Vec<Row>> {
    ensure!(Syzygy::open(tables)? >= 4, "`endings` needs the Syzygy tables for 4 pieces");
    let mut rows = Vec::new();
    for ending in [BISHOP_AND_KNIGHT, PAWN, WRONG_BISHOP] {
        let moves = mates(&ending, params, count)?;
        let longest = moves.iter().max().map(|most| format!("The longest took {most} moves"));
        let (measure, result) =
            (format!("{}, mated", ending.name), format!("{} of {count}", moves.len()));
        rows.push(Row::new(measure, result, longest.unwrap_or_default()));
    }
    for ending in [ROOK_AGAINST_BISHOP, ROOK_AGAINST_KNIGHT] {
        let measure = format!("{}, won with no capture at hand, and mated", ending.name);
        let won = mates(&Ending { fits: has_no_capture, ..ending }, params, count)?.len();
        rows.push(Row::new(measure, format!("{won} of {count}"), String::new()));
    }
    for ending in DRAWN {
        let sizes = scores_when_drawn(&ending, params, count)?;
        let level = sizes.iter().filter(|&&size| size <= LEVEL).count();
        let largest = format!("The largest score was {}", sizes.iter().max().unwrap_or(&0));
        let measure = format!("{}, drawn and scored within {LEVEL}", ending.name);
        rows.push(Row::new(measure, format!("{level} of {count}"), largest));
    }
    Ok(rows)
}

/// The engine plays both sides of won positions under all the rules. The length of each game that it wins.
fn mates(ending: &Ending, params: &ParamSet, count: usize) -> Result<Vec<usize>> {
    let mut lengths = Vec::new();
    for mut game in ending.positions(GameResult::WhiteWins, count)? {
        let mut engines = [engine(params)?, engine(params)?];
        while game.outcome().is_none() {
            let engine = &mut engines[game.position().side_to_move().index()];
            game.try_play(search(engine, &game)?.best_move)?;
        }
        let is_won = game.outcome() == Some(Outcome::Checkmate { winner: Color::White });
        lengths.extend(is_won.then(|| game.moves().len().div_ceil(2)));
    }
    Ok(lengths)
}

fn scores_when_drawn(ending: &Ending, params: &ParamSet, count: usize) -> Result<Vec<u16>> {
    let size = |game| Ok(search(&mut engine(params)?, game)?.score.raw().unsigned_abs());
    ending.positions(GameResult::Draw, count)?.iter().map(size).collect()
}

fn engine(params: &ParamSet) -> Result<Engine> {
    Ok(Engine::new(EngineConfig { threads: 1, hash_mb: 4 }, params)?)
}

fn search(engine: &mut Engine, game: &Game) -> Result<rokade_engine::SearchResult> {
    let limits = Limits { nodes: Some(NODES), ..Limits::default() };
    engine.search(game, &limits, &Control::default()).context("the game is over")
}

impl Ending {
    const fn of(name: &'static str, pieces: &'static str) -> Self {
        Self { name, pieces, fits: |_| true }
    }

    /// Always the same ones, with either side to move.
    fn positions(&self, result: GameResult, count: usize) -> Result<Vec<Game>> {
        let (mut dice, mut games) = (fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..count * ATTEMPTS {
            if let Some(game) = self.draw(&mut dice)
                && game.outcome().is_none()
                && by_tables(&game)? == result
            {
                games.push(game);
                if games.len() == count {
                    return Ok(games);
                }
            }
        }
        bail!("{} has too few such positions", self.name)
    }

    /// `None` if the pieces fell where they cannot stand.
    fn draw(&self, dice: &mut fastrand::Rng) -> Option<Game> {
        let mut board = ['1'; 64];
        board.iter_mut().zip(self.pieces.chars().chain(['K', 'k'])).for_each(|(at, it)| *at = it);
        dice.shuffle(&mut board);
        let ranks: Vec<_> = board.chunks(8).map(String::from_iter).collect();
        let close_up = |fen: String, run: usize| fen.replace(&"1".repeat(run), &run.to_string());
        let board = (2..=8).rev().fold(ranks.join("/"), close_up);
        let side = if dice.bool() { 'w' } else { 'b' };
        Position::from_fen(&format!("{board} {side} - -")).ok().filter(self.fits).map(Game::new)
    }
}

/// Tables end a game before its first move.
fn by_tables(opening: &Game) -> Result<GameResult> {
    let player = Player::new(ParamSet::default(), Limit::Nodes(1));
    let adjudication = Adjudication { syzygy_pieces: Some(4), ..Adjudication::NONE };
    let setup = PairSetup { players: [&player; 2], opening, chess960: false, adjudication };
    Ok(Table::new().play_game(&setup, &Control::default())?.result)
}

fn has_no_capture(position: &Position) -> bool {
    position.legal_moves().iter().all(|&mv| position.captured(mv).is_none())
}

fn has_one_dark_bishop(position: &Position) -> bool {
    (position.kind(Piece::Bishop) & Bitboard::DARK).len() == 1
}

/// The pawn promotes on a8, which is light, or on h8.
fn is_wrong_bishop(position: &Position) -> bool {
    let file = if has_one_dark_bishop(position) { 0 } else { 7 };
    (position.kind(Piece::Pawn) & Bitboard::file(file)).any()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open_tables() {
        Syzygy::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/syzygy")).unwrap();
    }

    #[test]
    #[ignore = "needs ../shared/syzygy"]
    fn king_and_pawn_is_judged_as_the_tables_say_without_a_search() {
        open_tables();
        let mut tracer = rokade_engine::trace::Tracer::new(&ParamSet::default());
        for (result, values) in [(GameResult::Draw, 0..=0), (GameResult::WhiteWins, 100..=5_000)] {
            for game in PAWN.positions(result, 5_000).unwrap() {
                assert!(values.contains(&tracer.evaluate(game.position())), "{}", game.position());
            }
        }
    }

    #[test]
    #[ignore = "needs ../shared/syzygy"]
    fn drawn_endings_are_level() {
        open_tables();
        for ending in DRAWN {
            let sizes = scores_when_drawn(&ending, &ParamSet::default(), 8).unwrap();
            assert!(sizes.iter().all(|&size| size <= LEVEL), "{}: {sizes:?}", ending.name);
        }
    }

    #[test]
    #[ignore = "needs ../shared/syzygy"]
    fn a_rook_traps_a_knight_where_it_can() {
        open_tables();
        let ending = Ending { fits: has_no_capture, ..ROOK_AGAINST_KNIGHT };
        let won = mates(&ending, &ParamSet::default(), 20).unwrap().len();
        assert!(won >= 17, "{won}");
    }

    #[test]
    #[ignore = "needs ../shared/syzygy"]
    fn bishop_and_knight_mate() {
        open_tables();
        assert_eq!(mates(&BISHOP_AND_KNIGHT, &ParamSet::default(), 8).unwrap().len(), 8);
    }
}
