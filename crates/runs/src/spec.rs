//! What a run plays: as it is requested, and as the coordinator pins it.

use rokade_arena::{Adjudication, Digest, Order};
use rokade_scheduler::Goal as StopRules;

use crate::kinds::{MAX_SKIPPED_OPENINGS, PoolGoal, SprtGoal};
use crate::{
    About, ExternalEngine, Feature, Features, File, Goal, OpeningRule, Player, RequestedPlayer,
    Requirements,
};

/// The name of the book of a run that was given none.
pub const BUILT_IN_BOOK: &str = "built-in";

/// What somebody asks to have played. Names in it, such as `baseline`, may mean something else later.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Free text.
    pub name: String,
    /// Higher goes first.
    pub priority: i32,
    /// The kind of run, and when it ends.
    pub goal: Goal,
    /// As the kind's [`Seating`] says.
    pub players: Vec<RequestedPlayer>,
    /// The built-in book if absent.
    pub book: Option<RequestedBook>,
    /// The order in which the book's openings are played.
    pub order: Order,
    /// The openings of that order that are passed over.
    pub skip_openings: u64,
    /// Drawn by the coordinator if absent.
    pub seed: Option<u64>,
    /// Rules that end a game early.
    pub adjudication: Adjudication,
    /// The bench speed to which wall clocks are scaled; that of the first worker if absent.
    pub reference_nps: Option<u64>,
    /// In its place, the bench speed of the last external player.
    pub engine_nps: Option<u64>,
    /// What a worker's machine must have.
    pub requirements: Requirements,
    /// The name of the engine's project, if it has one.
    pub project: String,
    /// What only people read.
    pub about: About,
    /// Its name among the stages of a test, if it is one.
    pub stage: String,
    /// The tests that follow it, each once the one before is accepted. They have none of their own.
    pub later_stages: Vec<Request>,
}

/// Everything that decides a run's games and its end. It means the same for ever.
///
/// It has at least two players. The fields are those of [`Request`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are documented in `Request`")]
pub struct Spec {
    pub name: String,
    pub priority: i32,
    pub goal: Goal,
    pub players: Vec<Player>,
    pub book: PinnedBook,
    pub order: Order,
    pub skip_openings: u64,
    pub seed: u64,
    pub adjudication: Adjudication,
    pub reference_nps: Option<u64>,
    pub engine_nps: Option<u64>,
    pub requirements: Requirements,
    pub project: String,
    pub about: About,
    pub stage: String,
    pub later_stages: Vec<Spec>,
    /// The build of the coordinator that took the run. See [`Spec::required_build`].
    pub build: Build,
    /// Features of a later version that it uses. See [`Spec::check_known`].
    pub unknown_features: Vec<String>,
}

/// A book that the coordinator holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestedBook {
    /// The blob that holds it.
    pub sha256: Digest,
    /// Its file name, for people to read.
    pub name: String,
    /// The plies that its openings were cut to, if they were.
    pub plies: Option<u32>,
}

/// A book that the coordinator has read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedBook {
    /// The blob that holds it.
    pub sha256: Digest,
    /// Its file name, for people to read.
    pub name: String,
    /// The plies that its openings were cut to, if they were.
    pub plies: Option<u32>,
    /// The same for the same positions, however a file spells them.
    pub digest: Digest,
    /// The number of distinct openings.
    pub openings: u64,
}

/// A build of the embedded engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    /// Rokade's version.
    pub version: String,
    /// A digest of how it plays. Two builds with the same fingerprint may share a run.
    pub fingerprint: Digest,
}

impl Build {
    /// The build of this program. The first call plays a few short games.
    pub fn current() -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { version, fingerprint: rokade_arena::fingerprint() }
    }

    /// Whether this program plays that build's runs exactly as that build does.
    pub fn is_reproduced(&self) -> bool {
        rokade_arena::reproduces(self.fingerprint)
    }

    /// The version and the start of the fingerprint, for people to read.
    pub fn label(&self) -> String {
        format!("{} ({:.12})", self.version, self.fingerprint)
    }
}

