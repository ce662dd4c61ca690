//! `rokade.toml`: how an engine's repository is built and tested. Its keys are the names of flags.
//!
//! The file comes with a clone, so anybody may have written it. It cannot say where the coordinator
//! is, and it cannot have a file sent that is not the repository's.

mod build;
mod paths;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Command;
use rokade_runs::{MAX_PRESETS, Preset};

pub use self::build::build_folders;
pub use self::write::Outline;
use crate::draft::is_condition;
use crate::settings::{Given, in_force};
use crate::{Error, Result, files};

pub const FILE_NAME: &str = "rokade.toml";
const FORMAT: i64 = 1;

#[derive(Default)]
pub struct Project {
    pub name: String,
    /// The branch to test against, if the file names one.
    pub base: Option<String>,
    /// The presets that a bare `rokade test` runs: by default the first. Empty if there are none.
    pub stages: Vec<String>,
    /// The file has a table `[engine]`, so its repository is an engine's.
    pub has_engine: bool,
    path: PathBuf,
    committed: HashSet<PathBuf>,
    engine: Vec<Given>,
    games: Vec<Given>,
    presets: Vec<(String, Vec<Given>)>,
}

impl Project {
    /// The file in the folder `top`, in which git has these `committed` paths. `flags` has those that
    /// its tables may set.
    pub fn open(top: &Path, committed: &[String], flags: &Command) -> Result<Self> {
        let path = top.join(FILE_NAME);
        if !path.exists() {
            let top = top.display();
            return Err(Error::usage(format!(
                "{top} has no {FILE_NAME}; `rokade init` writes one"
            )));
        }
        let project = Self::parse(&files::read_text(&path)?, flags);
        let committed = committed.iter().map(PathBuf::from).collect();
        Ok(Self { path: path.clone(), committed, ..project.map_err(|error| error.in_file(&path))? })
    }

    /// The settings of `[engine]`, of `[games]` and of a preset, with paths that lead from anywhere.
    pub fn layers(&self, preset: Option<&str>) -> Result<[Vec<Given>; 3]> {
        let own = preset.map(|name| self.preset(name)).transpose()?.unwrap_or_default();
        let top = self.path.parent().unwrap_or(Path::new(""));
        let anchored = |layer: &[Given]| {
            let layer = layer
                .iter()
                .map(|given| paths::anchor(given, top, &self.committed))
                .collect::<Result<_>>();
            layer.map_err(|error| error.in_file(&self.path))
        };
        Ok([anchored(&self.engine)?, anchored(&self.games)?, anchored(own)?])
    }

    /// The presets that a run of the preset `used` can be repeated with, where the repository is not
    /// at hand: those that differ from it in nothing that needs a file or changes an engine.
    pub fn presets_beside(&self, used: Option<&str>) -> Vec<Preset> {
        let others = |own: &[Given]| -> Vec<_> {
            let is_other =
                |it: &&Given| !is_condition(&it.key) && !["name", "notes"].contains(&&*it.key);
            own.iter().filter(is_other).map(|it| (it.key.clone(), it.value.clone())).collect()
        };
        let of_run = others(used.and_then(|name| self.preset(name).ok()).unwrap_or_default());
        let conditions =
            |layer: &[Given]| layer.iter().filter(|it| is_condition(&it.key)).cloned().collect();
        let preset = |(name, own): &(String, Vec<Given>)| {
            let layers = [&self.engine, &self.games, own].map(|layer| conditions(layer));
            let settings = in_force(&layers, |_| false)
                .into_iter()
                .map(|it| (it.key.clone(), it.value.clone()));
            Preset { name: name.clone(), settings: settings.collect() }
        };
        let alike = self.presets.iter().filter(|(_, own)| others(own) == of_run);
        alike.map(preset).filter(|preset| preset.check().is_ok()).take(MAX_PRESETS).collect()
    }

    fn preset(&self, name: &str) -> Result<&[Given]> {
        let exact = self.presets.iter().find(|(own, _)| own == name);
        let alike = || self.presets.iter().find(|(own, _)| read::spelt(own) == read::spelt(name));
        let (_, settings) = exact.or_else(alike).ok_or_else(|| {
            let names: Vec<_> = self.presets.iter().take(20).map(|(name, _)| &**name).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Error::usage(format!("there is no preset {name:.64?}; {FILE_NAME} has {known:.400}"))
        })?;
        Ok(settings)
    }
}
