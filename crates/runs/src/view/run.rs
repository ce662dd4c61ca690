//! A run as clients see it.

use crate::{
    BatchReport, Event, Promotion, Reason, RunId, Sharing, Spec, State, Tally, Verdict, WorkerId,
};

/// A run as it stands. A list leaves out its long parts: differences, incidents, the set-up
/// failure, notes, history, tuned parameters, a batch's changes, and external engines' settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Counts up from 1, and is never reused.
    pub id: RunId,
    /// Who submitted it.
    pub user: String,
    /// What it plays.
    pub spec: Spec,
    /// The same spec gives the same games.
    pub reproducible: bool,
    /// The run whose end started this one.
    pub parent: Option<RunId>,
    /// The run that this one's end started. Extending a run clears it.
    pub successor: Option<RunId>,
    /// Where it stands.
    pub state: State,
    /// It brings code, or its batch does, and no worker gets it until somebody approves it.
    pub awaits_approval: bool,
    /// Its successor's, if it has one that is not a later stage.
    pub verdict: Option<Verdict>,
    /// Why it ended or is paused, unless it failed.
    pub reason: Option<Reason>,
    /// Why it failed.
    pub error: Option<String>,
    /// The counted pairs, from the side of each pair's first player.
    pub tally: Tally,
    /// The counted pairs of each two players that have met, if its kind keeps them apart.
    pub standings: Vec<Standing>,
    /// Set if its pairs are those of a pool.
    pub sharing: Option<Sharing>,
    /// How its changes stand, if it is a batch.
    pub batch: Option<BatchReport>,
    /// Where dev's parameters differ from base's.
    pub differences: Vec<Difference>,
    /// What came of asking for promotion.
    pub promotion: Option<Promotion>,
    /// Its result is saved as the set that its goal names.
    pub saved: bool,
    /// Things that a reader of the result should know.
    pub warnings: Vec<String>,
    /// A worker that played some of its counted pairs has been quarantined since.
    pub flagged: bool,
    /// Some or all of its games were pruned.
    pub pruned: bool,
    /// For each side and cause, the latest game that an engine forfeited.
    pub incidents: Vec<Incident>,
    /// The last job that a worker could not play, until the run is resumed.
    pub setup_failure: Option<SetupFailure>,
    /// How wall clocks were scaled, once a worker has had any.
    pub clock_scaling: Option<ClockScaling>,
    /// Present while it is queued or running.
    pub activity: Option<Activity>,
    /// The latest things that people did to it, the oldest first.
    pub history: Vec<Event>,
    /// When it was submitted.
    pub created_at: i64,
    /// When it ended.
    pub ended_at: Option<i64>,
}

impl Run {
    /// A run that was submitted in 1970, and that nothing has happened to.
    pub fn new(id: RunId, user: String, spec: Spec) -> Self {
        Self {
            id,
            user,
            spec,
            reproducible: false,
            parent: None,
            successor: None,
            state: State::Queued,
            awaits_approval: false,
            verdict: None,
            reason: None,
            error: None,
            tally: Tally::default(),
            standings: Vec::new(),
            sharing: None,
            batch: None,
            differences: Vec::new(),
            promotion: None,
            saved: false,
            warnings: Vec::new(),
            flagged: false,
            pruned: false,
            incidents: Vec::new(),
            setup_failure: None,
            clock_scaling: None,
            activity: None,
            history: Vec::new(),
            created_at: 0,
            ended_at: None,
        }
    }

    /// The run of the stage after its own, once that has been started.
    pub fn next_stage(&self) -> Option<RunId> {
        self.successor.filter(|_| !self.spec.later_stages.is_empty())
    }

    /// The run that tests its result, and whose verdict is its own.
    pub fn verification(&self) -> Option<RunId> {
        self.successor.filter(|_| self.spec.later_stages.is_empty())
    }

    /// What it waits for, if it is active and not being played.
    pub fn waiting_for(&self) -> Option<&str> {
        self.activity.as_ref()?.waiting_for.as_deref()
    }
}

/// How two players did against each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// Two places among the run's players, the lower first.
    pub players: [u32; 2],
    /// From the first player's side.
    pub tally: Tally,
}

/// A parameter in which two embedded players differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Its name.
    pub name: String,
    /// Dev's value.
    pub dev: i32,
    /// Base's value.
    pub base: i32,
}

/// A game that an engine forfeited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    /// The pair's index.
    pub pair: u64,
    /// 1 or 2, as in PGN.
    pub game: u32,
    /// The engine's place among the run's players.
    pub player: u32,
    /// `time`, `crash`, `stall` or `illegal_move`.
    pub cause: String,
    /// One line on what happened, then the end of the engine's output.
    pub report: String,
    /// The name of the worker that played it.
    pub worker: String,
}

/// Why a worker could not play a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupFailure {
    /// The worker's name.
    pub worker: String,
    /// One line.
    pub error: String,
    /// The end of a build's or an engine's output.
    pub log: String,
}

/// How a run's wall clocks were scaled to its workers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClockScaling {
    /// The bench speed at which they are as the spec says.
    pub reference_nps: u64,
    /// The worker that it was measured on, unless the spec gave it.
    pub reference_worker: Option<WorkerId>,
    /// The least factor, in thousandths.
    pub least_permille: u32,
    /// The greatest.
    pub most_permille: u32,
}

impl ClockScaling {
    /// The factors that there can be, in thousandths: at most ten times either way.
    pub const FACTORS: std::ops::RangeInclusive<u32> = 100..=10_000;

    /// The thousandths by which a worker of this speed multiplies its clocks.
    pub fn factor(reference_nps: u64, nps: u64) -> u32 {
        /// Bench speeds within this many thousandths of the reference count as equal to it.
        const NOISE: u32 = 50;
        let ratio =
            u32::try_from(reference_nps.saturating_mul(1000) / nps.max(1)).unwrap_or(u32::MAX);
        if ratio.abs_diff(1000) <= NOISE {
            1000
        } else {
            ratio.clamp(*Self::FACTORS.start(), *Self::FACTORS.end())
        }
    }

    /// Puts a factor on record.
    pub fn note(&mut self, permille: u32) {
        if self.least_permille == 0 || permille < self.least_permille {
            self.least_permille = permille;
        }
        self.most_permille = self.most_permille.max(permille);
    }
}

/// What goes on in an active run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Activity {
    /// Worker processes that hold its pairs.
    pub workers: u32,
    /// Over the last half minute or so.
    pub games_per_second: f64,
    /// What it waits for, if it is not being played.
    pub waiting_for: Option<String>,
    /// Cores that could play it, and stand idle because its lag allows no more pairs in flight.
    pub idle_cores: u32,
}
