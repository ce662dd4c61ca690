//! The pages.

mod baseline;
mod run;
mod runs;
mod workers;

pub(super) use self::baseline::page as baseline;
pub(super) use self::run::{id as run_id, page as run};
pub(super) use self::runs::page as runs;
pub(super) use self::workers::page as workers;
