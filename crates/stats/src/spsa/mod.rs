//! SPSA: tuning many parameters at once from the results of pairs.
//!
//! A [`Plan`] says what is tuned and for how long. Its constants come from [`defaults`], or from a
//! file by [`parse`]. A [`Tuner`] is a pure function of its plan and of the results pushed so far,
//! and is the same on every platform.
//!
//! ```
//! use rokade_stats::spsa::{self, Plan, Tuner};
//!
//! let parameters = spsa::parse(b"Margin, 50, 0, 200, 10, 0.002")?;
//! let plan = Plan { parameters, segments: vec![1000], lag: 16, average: false, seed: 1 };
//! let mut tuner = Tuner::new(plan)?;
//! while let Some([plus, minus]) = tuner.values(tuner.pairs()) {
//!     tuner.push(if plus[0] > minus[0] { 1 } else { -1 });
//! }
//! let margin = &tuner.report().values[0];
//! assert!(margin.value - margin.start > 2.0 * margin.noise);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
mod history;
mod plan;
mod random;
mod report;
mod rule;
mod schedule;
mod state;
mod text;
mod tuner;

pub use file::{MAX_FILE_BYTES, ParseError, parse};
use plan::MAX_PARAMETERS;
pub use plan::{MAX_LAG, MAX_PAIRS, Parameter, Plan, SpsaError};
pub use report::{Outcome, Report};
pub use rule::{Declaration, classic, default_lag, defaults, defaults_at_lag};
pub use tuner::Tuner;
