//! The embedded engine as a player: a set or a file, and changes to it.

use std::path::Path;

use rokade_engine::{ParamSet, params};
use rokade_runs::Parameters;

use super::label::{label_with, shortened};
use super::upgrade;
use crate::{Error, Result, files};

/// Parameter values for the coordinator to resolve, and words for them.
#[derive(Clone)]
pub struct Choice {
    pub parameters: Parameters,
    pub label: String,
}

impl Choice {
    /// A file if it ends in `.toml` or has a folder in it, and otherwise a set. It comes with
    /// a warning for each retired name in the file, and one if an earlier version wrote it.
    pub fn named(name: &str, relative_to: &Path) -> Result<(Self, Vec<String>)> {
        if name.starts_with("uci:") || name.starts_with("git:") {
            return Err(Error::usage(format!("{name}: only the embedded engine has parameters")));
        }

        let is_file =
            name.to_ascii_lowercase().ends_with(".toml") || name.contains(std::path::is_separator);
        if !is_file {
            return Ok((
                Self { parameters: Parameters::set(name), label: name.to_owned() },
                Vec::new(),
            ));
        }
        let path = relative_to.join(name);
        let bytes = files::read_unpacked(&path, params::MAX_FILE_BYTES, &["toml"])?;
        let (values, mut warnings) =
            params::read_toml(&bytes).map_err(|error| Error::new(error).at(path.display()))?;
        if !bytes.contains(&b'=') {
            return Err(Error::new("it sets no parameter").at(path.display()));
        }

        let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // The coordinator fills in the rest, since its engine may have other parameters than ours.
        let parameters =
            Parameters { changes: values.into_iter().collect(), ..Parameters::set("default") };
        warnings.extend(upgrade::of_file(&label, &parameters.changes));
        Ok((Self { parameters, label }, warnings))
    }

    /// Applies each `NAME=VALUE` that came with `flag`.
    pub fn with(mut self, flag: &str, settings: &[String]) -> Result<Self> {
        for setting in settings {
            self.set(setting)
                .map_err(|cause| Error::usage(cause).at(format!("{flag} {setting}")))?;
        }
        self.label = label_with(&self.label, settings);
        Ok(self)
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (pattern, value) = setting.split_once('=').ok_or("expected NAME=VALUE")?;
        let values = assigned(pattern.trim(), value.trim())?;
        self.parameters.changes.extend(values.into_iter().map(|(name, it)| (name.to_owned(), it)));
        Ok(())
    }

    pub fn short_label(&self) -> String {
        shortened(&self.label)
    }
}

/// Each parameter that a name or a pattern stands for, with a value that it takes.
pub(super) fn assigned(pattern: &str, value: &str) -> Result<Vec<(&'static str, i32)>, String> {
    let value: i64 = value.parse().map_err(|_| format!("`{value:.80}` is not a whole number"))?;
    let mut trial = ParamSet::default();
    let assign = |info: &params::ParamInfo| match trial.set(info.name, value) {
        Ok(()) => Ok((info.name, value as i32)),
        Err(error) => Err(error.to_string()),
    };
    let mut selected = select(pattern)?;
    // A pattern takes every value that it took in 0.1.0, whatever the ranges of its later matches.
    if selected.iter().any(|info| info.is_of_v0_1()) {
        let takes = |info: &params::ParamInfo| (info.min.into()..=info.max.into()).contains(&value);
        selected.retain(|info| info.is_of_v0_1() || takes(info));
    }
    selected.into_iter().map(assign).collect()
}

/// The parameters that a name or a pattern stands for, or why there are none.
pub fn select(pattern: &str) -> Result<Vec<&'static params::ParamInfo>, String> {
    let selected = params::select(pattern);
    match ParamSet::default().set(pattern, 0) {
        _ if !selected.is_empty() => Ok(selected),
        Err(error) if !pattern.contains('*') => Err(error.to_string()),
        _ => Err(format!("no parameter matches `{pattern}`; `rokade params list` names them all")),
    }
}
