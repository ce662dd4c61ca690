//! A player's table.

use std::collections::BTreeMap;
use std::path::Path;

use rokade_arena::Digest;
use rokade_engine::{ParamError, ParamSet};
use rokade_proto::v1::player::Engine;
use toml::Value;

use super::read::{Keys, settings};
use crate::draft::Draft;
use crate::external::Origin;
use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::players::{Entry, Program, shortened};
use crate::{flags, terminal};

/// What a table holds that no flag can say.
pub(super) struct PlayerTable {
    /// Never an external player's, whose program may have been edited under it.
    label: Option<String>,
    platform: Option<String>,
    /// The digests of its files by their names, and of its commit's archive by that commit's id.
    sha256: BTreeMap<String, Digest>,
    /// Values of the embedded engine, which unlike those of `--set` may have retired names.
    changes: Vec<(String, i32)>,
}

impl PlayerTable {
    /// A player with no `name` may give itself one, and is `otherwise` unless it says what it is.
    pub fn read(
        mut keys: Keys,
        name: Option<&str>,
        otherwise: &str,
        text: &str,
    ) -> Result<(Entry, Self)> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => keys.take_parsed("name")?.unwrap_or_default(),
        };
        let player = keys.take_parsed("player")?.unwrap_or_else(|| otherwise.to_owned());
        let mut entry = Entry { name, player, set_flag: "set".to_owned(), ..Entry::default() };
        let mut pairs = |key: &str| match keys.take(key) {
            None => Ok(Vec::new()),
            Some(Value::Table(table)) => settings("", &table),
            Some(_) => Err(Failure::new(format!("{key} is a table of names and values"))),
        };
        let sha256 = pairs("sha256")?.iter().map(|pair| pin(pair)).collect::<Result<_>>()?;
        let changes = if entry.is_external() { Vec::new() } else { pairs("set")? };
        let table = Self {
            changes: changes.iter().map(|pair| change(pair)).collect::<Result<_>>()?,
            sha256,
            label: keys.take_parsed("label")?.filter(|_| !entry.is_external()),
            platform: keys.take_parsed("platform")?,
        };
        entry.settings = flags::parse(&keys.into_flags(text)?)?;
        Ok((entry, table))
    }

    pub async fn enter(
        self,
        entry: Entry,
        draft: &mut Draft,
        folder: &Path,
        link: &Link,
    ) -> Result {
        let mut pinned = BTreeMap::new();
        for (name, digest) in self.sha256 {
            pinned.insert(name, (digest, link.has_blob(digest).await?));
        }
        let origin =
            Origin { spec_folder: Some(folder.to_owned()), pinned, platform: self.platform };
        let player = draft.enter(entry, &Program::default(), &origin)?;
        if let Some(Engine::Embedded(engine)) = &mut player.engine
            && !self.changes.is_empty()
        {
            terminal::warn(&ParamSet::from_stored(self.changes.clone()).map_err(Failure::new)?.1);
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
        digest.parse().map_err(|error| Failure::new(error).at(format!("sha256 of {name}")))?;
    Ok((name.to_owned(), digest))
}

fn change(pair: &str) -> Result<(String, i32)> {
    let (name, value) = pair.split_once('=').unwrap_or_default();
    let value: i64 =
        value.parse().map_err(|_| Failure::new(ParamError::NotWhole(name.to_owned())))?;
    Ok((name.to_owned(), value.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
}
