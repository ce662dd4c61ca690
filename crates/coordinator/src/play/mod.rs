//! The pairs of an active run: who plays each, whether its games are sound, and what counting it
//! does. This reads the store, and writes only what a counted pair adds.

mod books;
mod check;
mod context;
mod fold;
mod openings;
mod supply;

pub(crate) use self::books::BookCache;
pub(crate) use self::context::RunContext;
pub(crate) use self::fold::RunFold;
