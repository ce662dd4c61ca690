//! Builds engines from source, once for each machine.

mod archive;
mod bench;
mod cargo;
mod dependencies;
mod merge;
mod native;
mod note;
mod recipe;
mod shared;
mod speed;
mod step;
mod toolchain;

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rokade_arena::{Digest, UciEngine};
use rokade_engine::Control;
use rokade_runs::Source;
use rokade_sandbox::Reach;

use self::merge::{Merge, MergeError};
use self::note::Note;
use self::recipe::Recipe;
pub(crate) use self::shared::Builds;
use self::step::Steps;
pub(crate) use self::toolchain::{choose_compiler, compilers};
use crate::Config;
use crate::cache::Entry;
use crate::failure::{Context, JobFailure};
use crate::slots::Cores;
use crate::workspace::Workspace;

const BUILD_TIME: Duration = Duration::from_secs(30 * 60);
const BENCH_TIME: Duration = Duration::from_secs(10 * 60);
/// There is room for an embedded network of the largest size.
const MAX_PROGRAM_BYTES: u64 = 1 << 30;

/// Goes up when the same commit is built in another way, so that no older build is used.
const RECIPES: u32 = 3;

/// What to build.
#[derive(Clone)]
pub(crate) struct Build {
    pub source: Source,
    pub archive: Arc<Entry>,
    /// The archives of the branches to merge onto that.
    pub patches: Vec<Arc<Entry>>,
    pub network: Option<Arc<Entry>>,
}

impl Build {
    /// Writes the commit's files into a folder.
    pub fn unpack(&self, top: &Path, control: &Control) -> Result<(), JobFailure> {
        if !self.patches.is_empty() {
            return self.merge(control, |merge| merge.unpack(top, control));
        }
        let tar = archive::open(&self.archive.path);
        let unpacked =
            tar.and_then(|tar| archive::extract(tar, top, rokade_input::source::LIMITS, control));
        unpacked.context("cannot unpack the source")
    }

    /// Its network, if the program may look for that in its own folder, with the name that it has there.
    pub fn local_network(&self) -> Option<(String, &Entry)> {
        let entry = self.network.as_deref()?;
        Some((recipe::local_name(&entry.path, self.source.network.as_ref()?)?, entry))
    }

    /// Refuses patches that conflict, and names two of them.
    pub fn check_merge(&self, control: &Control) -> Result<(), JobFailure> {
        self.merge(control, |_| Ok(()))
    }

