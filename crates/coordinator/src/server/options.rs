//! A coordinator's settings.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use crate::Security;

/// A coordinator's settings. The default suits one that lives inside a single command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// Where to answer health checks without TLS, besides on `listen`.
    pub health: Option<SocketAddr>,
    /// How connections are protected.
    pub security: Security,
    /// This machine's name, which stands for a wildcard `listen` in the address that others get.
    pub host: String,
    /// `host` stands for any `listen`.
    pub always_by_host: bool,
    /// It is a `serve`. Any other coordinator ends when a `serve` wants its folder.
    pub persistent: bool,
    /// A lease ends after this long without progress.
    pub lease_timeout: Duration,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again.
    pub audit_rate: f64,
    /// Each run that ends goes into the [`Outbox`](crate::Outbox).
    pub outbox: bool,
    /// A new run that brings code reaches no worker until somebody approves it.
    pub require_approval: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            health: None,
            security: Security::Plaintext,
            host: "localhost".to_owned(),
            always_by_host: false,
            persistent: false,
            lease_timeout: Duration::from_secs(30),
            audit_rate: 0.01,
            outbox: false,
            require_approval: false,
        }
    }
}
