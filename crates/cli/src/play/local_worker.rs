//! The worker that a command brings to its own run.

use rokade_client::draft::Author;
use rokade_runs::{Build, Request, Worker};
use rokade_worker::Config;

use super::eligibility::{check_fit, require_build, spare_cores};
use crate::args::playing::{PlayArgs, TableArgs};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::machine;
use crate::worker_name::worker_home;

/// Its settings, if this machine is to play. Refuses a run that nobody could play, or that this
/// machine should not. `build` is the one that a stored run is pinned to.
pub(super) async fn plan(
    context: &Context,
    args: PlayArgs,
    requests: &[Request],
    build: Option<&Build>,
    author: &Author,
) -> Result<Option<Config>> {
    let (connection, all) = (&context.connection, machine::cores());
    let (mut cores, stages) = (cores(context, &args), requests.iter().flat_map(Request::stages));
    let players = || stages.clone().flat_map(|stage| &stage.players);
    let external = players().any(|player| player.external().is_some());
    if external && cores > 0 && !args.allow_external {
        author.require_trust()?;
    } else if external && cores > 0 {
        crate::sandbox::warn_unless_on(&context.folder);
    }
    if !connection.server().await?.persistent {
        if args.detach {
            return Err(Failure::usage(
                "--detach needs a coordinator that stays: start `rokade serve`",
            ));
        }
        stages.clone().try_for_each(|stage| check_fit(stage, cores))?;
        build.map(require_build).transpose()?;
    } else if external
        && rokade_sandbox::is_on()
        && stages.clone().any(|it| !it.requirements.sandbox)
    {
        let is_unconfined =
            |it: &Worker| it.connected && it.machine.allow_external && !it.machine.sandboxed;
        if connection.workers(false).await?.iter().any(is_unconfined) {
            crate::terminal::warn(&[
                "--sandbox confines only this command, and a worker that has none may play \
                the run; --require-sandbox keeps it from those"
                    .to_owned(),
            ]);
        }
    }
    let timed = players().any(|player| player.limit.is_timed());
    if timed && cores > all {
        return Err(Failure::usage(format!(
            "timed games need a core each, and this machine has {all}"
        )));
    }
    if timed && cores > 0 {
        cores = spare_cores(connection, cores, args.cores.is_some()).await?;
    }
    let name = format!("{} (local)", machine::host_name());
    let mut config = Config::new(name, cores, machine::memory_for_hash_mb());
    config.host = machine::host_name();
    (config.calibrate, config.allow_external) = (timed, external);
    config.cache = external.then(|| worker_home(&context.folder).join("cache"));
    configure_tables(args.tables, &mut config)?;
    Ok((cores > 0).then_some(config))
}

/// How many of this machine's cores a command offers.
pub(crate) fn cores(context: &Context, args: &PlayArgs) -> u32 {
    let plays = context.connection.is_local() && !args.detach;
    args.cores.unwrap_or(if plays { machine::cores() } else { 0 })
}

pub(crate) fn configure_tables(args: TableArgs, config: &mut Config) -> Result {
    if let Some(folder) = &args.transcripts {
        std::fs::create_dir_all(folder).map_err(|error| {
            Failure::new(format!("cannot create {}: {error}", folder.display()))
        })?;
    }
    (config.transcripts, config.affinity) = (args.transcripts, args.affinity);
    Ok(())
}
