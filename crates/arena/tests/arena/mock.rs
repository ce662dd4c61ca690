//! Players and games with the engine of `mock_engine.c`.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rokade_arena::{
    Adjudication, Digest, GameRecord, Limit, PairSetup, PlayError, Player, PlayerEngine, Table,
    UciEngine, check_game,
};
use rokade_chess::Game;
use rokade_engine::Control;
use tempfile::NamedTempFile;

pub const NODES: Limit = Limit::Nodes(100);

pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mock_engine.c");
    let name = format!("mock-{:.12}", Digest::of(&fs::read(&source).unwrap()));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !program.exists() {
        let draft = program.with_extension(process::id().to_string());
        assert!(Command::new("cc").arg(source).arg("-o").arg(&draft).status().unwrap().success());
        fs::rename(draft, &program).unwrap();
    }
    program
});

pub fn uci(program: impl Into<PathBuf>, args: &[&str], limit: Limit) -> Player {
    let args = args.iter().map(|&arg| arg.to_owned()).collect();
    let engine = UciEngine { program: program.into(), args, ..UciEngine::default() };
    Player::of(PlayerEngine::Uci(engine), limit)
}

pub fn mock(args: &[&str], limit: Limit) -> Player {
    uci(&*PROGRAM, args, limit)
}

/// The mock engine behind a script, in which it is `$0`.
pub fn wrapped(script: &str, limit: Limit) -> Player {
    uci("/bin/sh", &["-c", script, PROGRAM.to_str().unwrap()], limit)
}

pub fn engine(player: &mut Player) -> &mut UciEngine {
    let PlayerEngine::Uci(engine) = &mut player.engine else { panic!("not a UCI player") };
    engine
}

pub fn with(player: &Player, options: &[(&str, &str)]) -> Player {
    let mut player = player.clone();
    engine(&mut player).options = options.iter().map(|&(k, v)| (k.into(), v.into())).collect();
    player
}

pub fn clock(control: &str) -> Limit {
    Limit::Clock(control.parse().unwrap())
}

pub fn setup<'a>(players: [&'a Player; 2], opening: &'a Game) -> PairSetup<'a> {
    let chess960 = opening.start().is_chess960();
    PairSetup { players, opening, chess960, adjudication: Adjudication::NONE }
}

/// Plays a game, which must pass the check and survive storage.
pub fn try_play(table: &mut Table, setup: &PairSetup<'_>) -> Result<GameRecord, PlayError> {
    let game = table.play_game(setup, &Control::default())?;
    let stored = GameRecord::decode(&game.encode()).unwrap();
    assert!(stored.same_play(&game) && stored.report == game.report, "{}", game.report);
    check_game(setup, &stored).unwrap();
    Ok(game)
}

pub fn play(table: &mut Table, players: [&Player; 2]) -> GameRecord {
    try_play(table, &setup(players, &Game::default())).unwrap()
}

/// What mock engines were sent.
pub struct Log(NamedTempFile);

impl Log {
    pub fn new() -> Self {
        Self(NamedTempFile::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn arg(&self) -> String {
        format!("log={}", self.path().display())
    }

    /// The rest of each line that starts with `prefix`.
    pub fn after(&self, prefix: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path()).unwrap();
        text.lines().filter_map(|line| line.strip_prefix(prefix)).map(str::to_owned).collect()
    }
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
