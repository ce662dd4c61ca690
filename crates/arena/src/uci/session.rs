//! One running engine, from `uci` to the last `bestmove`.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::{Duration, Instant};

use rokade_chess::Position;
use rokade_engine::Control;

use super::commands::Commands;
use super::link::{Hangup, Link, Size};
use super::repeat::Repeats;
use super::search::Thinking;
use super::settings::{Setting, settings};
use super::watchdog::Watchdog;
use super::{EngineInfo, SetupError, Transcript, file_name, message};
use crate::play::{MAX_DELAY, NoReply, Reply, Task};
use crate::record::{MAX_REPORT_BYTES, illegal_move_headline};
use crate::{Ending, PlayError, Player, UciEngine};

/// How long an engine may take to say `uciok`.
const START_TIME: Duration = Duration::from_secs(30);
/// How long it may take to say `readyok`. It may have a network to load or much memory to clear.
const READY_TIME: Duration = Duration::from_secs(120);
/// The most that is read of an answer to `uci`: some 50,000 options.
const MAX_INTRODUCTION_BYTES: usize = 4 << 20;
/// The most nodes of one move that count as progress, so that no claim can wrap the total.
const MAX_COUNTED_NODES: u64 = 1 << 32;

/// A running engine. After any error or forfeit it is in doubt, and must be dropped.
pub(crate) struct Session {
    link: Link,
    /// How it was started, with the options that it was last asked for.
    engine: UciEngine,
    size: Size,
    pub(super) info: EngineInfo,
    /// The name and the default of each string option.
    pub(super) text_defaults: Vec<(String, String)>,
    /// What it has been sent.
    settings: Vec<Setting>,
    commands: Commands,
    repeats: Repeats,
}

/// How a search went.
pub(super) struct Searched {
    /// The move, as the engine wrote it.
    pub answer: Result<String, Unanswered>,
    /// What it said before that.
    pub thinking: Thinking,
    pub elapsed: Duration,
    /// For some of that time we did not run.
    pub suspended: bool,
}

/// Why a search gave no `bestmove`.
pub(super) enum Unanswered {
    Hangup(Hangup),
    GivenUp,
}

impl Session {
    /// Starts the engine, and reads its name and options.
    pub fn start(
        engine: &UciEngine,
        size: Size,
        transcript: Option<Transcript>,
        control: &Control,
    ) -> Result<Self, PlayError> {
        let mut link = Link::start(engine, size).map_err(|error| {
            let program = engine.program.display();
            let reason =
                format!("{program} does not start: {error}; it must be a program for this machine");
            SetupError { is_of_start: true, ..SetupError::new(reason) }
        })?;
        link.transcript = transcript;
        let mut info = EngineInfo { name: file_name(&engine.program), options: Vec::new() };
        let commands = Commands::new(&Position::start(), false);
        let mut session = Self {
            link,
            engine: engine.clone(),
            size,
            info: info.clone(),
            text_defaults: Vec::new(),
            settings: Vec::new(),
            commands,
            repeats: Repeats::default(),
        };
        let (mut bytes, mut text_defaults) = (0, Vec::new());
        session.ask("uci\n", "uciok", START_TIME, control, |line| {
            bytes += line.len();
            if bytes <= MAX_INTRODUCTION_BYTES {
                text_defaults.extend(info.read(line));
            }
        })?;
        Ok(Self { info, text_defaults, ..session })
    }

    /// Whether this process is `engine`'s, options aside.
    pub fn runs(&self, engine: &UciEngine) -> bool {
        let UciEngine { program, folder, args, env, options: _ } = &self.engine;
        (program, folder, args, env) == (&engine.program, &engine.folder, &engine.args, &engine.env)
    }

    /// Whether a sandbox, if it is in one, has the limits that this player should have.
    pub fn has_room_for(&self, player: &Player) -> bool {
        !rokade_sandbox::is_on() || self.size == [player.hash_mb, player.threads]
    }

    /// Whether this process is `engine`'s, with the same options.
    pub fn is(&self, engine: &UciEngine) -> bool {
        self.engine == *engine
    }

    /// What it and the processes that it started have in use. 0 where that cannot be seen.
    pub(super) fn memory_mb(&self) -> usize {
        self.link.memory_mb()
    }

    pub fn keep_transcript(&mut self, transcript: Option<Transcript>) {
        self.link.transcript = transcript;
    }

    /// Sets the options that changed, and waits until the engine is ready for a game from `start`.
    /// Fails if an option must go back to its default, which only a new process is sure to have.
    pub fn new_game(
        &mut self,
        (player, engine): (&Player, &UciEngine),
        start: &Position,
        chess960: bool,
        control: &Control,
    ) -> Result<(), PlayError> {
        let wanted = settings(&self.info, player, engine, chess960).map_err(|e| self.refusal(e))?;
        let mut sent: HashMap<_, _> = self.settings.iter().map(|it| (&it.name, it)).collect();
        let changed =
            wanted.iter().filter(|&new| sent.remove(&new.name) != Some(new) || new.value.is_none());
        let changes: String = changed.map(|setting| format!("{setting}\n")).collect();
        if !sent.is_empty() {
            return Err(self.refusal("must restart to reset an option").into());
        }
        self.link.skip_output();
        // Some engines set themselves up only at the first `isready`, which UCI requires.
        if !changes.is_empty() || self.settings.is_empty() {
            self.ask(&(changes + "isready\n"), "readyok", READY_TIME, control, |_| {})?;
        }
        self.ask("ucinewgame\nisready\n", "readyok", READY_TIME, control, |_| {})?;
        self.commands = Commands::new(start, wanted.iter().any(Setting::turns_on_chess960));
        self.settings = wanted;
        self.engine.options.clone_from(&engine.options);
        Ok(())
    }

