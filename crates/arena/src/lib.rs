//! Plays one pair of games, and checks one that was played elsewhere.
//!
//! An [`OpeningPlan`] gives each pair of a run its opening from a [`Book`]. A [`Table`] plays that
//! opening twice between two [`Player`]s, [`check_pair`] replays the [`PairRecord`], and
//! [`write_pgn`] exports its games. A player is the embedded engine or a [`UciEngine`], which
//! [`probe`] tries out beforehand.
//!
//! ```
//! use rokade_arena::{
//!     Adjudication, Book, Limit, OpeningPlan, Order, PairSetup, Player, Table, check_pair,
//! };
//! use rokade_engine::{Control, ParamSet};
//!
//! let book = Book::builtin();
//! let mut plan = OpeningPlan::new(book.clone(), Order::Random, 7);
//! let dev = Player::new(ParamSet::default(), Limit::Nodes(200));
//! let base = Player::new(ParamSet::textbook(), Limit::Nodes(200));
//! let setup = PairSetup {
//!     players: [&dev, &base],
//!     opening: &book.opening(&plan.opening(0))?,
//!     chess960: book.is_chess960(),
//!     adjudication: Adjudication::default(),
//! };
//!
//! let pair = Table::new().play_pair(&setup, &Control::default())?;
//! check_pair(&setup, &pair)?;
//! assert!(pair.same_play(&Table::new().play_pair(&setup, &Control::default())?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod book;
mod check;
mod dice;
mod digest;
mod fingerprint;
mod limit;
mod material;
mod plan;
mod play;
mod player;
mod process;
mod record;
mod referee;
mod setting;
mod syzygy;
mod time_control;
mod uci;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use book::{
    Book, BookError, BookFormat, BookReport, GenerateError, GenerateOptions, MAX_BOOK_BYTES,
    generate_book,
};
pub use check::{CheckError, Fault, check_game, check_pair};
pub use digest::{Digest, DigestError};
pub use fingerprint::{fingerprint, reproduces};
pub use limit::Limit;
pub use plan::{OpeningPlan, OpeningRef, Order, VariedOpenings};
#[doc(hidden)]
pub use plan::{RandomLine, RandomOpenings, RandomPlies, StartPosition};
pub use play::{LastSearch, PairSetup, PlayError, Table};
pub use player::{Player, PlayerEngine, UciEngine};
pub use process::{GuardedChild, scrubbed};
pub use record::{DecodeError, Ending, GameRecord, PairRecord, PgnHeader, PlayedMove, write_pgn};
pub use setting::SettingError;
pub use syzygy::{Syzygy, SyzygyError};
pub use time_control::TimeControl;
pub use uci::{EngineInfo, OptionKind, SetupError, Tried, UciOption, probe, try_out};
#[doc(hidden)]
pub use uci::{fuzz_engine_output, genfens};
