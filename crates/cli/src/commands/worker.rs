//! `worker`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use jiff::{SignedDuration, Timestamp};
use rokade_coordinator::LocalToken;
use rokade_proto::Client;
use rokade_worker::Config;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::follow::TableArgs;
use crate::invitation::Invitation;
use crate::link::Link;
use crate::worker_name::free_name;
use crate::{durations, files, machine, signals, terminal};

/// The longest that a worker takes to hand its work back and end its engines.
const LEAVING: SignedDuration = SignedDuration::from_secs(6);

#[derive(Args)]
#[command(
    after_help = "Examples:\n  rokade worker --server https://hub:7433 --token TOKEN --pin SHA256\n  \
                  rokade worker --join-file lab.join --max-idle 10m --deadline 8h"
)]
pub(crate) struct WorkerArgs {
    /// Take --server, --pin and --token from this file, at each connection; it may come later
    #[arg(long, env = "ROKADE_JOIN_FILE", value_name = "FILE")]
    join_file: Option<PathBuf>,
    /// Cores to play on [default: all that its CPU affinity and its cgroup allow]
    #[arg(long, env = "ROKADE_CORES", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    cores: Option<u32>,
    /// Memory for hash tables [default: three quarters of the machine's, or of its cgroup's]
    #[arg(long, env = "ROKADE_MEMORY", value_name = "MB")]
    #[arg(value_parser = clap::value_parser!(u64).range(2..))]
    memory: Option<u64>,
    /// The name under which its record is kept [default: the host's, and a suffix that it keeps]
    #[arg(long, env = "ROKADE_NAME")]
    name: Option<String>,
    /// Build and run the engines that users submit. They can do all that this account can
    #[arg(long, env = "ROKADE_ALLOW_EXTERNAL")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    allow_external: bool,
    /// Exit after this long with nothing to play, such as 10m
    #[arg(long, env = "ROKADE_MAX_IDLE", value_name = "DURATION")]
    #[arg(value_parser = durations::timeout)]
    max_idle: Option<Duration>,
    /// Exit before then: 8h from now, 2030-01-31T07:00+01:00, or @SECONDS since 1970
    #[arg(long, env = "ROKADE_DEADLINE", value_name = "WHEN", value_parser = durations::moment)]
    deadline: Option<Timestamp>,
    #[command(flatten)]
    tables: TableArgs,
}

pub(super) async fn run(common: &Common, args: WorkerArgs) -> Result {
    let link = match (&args.join_file, &common.server) {
        (Some(path), _) => check_join_file(common, path)?,
        (None, Some(_)) => Link::new(common, LocalToken::Worker)?,
        (None, None) => {
            return Err(Failure::usage(
                "a worker needs --server, such as --server http://127.0.0.1:7433, or --join-file",
            ));
        }
    };
    let stop = signals::interruption();
    if let Some(deadline) = args.deadline {
        if deadline < Timestamp::now() {
            terminal::warn(&[format!("the deadline, {deadline:.0}, has passed")]);
        }
        tokio::spawn(leave_before(deadline, stop.clone()));
    }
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
    config.max_idle = args.max_idle;
    args.tables.configure(&mut config)?;
    config.calibrate = cores <= machine::cores();
    if !config.calibrate {
        let most = machine::cores();
        terminal::warn(&[format!(
            "this process has {most} cores, so with {cores} it takes no timed games"
        )]);
    }
    // A pipe can be read only once.
    let rereadable = args.join_file.as_deref().filter(|path| !files::is_stream(path));
    let connect = || async {
        match rereadable {
            Some(path) => connect_by(common, path).await,
            None => link.connect().await,
        }
    };
    rokade_worker::run(config, connect, stop).await.map_err(Failure::new)
}

/// A file that is there must be good. A missing one may yet be written by its coordinator.
fn check_join_file(common: &Common, path: &Path) -> Result<Link> {
    if let Ok(false) = path.try_exists() {
        return Link::new(&Common { server: None, ..common.clone() }, LocalToken::Worker);
    }
    let invitation = Invitation::read(path)?;
    if invitation.contradicts(common) {
        let path = path.display();
        terminal::warn(&[format!("{path} takes the place of the server, token or pin given")]);
    }
    Link::new(&invitation.over(common), LocalToken::Worker)
}

async fn connect_by(common: &Common, path: &Path) -> Result<Client, Status> {
    let link =
        Invitation::read(path).and_then(|it| Link::new(&it.over(common), LocalToken::Worker));
    link.map_err(|failure| Status::unavailable(failure.message))?.connect().await
}

/// Looks at the time of day, since timers stand still while a machine sleeps.
async fn leave_before(deadline: Timestamp, stop: CancellationToken) {
    while Timestamp::now().duration_until(deadline) > LEAVING {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    tracing::info!("leaving, to be gone by {deadline:.0}");
    stop.cancel();
}
