//! A run as a TOML file. Its keys are the flags' names.

mod goal;
mod player;
mod read;
mod write;

pub(crate) use self::read::read;
pub(crate) use self::write::document;

const FORMAT: i64 = 1;