impl Request {
    /// A run with no players yet, and the default conditions.
    pub fn new(goal: Goal) -> Self {
        Self {
            name: String::new(),
            priority: 0,
            goal,
            players: Vec::new(),
            book: None,
            order: Order::Random,
            skip_openings: 0,
            seed: None,
            adjudication: Adjudication::default(),
            reference_nps: None,
            engine_nps: None,
            requirements: Requirements::default(),
            project: String::new(),
            about: About::default(),
            stage: String::new(),
            later_stages: Vec::new(),
        }
    }

    /// What a coordinator must know to take it.
    pub fn features(&self) -> Features {
        let own = features(&self.goal, &self.players, &self.adjudication);
        let is_staged = !(self.stage.is_empty() && self.later_stages.is_empty());
        let own = own.with(is_staged.then_some(Feature::Stages).into_iter().collect());
        let has_notes = !self.about.notes.is_empty();
        let more = [
            has_notes.then_some(Feature::Review),
            (!self.requirements.is_empty()).then_some(Feature::Requirements),
            self.engine_nps.map(|_| Feature::EngineSpeed),
        ];
        let own = own.with(more.into_iter().flatten().collect());
        self.later_stages.iter().map(Self::features).fold(own, Features::with)
    }

    /// The places of each two players that meet.
    pub fn pairings(&self) -> Vec<[u32; 2]> {
        self.goal.pairings(self.players.len())
    }
}

impl Spec {
    /// Refuses to play or copy a run that has settings which this version cannot see.
    pub fn check_known(&self) -> crate::Result {
        Features::check_known(&self.unknown_features)
    }

    /// A request that gives this spec again, as a run by itself, if this version knows all of it.
    pub fn to_request(&self) -> Request {
        let PinnedBook { sha256, name, plies, .. } = self.book.clone();
        Request {
            name: self.name.clone(),
            priority: self.priority,
            goal: self.goal.clone(),
            players: self.players.iter().map(Player::to_requested).collect(),
            book: Some(RequestedBook { sha256, name, plies }),
            order: self.order,
            skip_openings: self.skip_openings,
            seed: Some(self.seed),
            adjudication: self.adjudication,
            reference_nps: self.reference_nps,
            engine_nps: self.engine_nps,
            requirements: self.requirements.clone(),
            project: self.project.clone(),
            about: self.about.clone(),
            stage: String::new(),
            later_stages: Vec::new(),
        }
    }

    /// Its book, unless workers make its openings without one.
    pub fn book_in_use(&self) -> Option<&PinnedBook> {
        self.goal.opening_rule().is_none_or(OpeningRule::uses_book).then_some(&self.book)
    }

    /// What a worker must know to play its jobs.
    pub fn worker_features(&self) -> Features {
        let speed = self.scaling_engine_nps().map(|_| Feature::EngineSpeed).into_iter().collect();
        features(&self.goal, &self.players, &self.adjudication).of_workers().with(speed)
    }

    /// Its `engine_nps`, if it has both a wall clock to scale and an engine to measure.
    pub fn scaling_engine_nps(&self) -> Option<u64> {
        let any = |is: fn(&Player) -> bool| self.players.iter().any(is);
        self.engine_nps
            .filter(|_| any(|it| it.limit.is_timed()) && any(|it| it.external().is_some()))
    }

    /// Whether a worker would run a user's program for it, in any of its stages.
    pub fn brings_code(&self) -> bool {
        self.stages().flat_map(|stage| &stage.players).any(|player| player.external().is_some())
    }

    /// Every file that workers get for its external engines, in any of its stages. Some come twice.
    pub fn code(&self) -> impl Iterator<Item = &File> {
        let engines = self.stages().flat_map(|stage| &stage.players).filter_map(Player::external);
        let changes = self.goal.batch().into_iter().flat_map(|batch| &batch.changes);
        let patches = changes.filter_map(|change| Some(&change.patch.as_ref()?.archive));
        engines.flat_map(ExternalEngine::all_files).chain(patches)
    }

