//! `worker`.

use std::fs::{self, File};
use std::path::Path;

use clap::Args;
use rokade_coordinator::LocalToken;
use rokade_worker::Config;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::{machine, terminal};

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade worker --server https://hub:7433 --token TOKEN --pin SHA256"
)]
pub(crate) struct WorkerArgs {
    /// Cores to play on [default: all]
    #[arg(long, env = "ROKADE_CORES", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    cores: Option<u32>,
    /// Memory for hash tables [default: three quarters of the machine's]
    #[arg(long, env = "ROKADE_MEMORY", value_name = "MB")]
    #[arg(value_parser = clap::value_parser!(u64).range(2..))]
    memory: Option<u64>,
    /// The name under which its record is kept [default: the host name]
    #[arg(long, env = "ROKADE_NAME")]
    name: Option<String>,
}

pub(super) async fn run(common: &Common, args: WorkerArgs) -> Result {
    if common.server.is_none() {
        return Err(Failure::usage(
            "a worker needs --server, such as --server http://127.0.0.1:7433",
        ));
    }
    let (link, stop) = (Link::new(common, LocalToken::Worker)?, machine::interruption());
    // A worker can do without its folder: it then caches nothing.
    let home = link.folder.create().ok().map(|()| link.folder.path().join("worker"));
    let (name, _held) = match args.name {
        Some(name) => (name, None),
        None => free_name(home.as_deref()),
    };
    let cores = args.cores.unwrap_or_else(machine::cores);
    let mut config =
        Config::new(name, cores, args.memory.unwrap_or_else(machine::memory_for_hash_mb));
    config.cache = home.map(|home| home.join("cache"));
    config.calibrate = cores <= machine::cores();
    if !config.calibrate {
        let most = machine::cores();
        terminal::warn(&[format!(
            "this machine has {most} cores, so with {cores} it takes no timed games"
        )]);
    }
    rokade_worker::run(config, || link.connect(), stop).await.map_err(Failure::new)
}

/// The host name, with a number if other workers on this folder hold it. The file holds it in turn.
fn free_name(home: Option<&Path>) -> (String, Option<File>) {
    let host = machine::host_name();
    let Some(home) = home.filter(|home| fs::create_dir_all(home).is_ok()) else {
        return (host, None);
    };
    for number in 1..=4096 {
        let name = if number == 1 { host.clone() } else { format!("{host}-{number}") };
        let Ok(file) = File::create(home.join(format!("{name}.lock"))) else { break };
        if file.try_lock().is_ok() {
            return (name, Some(file));
        }
    }
    (host, None)
}
