//! Internal to Rokade, with no promise of stability: games as files for a trainer.
//!
//! An [`Exporter`] takes games one at a time, and hands whole [`Part`]s to its [`Files`]. A
//! [`Manifest`] records them, so that a later export can go on from there.

#![doc(hidden)]
#![warn(unreachable_pub)]
#![allow(missing_docs, reason = "an internal crate documents what a name does not say")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod exporter;
mod manifest;
mod parts;
mod positions;
mod settings;
mod shuffle;
mod viri;

pub use self::exporter::{Exporter, Totals};
pub use self::manifest::{Heading, Manifest, WrittenFile};
pub use self::parts::{Files, Part};
pub use self::settings::{Filter, Format, Settings};