    fn merge(
        &self,
        control: &Control,
        with: impl FnOnce(Merge<'_>) -> std::io::Result<()>,
    ) -> Result<(), JobFailure> {
        let branches: Vec<_> = self.patches.iter().map(|patch| &*patch.path).collect();
        let done = Merge::new(&self.archive.path, &branches, control).and_then(|it| Ok(with(it)?));
        done.map_err(|error| match error {
            MergeError::Conflict(two, _) => {
                let patches = two.map(|at| self.patches[at].digest).into();
                JobFailure { patches, ..JobFailure::new(error) }
            }
            MergeError::Unreadable(_) => JobFailure::new(error),
        })
    }

    /// All that decides the program, but for the machine.
    fn key(&self) -> Digest {
        let Source { folder, command, output, compiler, .. } = &self.source;
        let network = self.network.as_ref().map(|network| &network.path);
        let version = (env!("CARGO_PKG_VERSION"), RECIPES);
        let patches: Vec<_> = self.patches.iter().map(|patch| patch.digest).collect();
        key(&(version, self.archive.digest, patches, folder, command, output, network, compiler))
    }
}

pub(crate) struct Builder {
    pub workspace: Arc<Workspace>,
    cores: Cores,
    host: String,
    building: Arc<AtomicUsize>,
}

/// Counts a build or a bench for as long as it lives.
struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Builder {
    pub fn new(workspace: Workspace, cores: Cores, config: &Config) -> Self {
        let workspace = Arc::new(workspace);
        Self { workspace, cores, host: config.host.clone(), building: Arc::clone(&config.building) }
    }

    /// The cached program, which is built first if it is missing or damaged.
    fn program(&self, build: &Build, control: &Control) -> Result<Entry, JobFailure> {
        let cache = &self.workspace.cache;
        let key = key(&(build.key(), &self.host, toolchain::identity(cache.folder(), control)));
        let note = Note::take(cache, key, BUILD_TIME, control)?;
        if let Some(program) = note.read().and_then(|digest| cache.get(digest)) {
            return Ok(program);
        }
        let _counted = Counted::new(&self.building);
        // `make -j` takes every core that there is.
        let _held = self.cores.hold(usize::MAX, control)?;
        let (url, commit) = (&build.source.url, &build.source.commit);
        tracing::info!(url = ?url, commit = ?commit, patches = build.patches.len(), "building");
        let program =
            self.build(build, control).map_err(|failure| failure.about("the build failed"))?;
        note.write(program.digest);
        Ok(program)
    }

    fn build(&self, build: &Build, control: &Control) -> Result<Entry, JobFailure> {
        let folder = self.workspace.folder("build").context("cannot make a folder")?;
        // Cargo looks for a workspace no higher than a `target/package`. The data folder may be in one.
        let top = folder.path().join("target/package/source");
        build.unpack(&top, control)?;
        let cargo_home = &self.workspace.cargo_home();
        let recipe = Recipe {
            source: &build.source,
            top: &top,
            // A plain word might be the name of one of the source's folders.
            name: format!("engine-{:.8}", build.archive.digest),
            network: build.network.as_ref().map(|network| &*network.path),
            cores: self.cores.count(),
            cargo_home,
        };
        let reach = Reach::build(folder.path()).reading([&**cargo_home]).reading(recipe.network);
        let made = recipe.follow(&Steps::new(reach, BUILD_TIME, control))?;
        // The worker would otherwise copy for a build what that may not read.
        if rokade_sandbox::is_on()
            && !recipe::inside(folder.path(), &made).is_some_and(|it| it.is_file())
        {
            return Err(JobFailure::new(
                "the program is a link that leads out of the build's folder",
            ));
        }
        let program = File::open(made).context("cannot read the program")?;
        if program.metadata().is_ok_and(|metadata| metadata.len() > MAX_PROGRAM_BYTES) {
            let most = MAX_PROGRAM_BYTES >> 20;
            return Err(JobFailure::new(format!("the program is larger than {most} MiB")));
        }
        self.workspace.cache.put(program).context("cannot cache the program")
    }

    /// The nodes of the engine's `bench`, which must be the `expected` ones if any are. It is not run
    /// again if it has given those here before.
    pub fn bench(
        &self,
        engine: &UciEngine,
        program: Digest,
        files: &[rokade_runs::File],
        expected: Option<u64>,
        control: &Control,
    ) -> Result<u64, JobFailure> {
        let key = key(&(program, &self.host, &engine.env, files));
        let note = Note::take(&self.workspace.cache, key, BENCH_TIME, control)?;
        if let Some(nodes) = note.read().filter(|&nodes| expected.is_none_or(|it| it == nodes)) {
            return Ok(nodes);
        }
        let _counted = Counted::new(&self.building);
        let _held = self.cores.hold(1, control)?;
        let nodes = count_nodes(engine, expected, BENCH_TIME, control)?;
        note.write(nodes);
        Ok(nodes)
    }
}

pub(crate) fn count_nodes(
    engine: &UciEngine,
    expected: Option<u64>,
    allowed: Duration,
    control: &Control,
) -> Result<u64, JobFailure> {
    // As in OpenBench, the count decides, and the exit status does not.
    let ran = run_bench(engine, allowed, control)?;
    let report = bench::parse(&ran.log);
    let error = match (report.nodes, expected) {
        (Some(nodes), Some(expected)) if nodes != expected => {
            format!("bench gives {nodes} nodes, but {expected} are expected")
        }
        (Some(nodes), _) => {
            tracing::info!(nodes, nps = report.nps, "the engine's bench is done");
            return Ok(nodes);
        }
        (None, _) if ran.status.success() => "bench prints no line like `1234 nodes`".to_owned(),
        (None, _) => format!("bench ended with {}", ran.status),
    };
    Err(JobFailure::with_log(error, ran.log))
}

fn run_bench(
    engine: &UciEngine,
    allowed: Duration,
    control: &Control,
) -> Result<step::Ran, JobFailure> {
    let mut command = Command::new(&engine.program);
    rokade_arena::scrubbed(&mut command);
    command.arg("bench").current_dir(&engine.folder).envs(engine.env.iter().cloned());
    Steps::new(Reach::engine(&engine.folder, 0, 1), allowed, control).attempt("bench", command)
}

/// `Debug` quotes and escapes, so different parts cannot run together as the same text.
fn key(parts: &impl std::fmt::Debug) -> Digest {
    Digest::of(format!("{parts:?}").as_bytes())
}
