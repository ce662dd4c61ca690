//! Tries an engine out on this machine, so that no worker has to find its fault.

use std::fs;
use std::path::Path;

use rokade_arena::{EngineInfo, OptionKind, PlayerEngine, SetupError, Tried, UciEngine, try_out};
use rokade_proto::{MAX_FILE_BYTES, platform};
use rokade_runs::{Engine, ExternalEngine, File, Player, Program, RequestedPlayer};
use tempfile::TempDir;

use crate::draft::{Draft, tuned};
use crate::{Connection, Error, Result, Temporary, files};

/// An uploaded engine in a temporary folder, laid out as a worker lays it out.
struct LocalCopy {
    player: rokade_arena::Player,
    _folder: Temporary<TempDir>,
}

impl LocalCopy {
    fn try_out<P>(&self, player: &Player<P>) -> Result<Tried> {
        let explain = |error: SetupError| match error.is_of_start() {
            true => Error::new(format!(
                "{error}. {}{}",
                ExternalEngine::START_ADVICE,
                rokade_sandbox::advice()
            ))
            .with_log(error.log()),
            false => Error::new(&error).with_log(error.log()),
        };
        let tried = try_out(&self.player, player.default_hash, &Default::default());
        tried.map_err(|error| explain(error).at(who(player)))
    }

    /// `None` unless the player is a ready program that this machine can run. Files that are not
    /// `local` are fetched.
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
        let path = |file: &File| folder.path().join(engine.place_of(file));
        for file in engine.all_files() {
            let bytes = match local(file) {
                Some(local) => files::read(local, MAX_FILE_BYTES)?,
                None => connection.blob(file.digest).await?,
            };
            let is_own = engine.files.contains(file);
            let path = if is_own { folder.path().join(&file.name) } else { path(file) };
            write_executable(&path, &bytes).map_err(unwritable)?;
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
    Ok(try_one(draft, player, connection).await?.map(|tried| tried.info))
}

/// Probes each player, and checks that it has the options that the run needs. A player gets the
/// networks that its defaults name, and a default hash size that it takes.
pub async fn try_players(draft: &mut Draft, connection: &Connection) -> Result {
    for at in 0..draft.request.players.len() {
        let Some(tried) = try_one(draft, &draft.request.players[at], connection).await? else {
            continue;
        };
        let player = &mut draft.request.players[at];
        let (who, hash_mb) = (who(player), tried.hash_mb as u32);
        if std::mem::replace(&mut player.hash_mb, hash_mb) != hash_mb {
            draft.uploads.note(format!(
                "{who} gets {hash_mb} MB of hash, the size nearest to the default that it takes."
            ));
        }
        if let Some(neighbours) = draft.neighbours.get(&player.name)
            && let Engine::External(engine) = &mut player.engine
            && neighbours.bring(engine, &tried, &mut draft.uploads)?
        {
            try_one(draft, &draft.request.players[at], connection).await?;
        }
        let player = &draft.request.players[at];
        check_needs(draft, player, &tried.info, connection).await?;
        player.external().map(|engine| draft.check_options(engine, &tried)).transpose()?;
    }
    Ok(())
}

async fn try_one(
    draft: &Draft,
    player: &RequestedPlayer,
    connection: &Connection,
) -> Result<Option<Tried>> {
    let copy = LocalCopy::new(player, |file| draft.uploads.local(file), connection).await?;
    copy.map(|copy| copy.try_out(player)).transpose()
}

async fn check_needs(
    draft: &Draft,
    player: &RequestedPlayer,
    info: &EngineInfo,
    connection: &Connection,
) -> Result {
    let (who, threads) = (who(player), player.threads);
    if info.option("UCI_Chess960").is_none() && draft.is_chess960(connection).await? {
        return Err(Error::new(format!(
            "{who} has no option UCI_Chess960, so it cannot play Chess960; use another book"
        )));
    }
    match info.option("Threads").map(|option| &option.kind) {
        None if threads > 1 => draft.uploads.warn(format!(
            "{who} has no option Threads, so it is not told of its {threads} threads"
        )),
        Some(&OptionKind::Spin { min, .. }) if min > threads.into() => draft.uploads.warn(format!(
            "{who} takes no fewer than {min} threads, and has one core; --threads {min} gives it more"
        )),
        _ => {}
    }
    draft.request.goal.tune().map_or(Ok(()), |goal| tuned::check_against(goal, info))
}

fn who<P>(player: &Player<P>) -> String {
    format!("{} ({})", player.name, player.label)
}

fn write_executable(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
