//! Why a coordinator did not start.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a coordinator did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// Another coordinator has the data folder.
    #[error("another coordinator is running on {0}")]
    Locked(PathBuf),
    /// A file could not be read or written.
    #[error("cannot use {0}: {1}")]
    File(PathBuf, io::Error),
    /// The database could not be opened.
    #[error("cannot open {0}: {1}")]
    Database(PathBuf, String),
    /// The address could not be bound.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The certificate or its key is not usable.
    #[error("cannot set up TLS: {0}")]
    Tls(String),
}
