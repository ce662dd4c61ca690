//! Where a run stands, and why. Scripts rely on the names.

/// Declares an enum whose cases each have a name in JSON.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$case_doc:meta])* $case:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($(#[$case_doc])* $case,)* }

        impl $type {
            /// Every case.
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// Its name in JSON and in flags.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$case => $name,)* }
            }

            /// The names of all cases.
            pub fn names() -> Vec<&'static str> {
                vec![$($name),*]
            }

            /// The case of this name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|case| case.name() == name)
            }
        }
    };
}
pub(super) use named;

named! {
    /// Where a run stands.
    State {
        /// None of its pairs has been handed out since it was submitted or resumed.
        Queued = "queued",
        /// Being played.
        Running = "running",
        /// Waiting to be resumed.
        Paused = "paused",
        /// It reached its goal.
        Finished = "finished",
        /// Ended by hand.
        Stopped = "stopped",
        /// It could not be played.
        Failed = "failed",
    }
}

named! {
    /// The answer of a test.
    Verdict {
        /// The LLR crossed its upper bound.
        Accepted = "accepted",
        /// The LLR crossed its lower bound.
        Rejected = "rejected",
        /// It ended without crossing a bound.
        Inconclusive = "inconclusive",
    }
}

named! {
    /// Why a run ended or is paused.
    Reason {
        /// The LLR crossed a bound.
        BoundCrossed = "bound_crossed",
        /// All the pairs that were allowed are played.
        PairLimit = "pair_limit",
        /// The error bar is as narrow as was asked.
        MarginReached = "margin_reached",
        /// All pairs, or all but a few, had the same game twice.
        NoDifference = "no_difference",
        /// Somebody paused or stopped it.
        ByHand = "by_hand",
        /// The client that it was attached to went away.
        Interrupted = "interrupted",
        /// Its book gives no further opening that differs from all before.
        OutOfOpenings = "out_of_openings",
        /// Dev would be accepted, but base forfeited most of its games.
        Forfeits = "forfeits",
    }
}

named! {
    /// What came of asking for promotion, once dev was accepted.
    Promotion {
        /// Dev became the baseline.
        Promoted = "promoted",
        /// Base was no longer the baseline.
        BaselineMoved = "baseline_moved",
    }
}

impl State {
    /// Queued or running.
    pub const fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    /// Finished, stopped or failed.
    pub const fn has_ended(self) -> bool {
        matches!(self, Self::Finished | Self::Stopped | Self::Failed)
    }
}

impl Verdict {
    /// Whether no more pairs can change it.
    pub const fn is_final(self) -> bool {
        matches!(self, Self::Accepted | Self::Rejected)
    }
}
