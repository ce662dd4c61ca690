//! `worker`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use clap::Args;
use rokade_coordinator::LocalToken;
use rokade_worker::Config;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::follow::TableArgs;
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
    /// The name under which its record is kept [default: the host's, and a suffix that it keeps]
    #[arg(long, env = "ROKADE_NAME")]
    name: Option<String>,
    /// Build and run the engines that users submit. They can do all that this account can
    #[arg(long, env = "ROKADE_ALLOW_EXTERNAL")]
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    allow_external: bool,
    #[command(flatten)]
    tables: TableArgs,
}

pub(super) async fn run(common: &Common, args: WorkerArgs) -> Result {
    if common.server.is_none() {
        return Err(Failure::usage(
            "a worker needs --server, such as --server http://127.0.0.1:7433",
        ));
    }
    let (link, stop) = (Link::new(common, LocalToken::Worker)?, machine::interruption());
    // A worker can do without its folder: it then caches nothing.
    let home = link.folder.create().ok().map(|()| link.worker_home());
    let (name, _held) = match args.name {
        Some(name) => (name, None),
        None => free_name(home.as_deref()),
    };
    let cores = args.cores.unwrap_or_else(machine::cores);
    let mut config =
        Config::new(name, cores, args.memory.unwrap_or_else(machine::memory_for_hash_mb));
    config.host = machine::host_name();
    config.cache = home.map(|home| home.join("cache"));
    config.allow_external = args.allow_external;
    args.tables.configure(&mut config)?;
    config.calibrate = cores <= machine::cores();
    if !config.calibrate {
        let most = machine::cores();
        terminal::warn(&[format!(
            "this machine has {most} cores, so with {cores} it takes no timed games"
        )]);
    }
    rokade_worker::run(config, || link.connect(), stop).await.map_err(Failure::new)
}

/// A name of this folder that no running worker holds. The file holds it from now on.
fn free_name(home: Option<&Path>) -> (String, Option<File>) {
    // Host names alone are not unique, and workers of one name are quarantined as one.
    let fresh = format!("{}-{:06x}", machine::host_name(), getrandom::u32().unwrap_or(0) >> 8);
    let claim = |home: &Path| -> io::Result<(String, Option<File>)> {
        fs::create_dir_all(home)?;
        for number in 1..=4096 {
            let path = home.join(format!("{}-{number}.name", machine::host_name()));
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            if file.try_lock().is_ok() {
                let mut name = io::read_to_string(&file)?.trim().to_owned();
                if name.is_empty() {
                    file.write_all(fresh.as_bytes())?;
                    name.clone_from(&fresh);
                }
                return Ok((name, Some(file)));
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    };
    home.and_then(|home| claim(home).ok()).unwrap_or((fresh, None))
}
