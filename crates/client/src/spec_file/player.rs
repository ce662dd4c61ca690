//! A player's table.

use std::collections::BTreeMap;
use std::path::Path;

use rokade_arena::Digest;
use rokade_engine::{ParamError, ParamSet};
use rokade_runs::{Engine, Parameters};
use toml::Value;

use super::table::{Keys, settings};
use crate::draft::{Draft, Entry, Origin, shortened};
use crate::settings::ProgramSettings;
use crate::{Connection, Error, Result};

/// What a table holds that no flag can say.
pub(super) struct PlayerTable {
    /// Never an external player's, whose program may have been edited under it.
    label: Option<String>,
    platform: Option<String>,
    /// Its `hash` was our choice, and so gives way to the engine's range.
    pub default_hash: bool,
    /// The digests of its files by their names, and of its commit's archive by that commit's id.
    sha256: BTreeMap<String, Digest>,
    /// Values of the embedded engine, which unlike those of `--set` may have retired names.
    changes: Vec<(String, i32)>,
}

impl PlayerTable {
    /// A player with no `name` may give itself one, and is `otherwise` unless it says what it is.
    pub(super) fn read(
        mut keys: Keys,
        name: Option<&str>,
        otherwise: &str,
        text: &str,
    ) -> Result<(Entry, Self)> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => keys.take_parsed("name")?.unwrap_or_default(),
        };
        let player: Option<String> = keys.take_parsed("player")?;
        let (is_implied, player) =
            (player.is_none(), player.unwrap_or_else(|| otherwise.to_owned()));
        let mut entry =
            Entry { name, player, is_implied, set_flag: "set".to_owned(), ..Entry::default() };
        let mut pairs = |key: &str| match keys.take(key) {
            None => Ok(Vec::new()),
            Some(Value::Table(table)) => settings("", &table),
            Some(_) => Err(Error::new(format!("{key} is a table of names and values"))),
        };
        let sha256 = pairs("sha256")?.iter().map(|pair| pin(pair)).collect::<Result<_>>()?;
        let changes = if entry.is_external() { Vec::new() } else { pairs("set")? };
        let table = Self {
            changes: changes.iter().map(|pair| change(pair)).collect::<Result<_>>()?,
            sha256,
            label: keys.take_parsed("label")?.filter(|_| !entry.is_external()),
            platform: keys.take_parsed("platform")?,
            default_hash: keys.take_parsed("default_hash")?.unwrap_or(false),
        };
        entry.settings = crate::settings::parse(&keys.into_flags(text)?)?;
        Ok((entry, table))
    }

    /// Fills in the values as an earlier version understood them: its defaults, and no later parameter.
    pub(super) fn pin(&mut self) -> Result {
        let (params, _) = ParamSet::from_pinned(self.changes.clone()).map_err(Error::new)?;
        self.changes.extend(Parameters::of(&params).changes);
        Ok(())
    }

    pub(super) async fn add(
        self,
        entry: Entry,
        draft: &mut Draft,
        folder: &Path,
        connection: &Connection,
    ) -> Result {
        let mut pinned = BTreeMap::new();
        for (name, digest) in self.sha256 {
            pinned.insert(name, (digest, connection.has_blob(digest).await?));
        }
        let origin =
            Origin { spec_folder: Some(folder.to_owned()), pinned, platform: self.platform };
        let (_, retired) = ParamSet::from_stored(self.changes.clone()).map_err(Error::new)?;
        retired.into_iter().for_each(|warning| draft.uploads.warn(warning));
        let player = draft.add_player(entry, &ProgramSettings::default(), &origin)?;
        if let Engine::Embedded(engine) = &mut player.engine
            && !self.changes.is_empty()
        {
            player.label += &format!(" with {} changes", self.changes.len());
            engine.changes.extend(self.changes);
        }
        player.label = shortened(self.label.as_ref().unwrap_or(&player.label));
        Ok(())
    }
}

fn pin(pair: &str) -> Result<(String, Digest)> {
    let (name, digest) = pair.rsplit_once('=').unwrap_or_default();
    let digest =
        digest.parse().map_err(|error| Error::new(error).at(format!("sha256 of {name}")))?;
    Ok((name.to_owned(), digest))
}

fn change(pair: &str) -> Result<(String, i32)> {
    let pair = crate::settings::retyped_setting(pair);
    let (name, value) = pair.split_once('=').unwrap_or_default();
    let value: i64 =
        value.parse().map_err(|_| Error::new(ParamError::NotWhole(name.to_owned())))?;
    Ok((name.to_owned(), value.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
}
