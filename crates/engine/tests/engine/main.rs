//! The engine through its public interface.

mod evaluation;
mod limits;
mod params;
mod search;
mod uci;

use rokade_chess::{Game, Position};
use rokade_engine::{Control, Engine, EngineConfig, Limits, ParamSet, SearchResult};

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
/// Nine queens a side, all within reach of each other: quiescence has no natural end here.
const QUEENS: &str = "r1b1kb1r/3nqn2/qqqqqqqq/8/8/QQQQQQQQ/3NQN2/R1B1KB1R w - -";

fn engine_with(threads: usize, params: &ParamSet) -> Engine {
    Engine::new(EngineConfig { threads, hash_mb: 1 }, params).unwrap()
}

fn engine() -> Engine {
    engine_with(1, &ParamSet::default())
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(Position::from_fen(fen).unwrap());
    for san in moves.split_whitespace() {
        game.try_play(game.position().parse_san(san).unwrap()).unwrap();
    }
    game
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn depth(depth: u8) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

fn search(engine: &mut Engine, game: &Game, limits: Limits) -> SearchResult {
    let result = engine.search(game, &limits, &Control::default()).unwrap();
    assert!(game.position().is_legal(result.best_move), "{result:?} in {}", game.position());
    result
}

/// Plays both sides until the game ends or has `plies` moves.
fn play(engine: &mut Engine, game: &mut Game, limits: Limits, plies: usize) -> Vec<SearchResult> {
    let mut results = Vec::new();
    while game.outcome().is_none() && results.len() < plies {
        let result = search(engine, game, limits);
        game.try_play(result.best_move).unwrap();
        results.push(result);
    }
    results
}
