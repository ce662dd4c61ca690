//! An uploaded engine in a temporary folder, laid out as a worker lays it out.

use std::fs;
use std::path::Path;

use rokade_arena::{Player, PlayerEngine, UciEngine};
use rokade_proto::v1::{self, external_engine::Program};
use rokade_proto::{MAX_FILE_BYTES, platform};
use tempfile::TempDir;

use super::Uploads;
use crate::failure::{Failure, Result};
use crate::files;
use crate::link::Link;

pub(crate) struct Stage {
    pub player: Player,
    _folder: TempDir,
}

impl Stage {
    /// `None` unless the player is a ready program that this machine can run. Files that are not
    /// among `uploads` are fetched.
    pub async fn new(player: &v1::Player, uploads: &Uploads, link: &Link) -> Result<Option<Self>> {
        let Some(engine) = player.external() else { return Ok(None) };
        let program = match &engine.program {
            Some(Program::Binary(v1::Binary { file: Some(file), platform: needed }))
                if needed.is_empty() || *needed == platform() =>
            {
                file
            }
            _ => return Ok(None),
        };
        let unwritable = |error| Failure::new(format!("cannot write a temporary folder: {error}"));
        let folder = TempDir::with_prefix("rokade-").map_err(unwritable)?;
        let path = |file: &v1::File| file.safe_name().map(|name| folder.path().join(name));
        for file in engine.all_files() {
            let bytes = match uploads.local(file) {
                Some(local) => files::read(local, MAX_FILE_BYTES)?,
                None => link.blob(file.blob()?).await?,
            };
            write_executable(&path(file)?, &bytes).map_err(unwritable)?;
        }
        let mut options = Vec::new();
        for option in &engine.options {
            let value = match &option.file {
                Some(file) => path(file)?.to_string_lossy().into_owned(),
                None => option.value.clone(),
            };
            options.push((option.name.clone(), value));
        }
        let staged = UciEngine {
            program: path(program)?,
            folder: folder.path().to_owned(),
            args: engine.args.clone(),
            env: engine.env.clone().into_iter().collect(),
            options,
        };
        Ok(Some(Self { player: player.to_player(PlayerEngine::Uci(staged))?, _folder: folder }))
    }

    /// Starts the engine once, to see that it takes its options and keeps its limit.
    pub fn probe(&self) -> Result<rokade_arena::EngineInfo> {
        rokade_arena::probe(&self.player, &rokade_engine::Control::default())
            .map_err(|error| Failure::new(&error).with_log(error.log()))
    }
}

fn write_executable(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
