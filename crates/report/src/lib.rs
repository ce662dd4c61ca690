//! Internal to Rokade, with no promise of stability: runs and workers as text, JSON and plots.
//!
//! The commands, the dashboard, the pages and the webhook all take their words from here. Each
//! function is pure: it takes a view, and knows no connection, no terminal and no flag.

#![doc(hidden)]
#![warn(unreachable_pub)]
#![allow(missing_docs, reason = "an internal crate documents what a name does not say")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod approval;
mod batch;
pub mod blocks;
mod board;
pub mod breakdown;
mod closer_look;
mod conditions;
pub mod data;
pub mod diff;
mod figures;
pub mod fit;
mod forfeits;
mod game;
mod head_to_head;
mod history;
mod incidents;
pub mod json;
mod kinds;
mod list;
mod overview;
mod pgn;
mod players;
mod plot;
mod race;
mod result;
mod shared;
pub mod stages;
mod standings;
mod tested;
pub mod text;
mod time_left;
mod tone;
mod tune;
pub mod workers;

pub use self::approval::programs;
pub use self::board::{Board, BoardLine};
pub use self::closer_look::CloserLook;
pub use self::conditions::setting;
pub use self::figures::{Figures, bounds, sprt_json};
pub use self::game::{Forfeit, Game};
pub use self::head_to_head::HeadToHead;
pub use self::history::deed;
pub use self::kinds::{board, head_to_head, plots, rating_table};
pub use self::list::list;
pub use self::overview::{Gauge, Overview, health};
pub use self::pgn::Pgn;
pub use self::plot::Plot;
pub use self::result::{Report, findings, introduction, summary};
pub use self::tested::Tested;
pub use self::time_left::{pairs_left, speed_text};
pub use self::tone::Tone;
pub use self::tune::values as tuned_values;
