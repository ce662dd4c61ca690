//! What the coordinator shows of its runs, its workers and itself. Times are seconds since 1970.

mod cluster;
mod data;
mod detail;
mod diff;
mod files;
mod filter;
mod games;
mod run;
mod sets;
mod shared;
mod state;

pub use self::cluster::{Fleet, Machine, Role, Server, Snapshot, Token, Worker};
pub use self::data::{DataFold, DataSummary, SCORE_CLASSES};
pub use self::detail::{Contribution, RunDetail, TuneReport, TunedValue};
pub use self::diff::{Diff, FileDiff, MAX_DIFF_BYTES};
pub use self::files::StoredFile;
pub use self::filter::RunFilter;
pub use self::games::{FoundPair, FoundPairs, GameFilter, RESULTS};
pub use self::run::{Activity, ClockScaling, Difference, Incident, Run, SetupFailure, Standing};
pub use self::sets::{Baseline, ParameterSet};
pub use self::shared::{BatchReport, ChangeRow, Sharing};
pub use self::state::{Promotion, Reason, State, Verdict};