    /// Gets a legal move in time, or else says how the engine forfeits.
    pub fn think(&mut self, task: &Task<'_>, control: &Control) -> Result<Reply, NoReply> {
        let mut watchdog = Watchdog::for_search(task.limit);
        let Searched { answer, thinking, elapsed, suspended } =
            self.search(task, control, |elapsed, thinking| watchdog.barks(elapsed, thinking));
        let position = task.game.position();
        let seconds = elapsed.as_secs_f64();
        let (ending, headline) = match answer {
            Err(Unanswered::Hangup(Hangup::Cancelled)) => return Err(NoReply::NoMove),
            Err(Unanswered::Hangup(Hangup::Ended(how))) => {
                (Ending::Crash, format!("the engine {how}"))
            }
            _ if task.flag.is_some_and(|flag| elapsed > flag) => {
                (Ending::TimeForfeit, format!("the flag fell after {seconds:.3} s"))
            }
            Err(Unanswered::GivenUp) => {
                (Ending::Stall, format!("no move after {seconds:.0} s at {}", task.limit))
            }
            Ok(text) => match position.parse_uci(&text) {
                Ok(mv) => {
                    let Thinking { score, score_depth: depth, nodes, .. } = thinking;
                    control.add_nodes(nodes.min(MAX_COUNTED_NODES));
                    return Ok(Reply { mv, score, depth, nodes, elapsed });
                }
                Err(_) => (Ending::IllegalMove, illegal_move_headline(&text)),
            },
        };
        let headline = task.headline(&headline);
        let output = self.link.last_output(MAX_REPORT_BYTES - headline.len() - 1);
        self.link.transcribe(|transcript| transcript.note(&headline));
        let report = format!("{headline}\n{output}").trim_end().to_owned();
        Err(match ending {
            Ending::TimeForfeit if suspended => NoReply::Suspended(report),
            _ => NoReply::Forfeit(ending, report),
        })
    }

    /// Searches until `bestmove`, the flag's fall or `give_up`.
    pub(super) fn search(
        &mut self,
        task: &Task<'_>,
        control: &Control,
        mut give_up: impl FnMut(Duration, &Thinking) -> bool,
    ) -> Searched {
        self.link.skip_output();
        let commands = self.commands.search(task);
        let (flag, mut thinking) = (task.flag.unwrap_or(Duration::MAX), Thinking::default());
        let started = Instant::now();
        self.link.send(commands);
        let (mut elapsed, mut suspended) = (Duration::ZERO, false);
        let answer = 'search: loop {
            if let Err(hangup) = self.link.wait(flag - elapsed, control) {
                break Err(Unanswered::Hangup(hangup));
            }
            let last_look = std::mem::replace(&mut elapsed, started.elapsed());
            suspended |= elapsed - last_look > MAX_DELAY;
            while let Some(line) = self.link.line() {
                let said = thinking.read(line);
                if self.repeats.is_repeat(said.as_deref(), task.game.position(), elapsed) {
                    thinking = Thinking::default();
                } else if let Some(text) = said {
                    break 'search Ok(text);
                }
            }
            let is_over = elapsed > flag || give_up(elapsed, &thinking);
            if let Some((text, at)) = self.repeats.answer_after_all(elapsed, is_over) {
                elapsed = at;
                break Ok(text);
            }
            if is_over {
                break Err(Unanswered::GivenUp);
            }
        };
        self.link.transcribe(Transcript::flush);
        Searched { answer, thinking, elapsed, suspended }
    }

    /// A set-up error that starts with the engine's name, and has its last output.
    pub(super) fn refusal(&mut self, reason: impl Display) -> SetupError {
        let log = self.link.last_output(MAX_REPORT_BYTES);
        SetupError { log, ..SetupError::new(format!("{} {reason}", self.info.name)) }
    }

    /// Sends `commands`, and gives `read` every line until one starts with `answer`.
    fn ask(
        &mut self,
        commands: &str,
        answer: &str,
        patience: Duration,
        control: &Control,
        mut read: impl FnMut(&[u8]),
    ) -> Result<(), PlayError> {
        let (started, mut watchdog) = (Instant::now(), Watchdog::fixed(patience));
        self.link.send(commands);
        let reason = loop {
            match self.link.wait(patience, control) {
                Ok(()) => {}
                Err(Hangup::Cancelled) => return Err(PlayError::Cancelled),
                Err(Hangup::Ended(how)) => break format!("{how} before it said {answer}"),
            }
            while let Some(line) = self.link.line() {
                if message::split(line).is_some_and(|(command, _)| command == answer.as_bytes()) {
                    self.link.transcribe(Transcript::flush);
                    return Ok(());
                }
                read(line);
            }
            if watchdog.barks(started.elapsed(), &Thinking::default()) {
                break format!("did not say {answer} within {} s", patience.as_secs());
            }
        };
        let refusal = self.refusal(format!("{reason}; check that it runs here and speaks UCI"));
        Err(SetupError { is_of_start: true, ..refusal }.into())
    }
}
