//! Internal to Rokade: nothing in this crate is promised to stay.
//!
//! Every file that a person saved is opened here. `Input` unpacks it, and gives its bytes, its text
//! or its numbered lines. [`decode`] gives the text of bytes that are in memory already, and
//! [`pasted`] undoes what a web page does to text.

#![doc(hidden)]
#![warn(unreachable_pub)]

#[cfg(feature = "archives")]
mod file;
pub mod pasted;
#[cfg(feature = "archives")]
pub mod source;
mod text;

#[cfg(feature = "archives")]
pub use file::{Error, Input, Lines, Rules};
pub use text::decode;
