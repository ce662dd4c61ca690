//! Portable Game Notation: a lenient reader of main lines, and a strict writer.
//!
//! ```
//! use rokade_chess::pgn::{Reader, Writer};
//!
//! let game = Reader::new("1.e4 {best by test} e5 (1...c5 $1) 2.Nf3!").next().unwrap()?.game;
//!
//! let mut out = String::new();
//! let mut writer = Writer::new(&mut out);
//! writer.tag("Result", "*");
//! let mut text = writer.movetext(game.start());
//! for &mv in game.moves() {
//!     text.try_push(mv)?;
//! }
//! text.finish(None);
//! assert_eq!(out, "[Result \"*\"]\n\n1. e4 e5 2. Nf3 *\n\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boundary;
mod error;
mod lexer;
mod outline;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use error::{Problem, ReadError};
pub use outline::Outline;
pub use reader::{Reader, Record};
pub(crate) use reader::{parse_move, read_moves};
pub use writer::{Movetext, Writer};
