//! The coordinator, its tokens and its workers.

use rokade_arena::Digest;

use super::state::named;
use crate::{Build, Features, Run, RunDetail, RunId, State, WorkerId};

/// The cluster at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// Its workers.
    pub fleet: Fleet,
    /// The active runs, newest first; then the others, the last to end or be paused first.
    pub runs: Vec<Run>,
    /// How many runs there are in each state that has any.
    pub states: Vec<(State, u64)>,
    /// The one run that was asked for, in place of `runs` and `states`.
    pub detail: Option<RunDetail>,
}

/// The connected workers, taken together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fleet {
    /// Worker processes.
    pub workers: u32,
    /// Their cores.
    pub cores: u64,
    /// Those that have a pair to play.
    pub busy_cores: u64,
    /// Workers that are quarantined, and so not connected.
    pub quarantined: u32,
    /// Of all runs, over the last half minute or so.
    pub games_per_second: f64,
    /// Games stored since the coordinator started.
    pub games_stored: u64,
    /// Why the coordinator cannot write, if it cannot.
    pub storage_error: Option<String>,
    /// Ended runs that the webhook has yet to be told of.
    pub undelivered: u64,
}

/// What a worker says of itself when it connects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    /// With its token's user, this names the worker across restarts.
    pub name: String,
    /// The name of its computer.
    pub host: String,
    /// Its operating system and CPU architecture, such as `linux-x86_64`.
    pub platform: String,
    /// Its embedded engine.
    pub build: Build,
    /// What it knows how to play.
    pub features: Features,
    /// Cores that it fills.
    pub cores: u32,
    /// Memory that it gives to games.
    pub memory_mb: u64,
    /// Bench speed of one core while all are busy. Without it the worker gets no wall-clock games.
    pub nps: Option<u64>,
    /// It plays this run and no other.
    pub only_run: Option<RunId>,
    /// It builds and runs the programs that runs bring.
    pub allow_external: bool,
    /// It has all Syzygy tables for up to this many pieces.
    pub syzygy_pieces: u32,
    /// It confines the programs that runs bring.
    pub sandboxed: bool,
    /// Those that it has, if it runs such programs.
    pub compilers: Vec<crate::Compiler>,
    /// Those of [`CPU_FLAGS`](crate::CPU_FLAGS) that it has.
    pub cpu_flags: Vec<String>,
}

/// A worker's record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worker {
    /// Counts up from 1.
    pub id: WorkerId,
    /// The user of its token.
    pub user: String,
    /// As of its last connection.
    pub machine: Machine,
    /// At least one of its processes is connected.
    pub connected: bool,
    /// Its pairs that are stored.
    pub pairs: u64,
    /// When it last connected or disconnected.
    pub seen_at: i64,
    /// It is turned away.
    pub quarantined: bool,
    /// Why it was last quarantined. This stays on record after it is let back in.
    pub quarantine_reason: Option<String>,
}

/// What a coordinator is, and who the caller is to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// The engine that new runs are pinned to.
    pub build: Build,
    /// The kinds of run and the settings that it knows.
    pub features: Features,
    /// It is a `rokade serve`, and so outlives the command that talks to it.
    pub persistent: bool,
    /// The caller's token, unless the coordinator speaks to its own program.
    pub caller: Option<Token>,
    /// Where other machines reach it.
    pub url: String,
    /// The SHA-256 of its certificate, if it generated that itself.
    pub pin: Option<Digest>,
    /// Where its pages are, if it serves any.
    pub pages_url: Option<String>,
}

named! {
    /// What a token allows.
    Role {
        /// Everything.
        Admin = "admin",
        /// Reading, and submitting and changing one's own runs and sets.
        User = "user",
        /// Playing games, and fetching what they need.
        Worker = "worker",
        /// Reading.
        Viewer = "viewer",
    }
}

/// A token's record, without its secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Unique among the tokens that are not revoked.
    pub name: String,
    /// Whose runs, sets and workers it acts for.
    pub user: String,
    /// What it allows.
    pub role: Role,
    /// It is a user's, and may approve other users' runs.
    pub is_approver: bool,
    /// When it was made.
    pub created_at: i64,
    /// When it was revoked.
    pub revoked_at: Option<i64>,
}

impl Token {
    /// Whether it may pause, stop or edit a run of this user.
    pub fn may_change(&self, owner: &str) -> bool {
        self.role == Role::Admin || self.role == Role::User && self.user == owner
    }

    /// Whether it may approve a run of this user.
    pub fn may_approve(&self, owner: &str) -> bool {
        self.role == Role::Admin || self.is_approver && self.user != owner
    }
}
