//! What every request has at hand.

use std::sync::Arc;

use rokade_client::Connection;
use tokio::sync::Semaphore;

/// Each holds its run's book in memory.
pub(crate) const DOWNLOADS: usize = 4;

/// Who sees the pages without a token.
#[derive(Clone, Copy)]
pub enum Audience {
    Nobody,
    /// Those who ask for them under a name of this machine.
    Local,
    Everybody,
}

pub(crate) struct Site {
    /// A viewer's connection, for those who need no token.
    pub guest: Connection,
    pub audience: Audience,
    pub downloads: Arc<Semaphore>,
}