    /// The build that must play it. A run with no embedded player can be played by any.
    pub fn required_build(&self) -> Option<&Build> {
        self.players.iter().any(|player| player.parameters().is_some()).then_some(&self.build)
    }

    /// The places of each two players that meet.
    pub fn pairings(&self) -> Vec<[u32; 2]> {
        self.goal.pairings(self.players.len())
    }

    /// The most pairs that it allows, in all.
    pub fn pair_limit(&self) -> Option<u64> {
        self.goal.pair_limit(self.players.len())
    }

    /// Another run under its conditions.
    pub(crate) fn with(&self, goal: Goal, players: Vec<Player>) -> Self {
        let (book, build) = (self.book.clone(), self.build.clone());
        Self {
            name: String::new(),
            goal,
            players,
            book,
            build,
            unknown_features: Vec::new(),
            project: self.project.clone(),
            about: self.about.handed_on(),
            requirements: self.requirements.clone(),
            stage: String::new(),
            later_stages: Vec::new(),
            ..*self
        }
    }

    /// The pool that it would start, if it is a shared test.
    pub fn own_pool(&self) -> Self {
        let goal = Goal::Pool(PoolGoal::open(self.goal.share().and_then(|share| share.lag)));
        let side = |name: &str| Player { name: name.to_owned(), ..self.players[1].clone() };
        self.with(goal, vec![side("first"), side("second")])
    }

    /// Whether two pools have the same base and conditions, whatever their seeds and their labels.
    pub fn plays_as(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|spec| {
            let Self { order, skip_openings, adjudication, reference_nps, .. } = *spec;
            let (base, build) = (&spec.players[0], spec.required_build().map(|it| it.fingerprint));
            let conditions = (spec.book.sha256, order, skip_openings, adjudication, reference_nps);
            let engine = (base.parameters(), base.external().map(ExternalEngine::anonymous));
            (
                &spec.goal,
                engine,
                base.outline(),
                build,
                conditions,
                spec.engine_nps,
                &spec.requirements,
            )
        });
        own == other
    }

    /// A test of `players`, under its conditions, on the openings after the first `used` of its own.
    pub(crate) fn later_test(
        &self,
        name: String,
        players: [RequestedPlayer; 2],
        test: SprtGoal,
        used: u64,
    ) -> Request {
        let mut request = Request {
            name,
            about: self.about.handed_on(),
            players: players.into(),
            goal: Goal::Sprt(SprtGoal { share: None, ..test }),
            skip_openings: self.skip_openings.saturating_add(used),
            ..self.to_request()
        };
        if request.skip_openings > MAX_SKIPPED_OPENINGS {
            (request.skip_openings, request.seed) = (0, Some(self.seed ^ 1));
        }
        request
    }

    /// The rules that end it. A run that its user `extended` is not cut short for proving nothing.
    pub fn stop_rules(&self, extended: bool) -> StopRules {
        StopRules {
            sprt: self.goal.sprt(),
            margin: self.goal.margin(),
            max_pairs: self.pair_limit(),
            // Equal games are no reason to end self-play: a tune's first steps may be too small to show.
            extended: extended || self.goal.seating().is_one_player(),
        }
    }
}

fn features<P>(goal: &Goal, players: &[Player<P>], adjudication: &Adjudication) -> Features {
    let syzygy = adjudication.syzygy_pieces.map(|_| Feature::Syzygy).into_iter().collect();
    players.iter().map(Player::features).fold(goal.features().with(syzygy), Features::with)
}

/// An order's name in flags, JSON and spec files.
pub const fn order_name(order: Order) -> &'static str {
    match order {
        Order::Random => "random",
        Order::Sequential => "sequential",
    }
}
