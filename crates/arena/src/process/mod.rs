//! Running other people's programs.

mod affinity;
mod environment;
#[cfg(unix)]
mod family;
mod guarded;
#[cfg_attr(windows, path = "guardian_windows.rs")]
mod guardian;
#[cfg_attr(not(unix), path = "pipes_portable.rs")]
mod pipes;

pub(crate) use affinity::Pinned;
pub use environment::scrubbed;
pub use guarded::GuardedChild;
pub(crate) use pipes::Pipes;

/// One of a program's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}
