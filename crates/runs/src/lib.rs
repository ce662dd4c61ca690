//! Internal to Rokade, with no promise of stability: what a run is.
//!
//! A client makes a [`Request`], which the coordinator pins into a [`Spec`]. Workers play its
//! [`Job`]s, and people see a [`Run`]. All that depends on the kind of a run is in [`kinds`].
//!
//! These are plain values. Nothing here does I/O, or knows of the protocol or the database.

#![doc(hidden)]
#![warn(unreachable_pub)]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod about;
mod change;
mod check;
mod edit;
mod error;
#[cfg(feature = "examples")]
pub mod examples;
mod external;
mod features;
mod job;
pub mod kinds;
mod lineup;
mod made_openings;
mod player;
pub mod pool;
mod requirements;
mod spec;
mod stages;
mod subject;
mod view;

pub use about::{About, MAX_NOTES, MAX_PRESETS, Preset};
pub use change::Change;
pub use check::{check_name, check_opponents, check_promotion, check_text};
pub use edit::{Edit, Event, FieldChange};
pub use error::{Error, Result};
pub use external::{Binary, EngineOption, ExternalEngine, File, MAX_FILES, Patch, Program, Source};
pub use features::{Feature, Features};
pub use job::{Assignment, EncodedPair, Job, JobConditions, PlayedPair};
pub use kinds::{Goal, Kind};
pub use lineup::Lineup;
pub use made_openings::{Genfens, MadeOpening, MadeOpenings, OpeningRule};
pub use player::{Engine, Parameters, Player, RequestedPlayer, Start, Values};
pub use requirements::{COMPILERS, CPU_FLAGS, Compiler, Requirements};
pub use rokade_scheduler::{RunId, Tally, WorkerId};
pub use spec::{BUILT_IN_BOOK, Build, PinnedBook, Request, RequestedBook, Spec, order_name};
pub use stages::MAX_LATER_STAGES;
pub use view::*;
