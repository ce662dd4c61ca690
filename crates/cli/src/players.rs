//! Players as the command line names them.

use std::path::Path;

use clap::Args;
use rokade_engine::{ParamSet, params};
use rokade_proto::v1::{self, embedded_engine::Start};

use crate::failure::{Failure, Result};
use crate::{files, terminal};

const MAX_LABEL: usize = 200;

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub(crate) struct PlayerArgs {
    /// The player to beat: a parameter set's name, or a TOML file
    #[arg(long, value_name = "PLAYER", default_value = "baseline")]
    base: String,
    /// The player under test [default: the same as --base]
    #[arg(long, value_name = "PLAYER")]
    dev: Option<String>,
    /// Change a parameter of dev; * in the name is a wildcard
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Change a parameter of base
    #[arg(long, value_name = "NAME=VALUE")]
    base_set: Vec<String>,
}

impl PlayerArgs {
    /// Dev, then base, without their limits.
    pub fn players(&self) -> Result<Vec<v1::Player>> {
        let base = Choice::named(&self.base, Path::new(""))?;
        let dev = self
            .dev
            .as_ref()
            .map_or_else(|| Ok(base.clone()), |dev| Choice::named(dev, Path::new("")))?;
        Ok(vec![
            dev.with("--set", &self.set)?.into(),
            base.with("--base-set", &self.base_set)?.into(),
        ])
    }
}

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
            return Err(Failure::usage(format!(
                "{name}: this version plays only its embedded engine"
            )));
        }
        let set = |name: &str| Some(Start::Set(name.to_owned()));
        let is_file =
            name.to_ascii_lowercase().ends_with(".toml") || name.contains(std::path::is_separator);
        if !is_file {
            let engine = v1::EmbeddedEngine { start: set(name), ..Default::default() };
            return Ok(Self { engine, label: name.to_owned() });
        }
        let path = relative_to.join(name);
        let bytes = files::read_small(&path)?;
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
        match settings.len() {
            0 => {}
            1..=3 => self.label += &format!(" with {}", settings.join(", ")),
            count => self.label += &format!(" with {count} changes"),
        }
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
        self.label.chars().take(MAX_LABEL).collect()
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
