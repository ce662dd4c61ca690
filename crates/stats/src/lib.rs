//! Statistics for chess-engine matches that are played in pairs of games.
//!
//! A [`Penta`] counts the pairs by score, an [`Estimate`] turns it into Elo, and an [`Sprt`] says
//! when it is enough for a verdict. Verdicts rest only on IEEE arithmetic and the `libm` crate, so
//! they are the same on every platform. [`spsa`] tunes parameters from the same pairs.
//!
//! ```
//! use rokade_stats::{Decision, Estimate, Model, Penta, Sprt};
//!
//! let penta = Penta::new([52, 2212, 5759, 2484, 57]);
//! let sprt = Sprt::new(Model::Normalized, 0.0, 2.0, 0.05, 0.05)?;
//! assert_eq!(format!("{:.3}", sprt.llr(&penta).unwrap()), "2.943");
//! assert_eq!(sprt.decide(&penta), None);
//! assert_eq!(sprt.decide(&Penta::new([52, 2212, 5759, 2485, 57])), Some(Decision::Accept));
//! assert_eq!(format!("{:.1}", Estimate::of(&penta).elo.unwrap()), "4.6");
//! # Ok::<(), rokade_stats::SprtError>(())
//! ```

mod adjusted;
mod estimate;
mod forecast;
mod likelihood;
mod model;
mod penta;
mod rating;
mod sample;
mod sprt;
pub mod spsa;
mod walk;

pub use adjusted::{Adjusted, Interval};
pub use estimate::Estimate;
pub use forecast::{Length, Plan};
pub use model::{Model, ParseModelError};
pub use penta::{ParsePentaError, Penta};
pub use rating::{Rating, ratings};
pub use sprt::{Decision, Sprt, SprtError};
