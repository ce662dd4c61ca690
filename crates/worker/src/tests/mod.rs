//! Tests of a worker's jobs with real programs. There is no coordinator: blobs are in the cache.

mod builds;
mod engines;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::{Book, Digest, Limit};
use rokade_proto::v1::external_engine::Program;
use rokade_proto::v1::{self, worker_message::Kind};
use tempfile::TempDir;

use crate::Config;
use crate::background::{Background, TICK};
use crate::cache::Cache;
use crate::jobs::Jobs;
use crate::link::Link;
use crate::materials::Materials;
use crate::setups::Setups;
use crate::slots::Slots;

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
    outcomes: HashMap<u64, Result<v1::PairResult, v1::Failure>>,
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

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> v1::File {
        let digest = self.cache().put(content.as_ref()).unwrap().digest;
        v1::File { digest: digest.to_vec(), name: name.to_owned() }
    }

    /// In `command`, `$HERE` is this machine's folder. Each build adds a line to `builds` there.
    fn source(&self, files: &[(&str, &str)], command: &str) -> v1::Source {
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
        v1::Source { archive: Some(self.file("source", archive)), command, ..Default::default() }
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
        let (slots, link) = (Slots::start(&config, &background), Link::new(background.clone()));
        let slots = slots.unwrap();
        let materials = Materials::new(&config, Arc::new(link), background.clone(), slots.cores());
        let jobs = Jobs::new(slots, Setups::new(materials, background.clone()), background);
        Worker { jobs, outcomes: HashMap::new() }
    }
}

impl Worker {
    /// Does what a call does, until `done`.
    async fn until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let work = async {
            while !done(self) {
                let messages = tokio::select! {
                    Some(prepared) = self.jobs.setups.next() => self.jobs.prepared(prepared),
                    () = tokio::time::sleep(TICK) => self.jobs.collect(),
                };
                for message in messages {
                    let (job, outcome) = match message {
                        Kind::Results(mut results) => (results.job, Ok(results.pairs.remove(0))),
                        Kind::Failure(failure) => (failure.job, Err(failure)),
                        other => panic!("{other:?}"),
                    };
                    self.jobs.cancel(job);
                    self.outcomes.insert(job, outcome);
                }
                self.jobs.tidy();
            }
        };
        tokio::time::timeout(Duration::from_secs(180), work).await.expect("it hangs");
    }

    async fn outcome(&mut self, job: u64) -> Result<v1::PairResult, v1::Failure> {
        self.until(|worker| worker.outcomes.contains_key(&job)).await;
        self.outcomes.remove(&job).unwrap()
    }

    async fn play(&mut self, job: v1::Job) -> Result<v1::PairResult, v1::Failure> {
        let id = job.id;
        self.jobs.add(job);
        self.outcome(id).await
    }
}

fn built(source: v1::Source) -> v1::ExternalEngine {
    v1::ExternalEngine { program: Some(Program::Source(source)), ..Default::default() }
}

/// One pair of the engine against itself. The job and its run have the same number.
fn job(run: u64, engine: &v1::ExternalEngine) -> v1::Job {
    let player = |name: &str| v1::Player {
        name: name.to_owned(),
        engine: Some(v1::player::Engine::External(engine.clone())),
        limit: Some(Limit::Depth(1).into()),
        ..Default::default()
    };
    v1::Job {
        id: run,
        run,
        players: vec![player("dev"), player("base")],
        book: Book::builtin().sha256().to_vec(),
        pairs: vec![v1::Assignment { second_player: 1, ..Default::default() }],
        ..Default::default()
    }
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
