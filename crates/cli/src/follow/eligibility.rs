//! Whether this machine can play a run, and whether it should.

use rokade_arena::{Player, Syzygy};
use rokade_proto::platform;
use rokade_proto::v1::{self, external_engine::Program};

use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::{machine, terminal};

/// Who chose the programs of a run.
#[derive(PartialEq, Eq)]
pub(crate) enum Author {
    /// The one who gives this command.
    User,
    /// Another user of the coordinator.
    Other(String),
    /// A spec file, which names something that is not on this machine.
    SpecFile,
}

impl Author {
    pub async fn of(link: &Link, run: &v1::Run) -> Result<Self> {
        let caller = link.server().await?.caller.unwrap_or_default();
        Ok(if caller.user == run.user { Self::User } else { Self::Other(run.user.clone()) })
    }

    /// Refuses to run others' programs on this machine.
    pub fn require_trust(&self) -> Result {
        let whose = match self {
            Self::User => return Ok(()),
            Self::Other(user) => format!("that run's programs came from {user}"),
            Self::SpecFile => {
                "the spec names programs or files that are not on this machine".to_owned()
            }
        };
        Err(Failure::usage(format!("{whose}; give --allow-external to run them here")))
    }
}

/// The cores for timed games, which must not share one with other games. Those of this machine's
/// standing workers are left to them, as they will play the run too.
pub(super) async fn spare_cores(link: &Link, wanted: u32, insisted: bool) -> Result<u32> {
    let (host, all) = (machine::host_name(), machine::cores());
    let mut neighbours = link.workers(false).await?;
    neighbours.retain(|worker| worker.connected && worker.host == host);
    let standing: u32 = neighbours.iter().filter(|w| w.only_run.is_none()).map(|w| w.cores).sum();
    let cores = if insisted { wanted } else { wanted.min(all.saturating_sub(standing)) };
    let taken: u32 = neighbours.iter().map(|worker| worker.cores).sum();
    if cores > 0 && cores + taken > all {
        terminal::warn(&[format!(
            "other games use {taken} of this machine's {all} cores, which disturbs the clocks"
        )]);
    }
    Ok(cores)
}

/// Without a `serve` no other worker will come, so this machine must be able to play the run.
pub(super) fn check_fit(spec: &v1::RunSpec, players: &[Player], cores: u32) -> Result {
    let threads = players.iter().map(|player| player.threads).max().unwrap_or(1);
    if threads > cores as usize {
        return Err(Failure::usage(format!(
            "this run needs --cores {threads} or more, or a `rokade serve` with workers"
        )));
    }
    // A tune's or a datagen's one player sits on both sides.
    let hash_of = |at: u32| {
        players.get(at as usize).or(players.first()).map_or(0, |player| player.hash_mb as u64)
    };
    let hash_mb = spec.pairings().into_iter().map(|[a, b]| hash_of(a) + hash_of(b)).max();
    let (hash_mb, memory_mb) = (hash_mb.unwrap_or(0), machine::memory_for_hash_mb());
    if hash_mb > memory_mb {
        return Err(Failure::usage(format!(
            "the hash tables take {hash_mb} MB, and this machine can spare {memory_mb}"
        )));
    }
    for player in &spec.players {
        if let Some(Program::Binary(binary)) = player.external().and_then(|e| e.program.as_ref())
            && !["", &platform()].contains(&binary.platform.as_str())
        {
            let (label, needed, ours) = (&player.label, &binary.platform, platform());
            return Err(Failure::usage(format!(
                "{label} is a program for {needed}, and this machine is {ours}; it needs a `rokade serve` with such workers"
            )));
        }
    }
    require_tables(spec)?;
    spec.build.as_ref().map_or(Ok(()), require_build)
}

pub(crate) fn require_tables(spec: &v1::RunSpec) -> Result {
    let (needed, ours) = (spec.adjudication.unwrap_or_default().syzygy_pieces(), Syzygy::pieces());
    if needed <= ours.into() {
        return Ok(());
    }
    let here = if ours == 0 {
        "give their folder with --syzygy".to_owned()
    } else {
        format!("those here go up to {ours}")
    };
    Err(Failure::usage(format!("this run needs Syzygy tables for {needed} pieces; {here}")))
}

/// Refuses to play for a run that another build began.
pub(crate) fn require_build(build: &v1::Build) -> Result {
    let ours = v1::Build::current();
    if ours.fingerprint == build.fingerprint {
        return Ok(());
    }
    let (needed, ours) = (build.label(), ours.label());
    Err(Failure::new(format!(
        "that run needs Rokade {needed}; this is {ours}, which plays differently"
    )))
}
