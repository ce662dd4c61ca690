//! Tries an engine out on this machine, so that no worker has to find its fault.

use std::fs;
use std::path::Path;

use rokade_arena::{EngineInfo, PlayerEngine, UciEngine};
use rokade_proto::{MAX_FILE_BYTES, platform};
use rokade_runs::{File, Player, Program, RequestedPlayer};
use tempfile::TempDir;

use crate::draft::{Draft, tuned};
use crate::{Connection, Error, Result, Temporary, files};

/// An uploaded engine in a temporary folder, laid out as a worker lays it out.
pub struct LocalCopy {
    pub player: rokade_arena::Player,
    _folder: Temporary<TempDir>,
}

impl LocalCopy {
    /// `None` unless the player is a ready program that this machine can run.
    pub async fn fetch(player: &Player, connection: &Connection) -> Result<Option<Self>> {
        Self::new(player, |_| None, connection).await
    }

    /// Files that are not `local` are fetched.
    async fn new<'a, P>(
        player: &Player<P>,
        local: impl Fn(&File) -> Option<&'a Path>,
        connection: &Connection,
    ) -> Result<Option<Self>> {
        let Some(engine) = player.external() else { return Ok(None) };
        let Program::Binary(binary) = &engine.program else { return Ok(None) };
        if engine.platform().is_some_and(|needed| needed != platform()) {
            return Ok(None);
        }
        let unwritable = |error| Error::new(format!("cannot write a temporary folder: {error}"));
        let folder = Temporary::new(|| TempDir::with_prefix("rokade-")).map_err(unwritable)?;
        let path = |file: &File| folder.path().join(&file.name);
        for file in engine.all_files() {
            let bytes = match local(file) {
                Some(local) => files::read(local, MAX_FILE_BYTES)?,
                None => connection.blob(file.digest).await?,
            };
            write_executable(&path(file), &bytes).map_err(unwritable)?;
        }
        let options = engine.options.iter().map(|option| {
            let file = option.file.as_ref().map(|file| path(file).to_string_lossy().into_owned());
            (option.name.clone(), file.unwrap_or_else(|| option.value.clone()))
        });
        let copy = UciEngine {
            program: path(&binary.file),
            folder: folder.path().to_owned(),
            args: engine.args.clone(),
            env: engine.env.clone().into_iter().collect(),
            options: options.collect(),
        };
        Ok(Some(Self { player: player.with_engine(PlayerEngine::Uci(copy)), _folder: folder }))
    }
}

/// Starts a draft's player once, if this machine can run it, to see that it takes its options and
/// keeps its limit.
pub async fn probe(
    draft: &Draft,
    player: &RequestedPlayer,
    connection: &Connection,
) -> Result<Option<EngineInfo>> {
    let copy = LocalCopy::new(player, |file| draft.uploads.local(file), connection).await?;
    let info = copy.map(|copy| rokade_arena::probe(&copy.player, &Default::default())).transpose();
    info.map_err(|error| Error::new(&error).with_log(error.log()).at(who(player)))
}

/// Probes each player, and checks that it has the options that the run needs.
pub async fn try_players(draft: &Draft, connection: &Connection) -> Result {
    for player in &draft.request.players {
        let Some(info) = probe(draft, player, connection).await? else { continue };
        let (who, threads) = (who(player), player.threads);
        if info.option("UCI_Chess960").is_none() && draft.is_chess960(connection).await? {
            return Err(Error::new(format!(
                "{who} has no option UCI_Chess960, so it cannot play Chess960; use another book"
            )));
        }
        if threads > 1 && info.option("Threads").is_none() {
            draft.uploads.warn(format!(
                "{who} has no option Threads, so it is not told of its {threads} threads"
            ));
        }
        draft.request.goal.tune().map(|goal| tuned::check_against(goal, &info)).transpose()?;
    }
    Ok(())
}

fn who(player: &RequestedPlayer) -> String {
    format!("{} ({})", player.name, player.label)
}

fn write_executable(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
