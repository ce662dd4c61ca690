//! Internal to Rokade, with no promise of stability: the web pages, the metrics and the webhook.
//!
//! The pages are a client of the coordinator like any other, with the visitor's token, so they can
//! show and do nothing that the token could not.

#![doc(hidden)]
#![warn(unreachable_pub)]
#![allow(missing_docs, reason = "an internal crate documents what a name does not say")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod auth;
mod download;
mod error_page;
mod fields;
mod forms;
mod frame;
mod layout;
mod listener;
mod metrics;
mod pages;
mod routes;
mod site;
mod svg;
pub mod webhook;

pub use self::routes::Pages;
pub use self::site::{Audience, PublicUrl};
