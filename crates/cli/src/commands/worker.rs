//! `worker`.

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rokade_client::{Access, Connection, Invitation};
use rokade_coordinator::LocalToken;
use rokade_worker::Config;
use tokio_util::sync::CancellationToken;

use crate::args::Common;
use crate::args::workers::WorkerArgs;
use crate::failure::{Failure, Result};
use crate::play::configure_tables;
use crate::worker_name::{free_name, worker_home};
use crate::{machine, replacement, signals, terminal};

/// The longest that a worker takes to hand its work back and end its engines.
const LEAVING: SignedDuration = SignedDuration::from_secs(6);

pub(super) async fn run(common: &Common, args: WorkerArgs) -> Result {
    let (given, folder) = (common.access(), common.folder()?);
    let access = match (&args.join_file, &common.server) {
        (Some(path), _) => check_join_file(&given, path)?,
        (None, Some(_)) => given.clone(),
        (None, None) => {
            return Err(Failure::usage(
                "a worker needs --server, such as --server http://127.0.0.1:7433, or --join-file",
            ));
        }
    };
    let connection = Connection::new(&access, folder.clone(), LocalToken::Worker, terminal::tell)?;
    let stop = signals::interruption();
    if let Some(deadline) = args.deadline {
        if deadline < Timestamp::now() {
            terminal::warn(&[format!("the deadline, {deadline:.0}, has passed")]);
        }
        tokio::spawn(leave_before(deadline, stop.clone()));
    }
    // A worker can do without its folder: it then caches nothing.
    let home = folder.create().ok().map(|()| worker_home(&folder));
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
    configure_tables(args.tables, &mut config)?;
    config.calibrate = cores <= machine::cores();
    if !config.calibrate {
        let most = machine::cores();
        terminal::warn(&[format!(
            "this process has {most} cores, so with {cores} it takes no timed games"
        )]);
    }
    // A pipe can be read only once.
    let rereadable = args.join_file.as_deref().filter(|path| !replacement::is_stream(path));
    let connect = || async {
        match rereadable {
            Some(path) => Invitation::connect_by(path, &given, folder.clone()).await,
            None => connection.connect().await,
        }
    };
    rokade_worker::run(config, connect, stop).await.map_err(Failure::new)
}

/// A file that is there must be good. A missing one may yet be written by its coordinator.
fn check_join_file(given: &Access, path: &Path) -> Result<Access> {
    if let Ok(false) = path.try_exists() {
        return Ok(Access { server: None, ..given.clone() });
    }
    let invitation = Invitation::read(path)?;
    if invitation.contradicts(given) {
        let path = path.display();
        terminal::warn(&[format!("{path} takes the place of the server, token or pin given")]);
    }
    Ok(invitation.over(given))
}

/// Looks at the time of day, since timers stand still while a machine sleeps.
async fn leave_before(deadline: Timestamp, stop: CancellationToken) {
    while Timestamp::now().duration_until(deadline) > LEAVING {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    tracing::info!("leaving, to be gone by {deadline:.0}");
    stop.cancel();
}
