//! Training positions from games, and evaluation weights fitted to them.
//!
//! A [`Writer`] stores the quiet positions of games, a [`Reader`] reads those and other people's
//! files, and [`fit`] turns such files into a parameter set.
//!
//! ```no_run
//! use rokade_engine::Control;
//! use rokade_fit::{FitOptions, fit};
//!
//! let fitted = fit(&["games.data"], &FitOptions::default(), &Control::default(), |_| {})?;
//! std::fs::write("fitted.toml", fitted.params.to_toml())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod data;
mod train;

pub use data::{Format, LabelledGame, ReadError, Reader, Sample, Totals, Writer};
pub use train::{FitError, FitOptions, Fitted, Loss, Progress, Report, fit, fit_ahead};
