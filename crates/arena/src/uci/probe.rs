//! Trying a player out before a run.

use std::time::Duration;

use rokade_chess::{Game, Position};
use rokade_engine::Control;

use super::search::Thinking;
use super::session::{Searched, Unanswered};
use super::settings::{is_in_other_units, nearest_hash_mb, unfit_hash};
use super::{EngineInfo, OptionKind, Session, SetupError};
use crate::play::Task;
use crate::{Limit, PlayError, Player, PlayerEngine, UciEngine};

/// A quiet middlegame that is in no engine's own book.
const FEN: &str = "r2q1rk1/1b1nbpp1/pp1ppn1p/8/P1PNP3/1PN1BP1P/3QB1P1/1R3R1K w - - 2 18";

/// The limits of the two node searches, and of the depth search.
const FEW_NODES: u64 = 2000;
const MANY_NODES: u64 = 200_000;
const DEPTH: u8 = 4;

/// Engines look at their limit only now and then, or only between iterations. These are the nodes
/// for each thread, and the plies, by which one may pass it.
const SPARE_NODES: u64 = 150_000;
const SPARE_PLIES: u8 = 3;

/// The longest move time that is tried. A busy machine delays some answers, so an engine must
/// overrun in every try: by this factor, and this much more for each thread.
const MOVE_TIME: Duration = Duration::from_millis(200);
const MOVE_TIME_TRIES: usize = 8;
const SPARE_FACTOR: u32 = 3;
const SPARE_TIME: Duration = Duration::from_millis(100);

/// A search that has said nothing for this long, or has lasted this long, is given up.
const MAX_SILENCE: Duration = Duration::from_secs(3);
const MAX_TIME: Duration = Duration::from_secs(15);

/// What came of trying a UCI player out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tried {
    /// What the engine said about itself.
    pub info: EngineInfo,
    /// The name and the default of each of its string options.
    pub text_defaults: Vec<(String, String)>,
    /// The hash size that it took.
    pub hash_mb: usize,
    /// The memory of all its processes, once its hash table is full. Only Linux shows more than
    /// the hash size.
    pub memory_mb: usize,
}

/// Starts a UCI player once, checks its options, and checks that it keeps a limit of nodes, depth
/// or move time.
///
/// Only what an engine says can convict it. One that reports no nodes passes a node limit, and one
/// that crashes, hangs or moves illegally here passes any: it forfeits its games instead.
pub fn probe(player: &Player, control: &Control) -> Result<EngineInfo, SetupError> {
    try_out(player, false, control).map(|tried| tried.info)
}

/// Does what [`probe`] does, and tells more. With `fit_hash`, the engine gets the hash size
/// nearest to the player's that it takes.
pub fn try_out(player: &Player, fit_hash: bool, control: &Control) -> Result<Tried, SetupError> {
    let PlayerEngine::Uci(engine) = &player.engine else {
        return Err(SetupError::new("the embedded engine is not a UCI player"));
    };
    match Trial::run(player, engine, fit_hash, control) {
        _ if control.is_stopped() => Err(SetupError::new("the engine's trial was cancelled")),
        Ok(tried) => Ok(tried),
        Err(PlayError::Setup(error)) => Err(error),
        Err(other) => Err(SetupError::new(other)),
    }
}

impl UciEngine {
    /// Starts the program only to ask for the name and the default of each of its string options.
    /// It gives none if the program does not start.
    pub fn text_defaults(&self, control: &Control) -> Vec<(String, String)> {
        Session::start(self, [0, 1], None, control)
            .map(|session| session.text_defaults)
            .unwrap_or_default()
    }
}

/// Most engines play on in silence without their tables or their network.
fn refuse_hidden_files(engine: &UciEngine) -> Result<(), SetupError> {
    let reach = rokade_sandbox::Reach::engine(&engine.folder, 0, 1);
    for (name, value) in &engine.options {
        let mut paths = crate::Syzygy::split_folders(value).into_iter().map(std::path::Path::new);
        if let Some(path) =
            paths.find(|path| path.is_absolute() && rokade_sandbox::hides(path, &reach))
        {
            let path = path.display();
            return Err(SetupError::new(format!(
                "the option {name} names {path}, which the sandbox hides; grant it with --sandbox-read or --syzygy"
            )));
        }
    }
    Ok(())
}

struct Trial<'a> {
    session: Session,
    game: Game,
    player: (Player, &'a UciEngine),
    control: &'a Control,
}

