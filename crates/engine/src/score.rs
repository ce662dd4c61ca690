//! The value of a position.

use std::{fmt, ops::Neg};

/// The value of having mated. Each ply before the mate takes one off.
pub(crate) const MATE: i32 = 32_000;
/// Values from here up are mates.
pub(crate) const MATE_BOUND: i32 = 31_000;
/// Beyond every value.
pub(crate) const INFINITE: i32 = MATE + 1;
/// The largest evaluation, far enough below the mates that no margin added to it reaches them.
pub(crate) const MAX_EVAL: i32 = 20_000;

#[inline(always)]
pub(crate) fn is_mate(value: i32) -> bool {
    value.abs() >= MATE_BOUND
}

/// The value of a position to the side to move: centipawns, or the distance to a mate.
/// A greater score is a better one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i16);

impl Score {
    pub(crate) fn new(value: i32) -> Self {
        Self(value.clamp(-MATE, MATE) as i16)
    }

    /// The stored form: centipawns, or ±(32,000 − plies) for a mate within 1,000 plies.
    pub const fn raw(self) -> i16 {
        self.0
    }

    /// The score with this stored form.
    pub const fn from_raw(raw: i16) -> Self {
        Self(raw)
    }

    /// The moves until mate, negative when the side to move is mated. `None` for centipawns.
    pub fn mate_in(self) -> Option<i32> {
        let value = i32::from(self.0);
        let plies = (MATE - value.abs()).max(0);
        is_mate(value).then(|| (plies + 1) / 2 * value.signum())
    }
}

/// The same score as the other side sees it.
impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// As in UCI: `cp 25` or `mate -3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}
