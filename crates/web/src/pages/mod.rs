//! The pages.

mod baseline;
mod diff;
mod game;
mod games;
mod run;
mod runs;
mod workers;

pub(crate) use self::baseline::page as baseline;
pub(crate) use self::diff::page as diff;
pub(crate) use self::game::page as game;
pub(crate) use self::games::{filter as game_filter, page as games};
pub(crate) use self::run::{heading as run_heading, name as run_name, page as run};
pub(crate) use self::runs::page as runs;
pub(crate) use self::workers::page as workers;
