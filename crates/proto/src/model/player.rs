//! Players and their engines.

use std::time::Duration;

use rokade_runs::{
    Binary, Engine, EngineOption, ExternalEngine, File, Parameters, Player, Program,
    RequestedPlayer, Source, Start,
};

use super::{Result, digest, given, invalid, optional, or_empty, required, write_all};
use crate::InvalidMessage;
use crate::v1::{self, embedded_engine, external_engine, player};

#[doc(hidden)]
impl TryFrom<v1::Player> for RequestedPlayer {
    type Error = InvalidMessage;

    fn try_from(message: v1::Player) -> Result<Self> {
        let limit = message.to_limit()?;
        let engine = match message.engine {
            Some(player::Engine::Embedded(engine)) => Engine::Embedded(engine.try_into()?),
            Some(player::Engine::External(engine)) => Engine::External(engine.try_into()?),
            None => return Err(invalid("a player has no engine that this version knows")),
        };
        let mut player = Self::new(message.name, message.label, engine, limit);
        player.threads = message.threads.max(1);
        if message.hash_mb != 0 {
            (player.hash_mb, player.default_hash) = (message.hash_mb, message.default_hash);
        }
        if let Some(micros) = message.time_margin_micros {
            player.time_margin = Duration::from_micros(micros);
        }
        player.check()?;
        Ok(player)
    }
}

#[doc(hidden)]
impl TryFrom<v1::Player> for Player {
    type Error = InvalidMessage;

    fn try_from(message: v1::Player) -> Result<Self> {
        RequestedPlayer::try_from(message)?.try_map(|parameters| match parameters.start {
            Start::Digest(digest) if parameters.changes.is_empty() => Ok(digest),
            _ => Err(invalid("a player's parameters are not pinned")),
        })
    }
}

#[doc(hidden)]
impl From<&RequestedPlayer> for v1::Player {
    fn from(player: &RequestedPlayer) -> Self {
        write(player, |parameters| parameters.into())
    }
}

#[doc(hidden)]
impl From<&Player> for v1::Player {
    fn from(player: &Player) -> Self {
        write(player, |digest| v1::EmbeddedEngine {
            start: Some(embedded_engine::Start::Digest(digest.to_vec())),
            ..Default::default()
        })
    }
}

fn write<P>(player: &Player<P>, embedded: impl FnOnce(&P) -> v1::EmbeddedEngine) -> v1::Player {
    v1::Player {
        name: player.name.clone(),
        label: player.label.clone(),
        engine: Some(match &player.engine {
            Engine::Embedded(parameters) => player::Engine::Embedded(embedded(parameters)),
            Engine::External(engine) => player::Engine::External(engine.into()),
        }),
        limit: Some(player.limit.into()),
        threads: player.threads,
        hash_mb: player.hash_mb,
        time_margin_micros: Some(player.time_margin.as_micros() as u64),
        default_hash: player.default_hash,
    }
}

#[doc(hidden)]
impl TryFrom<v1::EmbeddedEngine> for Parameters {
    type Error = InvalidMessage;

    fn try_from(message: v1::EmbeddedEngine) -> Result<Self> {
        let start = match message.start {
            None => Start::Set("baseline".to_owned()),
            Some(embedded_engine::Start::Set(name)) => Start::Set(name),
            Some(embedded_engine::Start::Digest(bytes)) => {
                Start::Digest(digest("a parameter digest", &bytes)?)
            }
        };
        Ok(Self { start, changes: message.changes })
    }
}

#[doc(hidden)]
impl From<&Parameters> for v1::EmbeddedEngine {
    fn from(parameters: &Parameters) -> Self {
        let start = match &parameters.start {
            Start::Set(name) => embedded_engine::Start::Set(name.clone()),
            Start::Digest(digest) => embedded_engine::Start::Digest(digest.to_vec()),
        };
        Self { start: Some(start), changes: parameters.changes.clone() }
    }
}

#[doc(hidden)]
impl TryFrom<v1::ExternalEngine> for ExternalEngine {
    type Error = InvalidMessage;

    fn try_from(message: v1::ExternalEngine) -> Result<Self> {
        let program = match message.program {
            Some(external_engine::Program::Binary(v1::Binary { file, platform })) => {
                let file = required("an external engine's program", file)?;
                Program::Binary(Binary { file, platform: given(platform) })
            }
            Some(external_engine::Program::Source(source)) => Program::Source(Box::new(Source {
                compiler: None,
                archive: required("an external engine's source archive", source.archive)?,
                url: source.url,
                commit: source.commit,
                folder: source.folder,
                command: source.command,
                output: source.output,
                network: optional(source.network)?,
                bench: source.bench,
                branch: source.branch,
                subject: source.subject,
                origin: source.origin,
                patches: Vec::new(),
            })),
            None => return Err(invalid("an external engine needs a program or a source archive")),
        };
        let option = |v1::EngineOption { name, value, file }| {
            Ok(EngineOption { name, value, file: optional(file)? })
        };
        let nested = |file: v1::File| Ok(File::nested(file.blob()?, file.name)?);
        Ok(Self {
            program,
            options: message.options.into_iter().map(option).collect::<Result<_>>()?,
            args: message.args,
            env: message.env,
            files: message.files.into_iter().map(nested).collect::<Result<_>>()?,
        })
    }
}

#[doc(hidden)]
impl From<&ExternalEngine> for v1::ExternalEngine {
    fn from(engine: &ExternalEngine) -> Self {
        let program = match &engine.program {
            Program::Binary(Binary { file, platform }) => {
                let (file, platform) = (Some(file.into()), or_empty(platform));
                external_engine::Program::Binary(v1::Binary { file, platform })
            }
            Program::Source(source) => external_engine::Program::Source(v1::Source {
                archive: Some((&source.archive).into()),
                url: source.url.clone(),
                commit: source.commit.clone(),
                folder: source.folder.clone(),
                command: source.command.clone(),
                output: source.output.clone(),
                network: source.network.as_ref().map(Into::into),
                bench: source.bench,
                branch: source.branch.clone(),
                subject: source.subject.clone(),
                origin: source.origin.clone(),
            }),
        };
        let option = |option: &EngineOption| v1::EngineOption {
            name: option.name.clone(),
            value: option.value.clone(),
            file: option.file.as_ref().map(Into::into),
        };
        Self {
            program: Some(program),
            options: engine.options.iter().map(option).collect(),
            args: engine.args.clone(),
            env: engine.env.clone(),
            files: write_all(&engine.files),
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::File> for File {
    type Error = InvalidMessage;

    fn try_from(message: v1::File) -> Result<Self> {
        Ok(Self::new(message.blob()?, message.name)?)
    }
}

#[doc(hidden)]
impl From<&File> for v1::File {
    fn from(file: &File) -> Self {
        Self { digest: file.digest.to_vec(), name: file.name.clone() }
    }
}
