//! Enumerations. The database holds these numbers too.

use rokade_runs::{Promotion, Reason, Role, State, Verdict};

use crate::v1;

/// The protocol's `Unspecified` is `None`.
macro_rules! same_cases {
    ($ours:ident, $wire:ident: $($case:ident),*) => {
        #[doc(hidden)]
        impl From<$ours> for v1::$wire {
            fn from(value: $ours) -> Self {
                match value { $($ours::$case => Self::$case,)* }
            }
        }

        #[doc(hidden)]
        impl From<Option<$ours>> for v1::$wire {
            fn from(value: Option<$ours>) -> Self {
                value.map_or(Self::Unspecified, Self::from)
            }
        }

        #[doc(hidden)]
        impl From<v1::$wire> for Option<$ours> {
            fn from(value: v1::$wire) -> Self {
                match value {
                    v1::$wire::Unspecified => None,
                    $(v1::$wire::$case => Some($ours::$case),)*
                }
            }
        }
    };
}

same_cases!(State, RunState: Queued, Running, Paused, Finished, Stopped, Failed);
same_cases!(Verdict, Verdict: Accepted, Rejected, Inconclusive);
same_cases!(Reason, Reason: BoundCrossed, PairLimit, MarginReached, NoDifference, ByHand,
    Interrupted, OutOfOpenings, Forfeits);
same_cases!(Promotion, Promotion: Promoted, BaselineMoved);
same_cases!(Role, Role: Admin, User, Worker, Viewer);