impl<'a> Trial<'a> {
    fn run(
        player: &'a Player,
        engine: &'a UciEngine,
        fit_hash: bool,
        control: &'a Control,
    ) -> Result<Tried, PlayError> {
        player.validate()?;
        refuse_hidden_files(engine)?;
        let game = Game::new(Position::from_fen(FEN).map_err(SetupError::new)?);
        let mut session = Session::start(engine, [player.hash_mb, player.threads], None, control)?;
        if let Some(takes) = unfit_hash(&session.info, player.hash_mb).filter(|_| !fit_hash) {
            let size = player.hash_mb;
            let fault = format!(
                "cannot have Hash set to {size}; it takes {takes}, so it does not count MB. Give no hash size"
            );
            return Err(session.refusal(fault).into());
        }
        let hash_mb =
            if fit_hash { nearest_hash_mb(&session.info, player.hash_mb) } else { player.hash_mb };
        let fitted = Player { hash_mb, ..player.clone() };
        fitted.validate()?;
        // Pages of the hash table may be untouched until a game fills them.
        let beside_hash_mb = session.memory_mb().saturating_sub(own_hash_mb(&session.info));
        let mut trial = Self { session, game, player: (fitted, engine), control };
        trial.new_game()?;
        let fault = match player.limit {
            Limit::Nodes(nodes) => trial.node_fault(nodes.min(FEW_NODES), player.threads as u64),
            Limit::Depth(depth) => trial.depth_fault(depth.min(DEPTH)),
            Limit::MoveTime(time) => trial.time_fault(time.min(MOVE_TIME), player.threads as u32),
            Limit::Clock(_) | Limit::VirtualClock { .. } => None,
        };
        if let Some(fault) = fault {
            return Err(trial.session.refusal(format!("{fault}; give it a clock")).into());
        }
        let memory_mb = trial.session.memory_mb().max(beside_hash_mb + hash_mb);
        let Session { info, text_defaults, .. } = trial.session;
        Ok(Tried { info, text_defaults, hash_mb, memory_mb })
    }

    fn node_fault(&mut self, few: u64, threads: u64) -> Option<String> {
        let too_many = |thinking: &Thinking| thinking.nodes > few + SPARE_NODES * threads;
        let (first, finished) = self.search(Limit::Nodes(few), too_many);
        if too_many(&first) {
            let nodes = first.nodes;
            return Some(format!(
                "ignores `go nodes`: asked for {few}, it searched on past {nodes}"
            ));
        }
        // A count of one is what an engine without a search says.
        if !finished || first.nodes <= 1 {
            return None;
        }
        // An engine reports as it finishes iterations, so a low count alone proves nothing.
        self.new_game().ok()?;
        let grew = |thinking: &Thinking| thinking.nodes > first.nodes * 3 / 2;
        let (second, finished) = self.search(Limit::Nodes(MANY_NODES), grew);
        let Thinking { nodes, depth, .. } = second;
        (finished && !grew(&second) && nodes < MANY_NODES / 4).then(|| {
            format!(
                "ignores `go nodes`: asked for {MANY_NODES}, it answered at depth {depth} after {nodes}"
            )
        })
    }

    fn depth_fault(&mut self, depth: u8) -> Option<String> {
        let too_deep = |thinking: &Thinking| thinking.depth > depth + SPARE_PLIES;
        let (thinking, _) = self.search(Limit::Depth(depth), too_deep);
        too_deep(&thinking).then(|| {
            format!("ignores `go depth`: asked for {depth}, it searched on to {}", thinking.depth)
        })
    }

    fn time_fault(&mut self, time: Duration, threads: u32) -> Option<String> {
        let allowed = time * SPARE_FACTOR + SPARE_TIME * threads;
        let limit = Limit::MoveTime(time);
        let task = Task { game: &self.game, limit, clocks: [None; 2], flag: None };
        let mut least = Duration::MAX;
        for _ in 0..MOVE_TIME_TRIES {
            let Searched { answer, thinking, elapsed, suspended } =
                self.session.search(&task, self.control, |elapsed, thinking| {
                    elapsed > allowed + patience(thinking)
                });
            least = least.min(elapsed);
            match answer {
                _ if suspended || elapsed <= allowed => return None,
                Ok(_) => {}
                Err(Unanswered::GivenUp) if thinking != Thinking::default() => break,
                Err(_) => return None,
            }
        }
        let (asked, took) = (time.as_millis(), least.as_millis());
        Some(format!("ignores `go movetime`: asked for {asked} ms, it took {took} ms or more"))
    }

    fn new_game(&mut self) -> Result<(), PlayError> {
        let (player, engine) = &self.player;
        self.session.new_game((player, engine), self.game.start(), false, self.control)
    }

    /// What the engine said until that was `enough`, and whether it ended with a legal move.
    fn search(&mut self, limit: Limit, enough: impl Fn(&Thinking) -> bool) -> (Thinking, bool) {
        let task = Task { game: &self.game, limit, clocks: [None; 2], flag: None };
        let Searched { answer, thinking, .. } =
            self.session.search(&task, self.control, |elapsed, thinking| {
                enough(thinking) || elapsed > patience(thinking)
            });
        (thinking, answer.is_ok_and(|text| self.game.position().parse_uci(&text).is_ok()))
    }
}

/// The hash size with which the engine starts.
fn own_hash_mb(info: &EngineInfo) -> usize {
    match info.option("Hash").filter(|it| !is_in_other_units(it)).map(|option| &option.kind) {
        Some(&OptionKind::Spin { default, .. }) => default.try_into().unwrap_or(0),
        _ => 0,
    }
}

fn patience(thinking: &Thinking) -> Duration {
    if *thinking == Thinking::default() { MAX_SILENCE } else { MAX_TIME }
}
