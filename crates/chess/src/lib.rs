//! The rules of chess and Chess960 on bitboards, and their notations.
//!
//! ```
//! use rokade_chess::{Color, Game, Outcome, Position};
//!
//! let mut game = Game::new(Position::start());
//! for san in ["f3", "e5", "g4", "Qh4#"] {
//!     game.try_play(game.position().parse_san(san)?)?;
//! }
//! assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::Black }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attacks;
mod bitboard;
pub mod cpu;
pub mod epd;
mod game;
mod move_list;
mod moves;
mod outcome;
mod perft;
pub mod pgn;
mod piece;
mod position;
mod square;

pub use bitboard::{Bitboard, Squares};
pub use game::Game;
pub use move_list::MoveList;
pub use moves::Move;
pub use outcome::{GameResult, Outcome};
pub use perft::{perft, perft_on};
pub use piece::{Color, Piece};
pub use position::{
    FenError, IllegalMove, Position, San, SanError, SetupError, UciMove, UciMoveError,
};
pub use square::Square;
