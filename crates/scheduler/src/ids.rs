//! Identifiers, each a type of its own.

use std::fmt;

macro_rules! id {
    ($(#[$doc:meta] $name:ident),* $(,)?) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

id! {
    /// A test or a match.
    RunId,
    /// A pair's place in its run, from 0.
    PairIndex,
    /// Some pairs of one run, leased to one session.
    JobId,
    /// A worker as its record knows it: the same after a restart.
    WorkerId,
}

/// One process of a worker: the same after a reconnection, but not after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    /// Whose process it is.
    pub worker: WorkerId,
    /// Drawn by the process when it starts.
    pub nonce: u64,
}
