//! The settings of a run. Each is declared once, as a flag, and a spec file's keys are read through
//! the same declarations.

mod bounds;
mod conditions;
mod datagen;
mod keys;
mod layers;
mod limits;
mod or_off;
mod player;
mod retyped;

pub use self::bounds::{Amendments, BoundsArgs};
pub use self::conditions::Conditions;
pub use self::datagen::DatagenSettings;
pub(crate) use self::keys::summary;
pub use self::keys::{Given, definition, parse};
pub(crate) use self::layers::in_force;
pub use self::layers::{layered, typed};
pub use self::limits::Limits;
pub(crate) use self::limits::default_limit;
pub(crate) use self::or_off::OrOff;
pub use self::player::{PlayerSettings, ProgramSettings};
pub use self::retyped::retyped;
pub(crate) use self::retyped::retyped_setting;
