//! The coordinator: gRPC services in front of the scheduler and an SQLite store.
//!
//! One thread, the hub, owns the scheduler and the only connection that writes. Everything that
//! changes state is a closure sent to it; it runs them in batches, commits each batch once, and only
//! then lets answers and jobs out. Reads go to the database directly, and never wait for the hub.
//!
//! The protocol's messages stay in `api` and in the store's encoding, and SQL stays in `store`.
//! The rest works on plain values, and asks a run's kind instead of matching on it.

mod api;
mod auth;
mod error;
mod hub;
mod play;
mod server;
mod state;
mod store;
mod submit;
mod turns;
mod views;

#[doc(hidden)]
pub use self::server::private::make_private;
pub use server::{
    Certificate, Coordinator, DataFolder, Endpoint, LocalToken, Options, Outbox, Security,
    StartError,
};
