//! Players, their parameters and their builds.

use std::time::Duration;

use prost::Message;
use rokade_arena::{self as arena, Digest, PlayerEngine};
use rokade_engine::ParamSet;

use super::{InvalidMessage, digest, invalid};
use crate::v1::{self, external_engine::Program};

impl From<&ParamSet> for v1::ParameterValues {
    fn from(params: &ParamSet) -> Self {
        Self { values: params.iter().map(|(name, value)| (name.to_owned(), value)).collect() }
    }
}

impl v1::ParameterValues {
    /// Reads a parameter blob.
    pub fn from_blob(blob: &[u8]) -> Result<Self, InvalidMessage> {
        Self::decode(blob).map_err(|_| invalid("that blob does not hold parameter values"))
    }

    /// The values for this build's engine, with a warning for each retired name. A parameter that
    /// is newer than they are is turned off.
    pub fn to_set(&self) -> Result<(ParamSet, Vec<String>), InvalidMessage> {
        ParamSet::from_pinned(self.values.iter().map(|(name, &value)| (name, value)))
            .map_err(invalid)
    }
}

impl v1::Build {
    /// The build of this program. The first call plays a few short games.
    pub fn current() -> Self {
        let fingerprint = arena::fingerprint().to_vec();
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), fingerprint }
    }

    /// The version and the start of the fingerprint, for people to read.
    pub fn label(&self) -> String {
        let start: String = self.fingerprint.iter().take(6).map(|b| format!("{b:02x}")).collect();
        format!("{} ({start})", self.version)
    }
}

impl v1::Player {
    /// The blob that holds the parameters of a player whose run is submitted.
    pub fn parameters(&self) -> Result<Digest, InvalidMessage> {
        use v1::embedded_engine::Start;
        match &self.engine {
            Some(v1::player::Engine::Embedded(v1::EmbeddedEngine {
                start: Some(Start::Digest(bytes)),
                ..
            })) => digest("a parameter digest", bytes),
            _ => Err(invalid("a player is of a kind that this version does not know")),
        }
    }

    /// How long it thinks.
    pub fn to_limit(&self) -> Result<arena::Limit, InvalidMessage> {
        self.limit.unwrap_or_default().try_into()
    }

    /// Its program, unless it is the embedded engine.
    pub fn external(&self) -> Option<&v1::ExternalEngine> {
        match &self.engine {
            Some(v1::player::Engine::External(engine)) => Some(engine),
            _ => None,
        }
    }

    /// Gives it a value for each parameter of a tune.
    pub fn set_tuned(&mut self, goal: &v1::TuneGoal, values: impl IntoIterator<Item = f64>) {
        for (parameter, value) in goal.parameters.iter().zip(values) {
            let (name, value) = (parameter.name.clone(), parameter.as_played(value));
            match &mut self.engine {
                Some(v1::player::Engine::Embedded(engine)) => {
                    engine.changes.insert(name, value as i32);
                }
                Some(v1::player::Engine::External(engine)) => {
                    match engine
                        .options
                        .iter_mut()
                        .find(|option| option.name.eq_ignore_ascii_case(&name))
                    {
                        Some(option) => (option.value, option.file) = (value.to_string(), None),
                        None => engine.options.push(v1::EngineOption {
                            name,
                            value: value.to_string(),
                            file: None,
                        }),
                    }
                }
                None => {}
            }
        }
    }

    /// The player, given its parameters or its program.
    pub fn to_player(&self, engine: PlayerEngine) -> Result<arena::Player, InvalidMessage> {
        let mut player = arena::Player::of(engine, self.to_limit()?);
        player.threads = self.threads.max(1) as usize;
        if self.hash_mb != 0 {
            player.hash_mb = self.hash_mb as usize;
        }
        if let Some(margin) = self.time_margin_micros {
            player.time_margin = Duration::from_micros(margin);
        }
        player.validate().map_err(invalid)?;
        Ok(player)
    }

    /// The player with a blank engine of the right kind: enough to check its games, or to tell what
    /// it asks of a machine.
    pub fn to_outline(&self) -> Result<arena::Player, InvalidMessage> {
        self.to_player(match self.external() {
            Some(_) => PlayerEngine::Uci(arena::UciEngine::default()),
            None => PlayerEngine::Embedded(ParamSet::default()),
        })
    }
}

impl v1::ExternalEngine {
    /// Every file that it needs.
    pub fn all_files(&self) -> impl Iterator<Item = &v1::File> {
        let program = match &self.program {
            Some(Program::Binary(binary)) => [&binary.file, &None],
            Some(Program::Source(source)) => [&source.archive, &source.network],
            None => [&None, &None],
        };
        let of_options = self.options.iter().map(|option| &option.file);
        program.into_iter().chain(of_options).flatten().chain(&self.files)
    }
}
