//! Decides who plays which pair, and when a run has its verdict.
//!
//! The [`Scheduler`] does no I/O and reads no clock. Its host feeds it events with the time, then
//! calls [`Scheduler::poll`] until it returns nothing, and carries out each [`Effect`] in order.
//! The host must make everything that it stored durable before it sends anything, receipts
//! included. If storing fails, it starts a new scheduler from what is on disk.

mod activity;
mod anomaly;
mod audit;
mod dispatch;
mod effect;
mod goal;
mod groups;
mod ids;
mod joint;
mod lease;
mod needs;
mod referee;
mod restrictions;
mod results;
mod run;
mod scheduler;
mod session;
mod share;
mod tally;
mod wanted;

pub use activity::{Activity, Fleet, Obstacle};
pub use effect::{Effect, Fault};
pub use goal::{Conclusion, Goal, SAME_PLAY_PAIRS};
pub use ids::{JobId, PairIndex, RunId, SessionId, WorkerId};
pub use lease::{Claim, JobProgress};
pub use needs::Needs;
pub use results::{Receipt, Report};
pub use run::{RunPlan, RunProgress, StoredPair};
pub use scheduler::{Config, Scheduler};
pub use session::{Extras, Profile};
pub use tally::{Forfeit, GameOutcome, PairOutcome, Tally};
