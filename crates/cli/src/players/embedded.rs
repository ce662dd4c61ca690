//! The embedded engine as a player: a set or a file, and changes to it.

use std::path::Path;

use rokade_engine::{ParamSet, params};
use rokade_proto::v1::{self, embedded_engine::Start};

use super::{label_with, shortened};
use crate::failure::{Failure, Result};
use crate::{files, terminal};

/// Parameter values for the coordinator to resolve, and words for them.
#[derive(Clone)]
pub(crate) struct Choice {
    pub engine: v1::EmbeddedEngine,
    pub label: String,
}

impl Choice {
    /// A file if it ends in `.toml` or has a folder in it, and otherwise a set.
    pub fn named(name: &str, relative_to: &Path) -> Result<Self> {
        if name.starts_with("uci:") || name.starts_with("git:") {
            return Err(Failure::usage(format!("{name}: only the embedded engine has parameters")));
        }
        let set = |name: &str| Some(Start::Set(name.to_owned()));
        let is_file =
            name.to_ascii_lowercase().ends_with(".toml") || name.contains(std::path::is_separator);
        if !is_file {
            let engine = v1::EmbeddedEngine { start: set(name), ..Default::default() };
            return Ok(Self { engine, label: name.to_owned() });
        }
        let path = relative_to.join(name);
        let bytes = files::read_unpacked(&path, rokade_engine::params::MAX_FILE_BYTES, &["toml"])?;
        let (params, warnings) =
            ParamSet::from_toml(&bytes).map_err(|error| Failure::new(error).at(path.display()))?;
        if !bytes.contains(&b'=') {
            return Err(Failure::new("it sets no parameter").at(path.display()));
        }
        terminal::warn(&warnings);
        let changes = v1::ParameterValues::from(&params).values;
        let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { engine: v1::EmbeddedEngine { start: set("default"), changes }, label })
    }

    /// Applies each `NAME=VALUE` that came with `flag`.
    pub fn with(mut self, flag: &str, settings: &[String]) -> Result<Self> {
        for setting in settings {
            self.set(setting)
                .map_err(|cause| Failure::usage(cause).at(format!("{flag} {setting}")))?;
        }
        self.label = label_with(&self.label, settings);
        Ok(self)
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (pattern, value) = setting.split_once('=').ok_or("expected NAME=VALUE")?;
        let (pattern, value) = (pattern.trim(), value.trim());
        let value: i64 = value.parse().map_err(|_| format!("`{value}` is not a whole number"))?;
        let mut trial = ParamSet::default();
        for info in select(pattern)? {
            trial.set(info.name, value).map_err(|error| error.to_string())?;
            self.engine.changes.insert(info.name.to_owned(), value as i32);
        }
        Ok(())
    }

    pub fn short_label(&self) -> String {
        shortened(&self.label)
    }
}

impl From<Choice> for v1::Player {
    fn from(choice: Choice) -> Self {
        let label = choice.short_label();
        Self { label, engine: Some(v1::player::Engine::Embedded(choice.engine)), ..Self::default() }
    }
}

/// The parameters that a name or a pattern stands for, or why there are none.
pub(crate) fn select(pattern: &str) -> Result<Vec<&'static params::ParamInfo>, String> {
    let selected = params::select(pattern);
    match ParamSet::default().set(pattern, 0) {
        _ if !selected.is_empty() => Ok(selected),
        Err(error) if !pattern.contains('*') => Err(error.to_string()),
        _ => Err(format!("no parameter matches `{pattern}`; `rokade params list` names them all")),
    }
}
