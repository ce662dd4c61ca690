//! A run as a TOML file. Its keys are the flags' names.

mod changes;
mod datagen;
mod goal;
mod player;
mod read;
mod table;
mod write;

pub use self::read::read;
pub(crate) use self::table::line;
pub use self::write::document;

const FORMAT: i64 = 1;
