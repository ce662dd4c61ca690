//! Rokade's embedded engine: a Lazy SMP search over a tapered evaluation, in which every weight
//! and margin is a run-time parameter.
//!
//! With one thread and no wall clock, a search depends only on the parameters, the hash size and
//! the searches since [`Engine::new_game`], and is the same on every machine.
//!
//! ```
//! use rokade_chess::{Game, Position};
//! use rokade_engine::{Control, Engine, EngineConfig, Limits, ParamSet};
//!
//! let mut engine = Engine::new(EngineConfig { threads: 1, hash_mb: 1 }, &ParamSet::default())?;
//! let game = Game::new(Position::from_fen("7k/8/6K1/8/8/8/8/R7 w - -")?);
//! let limits = Limits { nodes: Some(1_000), ..Limits::default() };
//! let result = engine.search(&game, &limits, &Control::default()).expect("White has a move");
//! assert_eq!((result.best_move.to_string(), result.score.mate_in()), ("a1a8".into(), Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod control;
mod engine;
mod eval;
mod limits;
pub mod params;
mod pool;
mod score;
mod search;
mod table;
pub mod uci;

pub use bench::{BenchReport, bench, bench_with};
pub use control::Control;
pub use engine::{Engine, EngineConfig, EngineError, MAX_HASH_MB, MAX_THREADS, SearchResult};
pub use eval::trace;
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use params::{ParamError, ParamInfo, ParamSet};
pub use score::Score;
