//! Tests of a worker's jobs with real programs. There is no coordinator: blobs are in the cache.

mod builds;
mod engines;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::{Book, Digest, Limit};
use rokade_runs::{
    Assignment, Binary, Engine, EngineOption, ExternalEngine, File, Job, JobConditions, Player,
    Program, RunId, Source,
};
use tempfile::TempDir;

use crate::Config;
use crate::background::{Background, TICK};
use crate::cache::Cache;
use crate::downloader::Downloader;
use crate::failure::JobFailure;
use crate::jobs::{Jobs, Preparer, Report};
use crate::slots::{PairResult, Slots};

const PAWN: [(&str, &str); 3] = [
    ("pawn.c", include_str!("../../../../tests/fixtures/pawn/pawn.c")),
    ("skill.h", include_str!("../../../../tests/fixtures/pawn/skill.h")),
    ("Makefile", include_str!("../../../../tests/fixtures/pawn/Makefile")),
];
const COMPILE: &str = r#"cc -o "$EXE" pawn.c"#;

/// A folder with a cache in it.
struct Machine(TempDir);

struct Worker {
    jobs: Jobs,
    /// How each job has ended.
    outcomes: HashMap<u64, Result<PairResult, JobFailure>>,
}

impl Machine {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn cache(&self) -> Cache {
        Cache::new(self.path("cache"))
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> File {
        let digest = self.cache().put(content.as_ref()).unwrap().digest;
        File { digest, name: name.to_owned() }
    }

    /// In `command`, `$HERE` is this machine's folder. Each build adds a line to `builds` there.
    fn source(&self, files: &[(&str, &str)], command: &str) -> Source {
        let mut tar = tar::Builder::new(Vec::new());
        for (name, content) in files {
            let mut header = tar::Header::new_gnu();
            header.set_mode(0o644);
            header.set_size(content.len() as u64);
            tar.append_data(&mut header, name, content.as_bytes()).unwrap();
        }
        let archive = zstd::encode_all(&tar.into_inner().unwrap()[..], 1).unwrap();
        let command = match command {
            "" => String::new(),
            _ => format!("HERE={:?}; echo $$ >> \"$HERE/builds\"; {command}", self.0.path()),
        };
        Source { command, ..Source::new(self.file("source", archive)) }
    }

    /// The process id of each build so far.
    fn builds(&self) -> Vec<String> {
        let lines = fs::read_to_string(self.path("builds")).unwrap_or_default();
        lines.lines().map(str::to_owned).collect()
    }

    fn worker(&self) -> Worker {
        self.worker_with(|_| {})
    }

    fn worker_with(&self, change: impl FnOnce(&mut Config)) -> Worker {
        let (mut config, background) = (Config::new(String::new(), 1, 256), Background::default());
        (config.allow_external, config.cache) = (true, Some(self.path("cache")));
        change(&mut config);
        let (slots, downloader) =
            (Slots::start(&config, &background), Downloader::new(background.clone()));
        let slots = slots.unwrap();
        let preparer =
            Preparer::new(&config, Arc::new(downloader), background.clone(), slots.cores());
        let jobs = Jobs::new(slots, preparer, background);
        Worker { jobs, outcomes: HashMap::new() }
    }
}

impl Worker {
    /// Does what a call does, until `done`.
    async fn until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let work = async {
            while !done(self) {
                let reports = tokio::select! {
                    Some(prepared) = self.jobs.setups.next() => self.jobs.prepared(prepared),
                    () = tokio::time::sleep(TICK) => self.jobs.collect(),
                };
                for report in reports {
                    let (job, outcome) = match report {
                        Report::Results { job, mut pairs, .. } => (job, Ok(pairs.remove(0))),
                        Report::Failure { job, failure } => (job, Err(failure)),
                        Report::Answer { .. } => panic!("nobody asked"),
                    };
                    self.jobs.cancel(job);
                    self.outcomes.insert(job, outcome);
                }
                self.jobs.tidy();
            }
        };
        tokio::time::timeout(Duration::from_secs(180), work).await.expect("it hangs");
    }

    async fn outcome(&mut self, job: u64) -> Result<PairResult, JobFailure> {
        self.until(|worker| worker.outcomes.contains_key(&job)).await;
        self.outcomes.remove(&job).unwrap()
    }

    async fn play(&mut self, job: Job) -> Result<PairResult, JobFailure> {
        let id = job.id;
        self.jobs.add(job);
        self.outcome(id).await
    }
}

fn built(source: Source) -> ExternalEngine {
    ExternalEngine::new(Program::Source(Box::new(source)))
}

/// One pair of the engine against itself. The job and its run have the same number.
fn job(run: u64, engine: &ExternalEngine) -> Job {
    let player = |name: &str| {
        Player::new(
            name.to_owned(),
            String::new(),
            Engine::External(engine.clone()),
            Limit::Depth(1),
        )
    };
    let conditions = JobConditions {
        compilers: Vec::new(),
        engine_nps: None,
        made_openings: None,
        soft_nodes: None,
        run: RunId(run),
        players: vec![player("dev"), player("base")],
        book: Book::builtin().sha256(),
        adjudication: Default::default(),
        tuned: Vec::new(),
        single_games: false,
    };
    let pair = Assignment { players: [0, 1], ..Assignment::default() };
    Job { id: run, ticket: Vec::new(), conditions, pairs: vec![pair] }
}

/// The names in a folder.
fn listing(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    fs::read_dir(folder).unwrap().flatten().map(name).collect()
}

/// The digest of the only program that was built.
fn program(machine: &Machine) -> Digest {
    let folder = machine.path("cache/builds");
    let digest = |name: String| fs::read_to_string(folder.join(name)).unwrap().parse().ok();
    listing(&folder).into_iter().find_map(digest).unwrap()
}
