//! A git repository of a tiny engine.

use std::fs;
use std::process::Command;

use super::{Output, Process, Site, fixture};

/// A repository of the engine in `fixtures/pawn`, in a site's folder. Each build adds a line to
/// `builds` beside it, leaves its environment in `environment`, and then runs `hook.sh`.
pub struct Repo<'a>(pub &'a Site);

impl<'a> Repo<'a> {
    pub fn new(site: &'a Site) -> Self {
        let record = "env > environment && echo >> builds && sh hook.sh";
        site.write("hook.sh", "");
        Self::with_recipe(site, &format!("cd {:?} && {record}", site.path("")))
    }

    /// One whose build ends with this line instead.
    pub fn with_recipe(site: &'a Site, line: &str) -> Self {
        let (repo, fixture) = (Self(site), fixture("pawn"));
        fs::create_dir(site.path("repo")).unwrap();
        for name in ["pawn.c", "skill.h"] {
            fs::copy(fixture.join(name), site.path("repo").join(name)).unwrap();
        }
        let makefile = fs::read_to_string(fixture.join("Makefile")).unwrap();
        site.write("repo/Makefile", format!("{makefile}\t{line}\n"));
        repo.git(&["init", "--initial-branch=main"]);
        repo.commit("Count material");
        repo.git(&["switch", "--create", "random"]);
        site.write("repo/skill.h", "#define SKILL 0\n");
        repo.commit("Play at random");
        repo.git(&["switch", "main"]);
        repo
    }

    pub fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args);
        Process::start(git.current_dir(self.0.path("repo"))).finish().exits(0);
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "--message", message]);
    }

    pub fn builds(&self) -> usize {
        fs::read_to_string(self.0.path("builds")).unwrap_or_default().lines().count()
    }

    /// The true count of `main`.
    pub fn bench(&self) -> u64 {
        let mut shell = Command::new("sh");
        shell.args(["-c", "cc -o pawn repo/pawn.c && ./pawn bench"]).current_dir(self.0.path(""));
        let output = Process::start(&mut shell).finish().exits(0).stdout;
        output.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap()
    }

    /// Makes a branch of `main` on which a file has this text.
    pub fn branch(&self, name: &str, file: &str, text: &str) {
        self.git(&["switch", "--create", name, "main"]);
        self.0.write(&format!("repo/{file}"), text);
        self.commit(&format!("Try {name}"));
        self.git(&["switch", "main"]);
    }

    /// Starts `rokade` in the repository.
    pub fn start(&self, line: &str) -> Process {
        Process::start(self.0.command(line).current_dir(self.0.path("repo")))
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        self.start(line).finish()
    }
}
