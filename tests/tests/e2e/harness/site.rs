//! What one machine has: a working folder, with a data folder in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Game, Output, Process, binaries, binary, count, games, wait_for};

pub struct Site {
    folder: TempDir,
    /// Words before every command, such as `env NAME=VALUE`.
    launcher: String,
}

impl Site {
    pub fn new() -> Self {
        Self::launched_by("")
    }

    pub fn launched_by(launcher: &str) -> Self {
        Self { folder: TempDir::new().unwrap(), launcher: launcher.to_owned() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Copies a book from the folder `shared` beside the workspace.
    pub fn copy_shared_book(&self, name: &str) {
        let book = binaries::workspace().join("../shared/books").join(name);
        std::fs::copy(&book, self.path(name)).unwrap_or_else(|e| panic!("{}: {e}", book.display()));
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("data/rokade.db")).unwrap()
    }

    /// `rokade` with the words of `line`, and none of the caller's settings.
    pub fn command(&self, line: &str) -> Command {
        let rokade = binary("rokade");
        let mut words = self.launcher.split_whitespace().map(Path::new).chain([&*rokade]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(line.split_whitespace()).current_dir(self.folder.path());
        let ours = |name: &str| name.starts_with("ROKADE_") || name == "RUST_LOG";
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(ours)) {
            command.env_remove(name);
        }
        command.env("ROKADE_DATA", self.path("data"));
        command
    }

    pub fn start(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    /// Starts a command that plays, and waits until it has its run.
    #[track_caller]
    pub fn start_run(&self, line: &str) -> Process {
        let mut process = self.start(&format!("{line} --cores 1 --json"));
        process.wait_for_log("Run ");
        process
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        self.start(line).finish()
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).exits(0).json()
    }

    /// Plays a run to its end on one core.
    #[track_caller]
    pub fn play(&self, line: &str) -> Value {
        self.json(&format!("{line} --cores 1"))
    }

    #[track_caller]
    pub fn show(&self, run: u64) -> Value {
        self.json(&format!("show {run}"))
    }

    #[track_caller]
    pub fn pairs(&self, run: u64) -> u64 {
        count(&self.show(run)["pairs"])
    }

    #[track_caller]
    pub fn wait_for_run(&self, run: u64, what: &str, reached: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || Some(self.show(run)).filter(&reached))
    }

    /// Waits until a run has counted a few more pairs than now.
    #[track_caller]
    pub fn wait_for_progress(&self, run: u64) {
        let target = self.pairs(run) + 3;
        self.wait_for_run(run, "more pairs", |run| count(&run["pairs"]) >= target);
    }

    /// A worker's record.
    #[track_caller]
    pub fn worker(&self, name: &str) -> Value {
        let all = self.json("workers --all");
        let found = all.as_array().unwrap().iter().find(|worker| worker["name"] == name);
        found.cloned().unwrap_or_default()
    }

    /// The games of any run, as its PGN has them.
    #[track_caller]
    pub fn pgn_games(&self, run: u64) -> Vec<Game> {
        games::read(&self.ok(&format!("pgn {run}")))
    }

    /// The games of a run that is not going on, after a recount of them against its totals.
    #[track_caller]
    pub fn games(&self, run: u64) -> Vec<Game> {
        let games = self.pgn_games(run);
        games::assert_recount(&games, &self.show(run));
        games
    }

    /// Holds a run that is not going on against `line`, played undisturbed in a new folder.
    #[track_caller]
    pub fn assert_plays_as(&self, run: u64, line: &str) {
        let calm = Self::new();
        games::assert_same_result(&self.show(run), &calm.play(line));
        games::assert_same_games(&self.games(run), &calm.games(1));
    }

    /// The same for a match that was cut short.
    #[track_caller]
    pub fn assert_begins_as(&self, run: u64, players: &str) {
        self.assert_plays_as(run, &format!("match --pairs {} {players}", self.pairs(run)));
    }
}
