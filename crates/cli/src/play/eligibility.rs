//! Whether this machine can play a run.

use rokade_arena::{Adjudication, Syzygy};
use rokade_client::Connection;
use rokade_proto::platform;
use rokade_runs::{Build, Request};

use crate::failure::{Failure, Result};
use crate::{machine, terminal};

/// The cores for timed games, which must not share one with other games. Those of this machine's
/// standing workers are left to them, as they will play the run too.
pub(super) async fn spare_cores(
    connection: &Connection,
    wanted: u32,
    insisted: bool,
) -> Result<u32> {
    let (host, all) = (machine::host_name(), machine::cores());
    let connected = connection.workers(false).await?.into_iter().filter(|worker| worker.connected);
    let neighbours: Vec<_> =
        connected.map(|worker| worker.machine).filter(|it| it.host == host).collect();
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
pub(super) fn check_fit(request: &Request, cores: u32) -> Result {
    let players = &request.players;
    let threads = players.iter().map(|player| player.threads).max().unwrap_or(1);
    if threads > cores {
        return Err(Failure::usage(format!(
            "this run needs --cores {threads} or more, or a `rokade serve` with workers"
        )));
    }
    // A tune's or a datagen's one player sits on both sides.
    let hash_of = |at: u32| {
        players.get(at as usize).or(players.first()).map_or(0, |player| u64::from(player.hash_mb))
    };
    let hash_mb = request.pairings().into_iter().map(|[a, b]| hash_of(a) + hash_of(b)).max();
    let (hash_mb, memory_mb) = (hash_mb.unwrap_or(0), machine::memory_for_hash_mb());
    if hash_mb > memory_mb {
        return Err(Failure::usage(format!(
            "the hash tables take {hash_mb} MB, and this machine can spare {memory_mb}"
        )));
    }
    for player in players {
        if let Some(needed) = player.external().and_then(|engine| engine.platform())
            && needed != platform()
        {
            let (label, ours) = (&player.label, platform());
            return Err(Failure::usage(format!(
                "{label} is a program for {needed}, and this machine is {ours}; it needs a `rokade serve` with such workers"
            )));
        }
    }
    if !request.requirements.is_empty() {
        let mut config = rokade_worker::Config::new(String::new(), cores, memory_mb);
        config.allow_external = !request.requirements.compilers.is_empty();
        let unmet = request.requirements.unmet_by(&rokade_worker::this_machine(&config));
        if !unmet.is_empty() {
            return Err(Failure::usage(format!(
                "this machine lacks what the run requires ({unmet}); it needs a `rokade serve` with such workers"
            )));
        }
    }
    require_tables(request.adjudication)
}

pub(crate) fn require_tables(rules: Adjudication) -> Result {
    let (needed, ours) = (rules.syzygy_pieces.unwrap_or(0), Syzygy::pieces());
    if needed <= ours {
        return Ok(());
    }
    let here = if ours == 0 {
        "give their folder with --syzygy".to_owned()
    } else {
        format!("those here go up to {ours}")
    };
    Err(Failure::usage(format!("this run needs Syzygy tables for {needed} pieces; {here}")))
}

/// Refuses to play for a run that a build began which plays differently.
pub(crate) fn require_build(build: &Build) -> Result {
    if build.is_reproduced() {
        return Ok(());
    }
    let (needed, ours) = (build.label(), Build::current().label());
    Err(Failure::new(format!(
        "that run needs Rokade {needed}; this is {ours}, which plays differently"
    )))
}
