//! The coordinator: gRPC services in front of the scheduler and an SQLite store.
//!
//! One thread, the hub, owns the scheduler and the only connection that writes. Everything that
//! changes state is a closure sent to it; it runs them in batches, commits each batch once, and only
//! then lets answers and jobs out. Reads go to the database directly, and never wait for the hub.

mod api;
mod auth;
mod error;
mod hub;
mod play;
mod server;
mod state;
mod store;
mod submit;
mod text;
mod views;

pub use error::StartError;
pub use server::folder::{DataFolder, Endpoint, LocalToken};
pub use server::outbox::Outbox;
pub use server::tls::{Certificate, Security};
pub use server::{Coordinator, Options};
