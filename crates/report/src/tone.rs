//! Colour, as a meaning.

use rokade_runs::{State, Verdict};

/// What colour says of a thing. The words always say it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Busy,
    Wary,
    Calm,
}

impl Tone {
    /// That of a run.
    pub(crate) fn of(state: State, verdict: Option<Verdict>) -> Self {
        match (state, verdict) {
            (State::Running, _) => Self::Busy,
            (State::Queued | State::Paused, _) => Self::Wary,
            (State::Failed, _) | (_, Some(Verdict::Rejected)) => Self::Bad,
            (_, Some(Verdict::Accepted)) => Self::Good,
            _ => Self::Calm,
        }
    }
}
