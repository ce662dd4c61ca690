//! The coordinator: gRPC services in front of the scheduler and an SQLite store.
//!
//! One thread, the hub, owns the scheduler and the only connection that writes. Everything that
//! changes state is a closure sent to it; it runs them in batches, commits each batch once, and only
//! then lets answers and jobs out. Reads go to the database directly, and never wait for the hub.

mod access;
mod clocks;
mod context;
mod error;
mod folder;
mod handover;
mod hub;
mod library;
mod lineup;
mod outbox;
mod players;
mod server;
mod service;
mod session;
mod sets;
mod shared;
mod store;
mod submission;
mod text;
mod ticket;
mod tls;
mod trail;
mod tune;
mod view;

pub use error::StartError;
pub use folder::{DataFolder, Endpoint, LocalToken};
pub use outbox::Outbox;
pub use server::{Coordinator, Options};
pub use tls::{Certificate, Security};
