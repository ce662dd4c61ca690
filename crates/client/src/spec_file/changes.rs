//! The changes of a batch, and the variants of a race.

use rokade_runs::{Change, Engine, EngineOption, ExternalEngine, Player};
use serde::{Deserialize, Serialize};

use crate::changes::{Changes, Wording};
use crate::draft::spelling;
use crate::{Connection, Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "a change is a text as for --change, or has a label and a list `set`")]
pub(super) enum ChangeTable {
    Text(String),
    Table { label: Option<String>, set: Vec<String> },
}

impl ChangeTable {
    pub(super) fn of(change: &Change) -> Self {
        let spelt = |(name, value): &(String, String)| {
            spelling(&EngineOption { name: name.clone(), value: value.clone(), file: None })
        };
        let set = change.settings.iter().map(spelt).collect();
        Self::Table { label: Some(change.label.clone()), set }
    }

    fn wording(self) -> Result<Wording> {
        let (label, set) = match self {
            Self::Text(text) => return Ok(Wording::of(&text)),
            Self::Table { label, set } => (label, set),
        };
        let setting = |text: &String| match text.split_once('=') {
            Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
            None => Err(Error::new("expected NAME=VALUE").at(format!("set {text:.60?}"))),
        };
        let wording = Wording::of_settings(set.iter().map(setting).collect::<Result<_>>()?);
        Ok(Wording { label: label.unwrap_or(wording.label), ..wording })
    }
}

pub(super) fn read(tables: Vec<ChangeTable>) -> Result<Changes> {
    tables.into_iter().map(ChangeTable::wording).collect::<Result<_>>().map(Changes::of)
}

/// All in which a variant of a race differs from base.
pub(super) async fn of_variant(
    variant: &Player,
    base: &Player,
    connection: &Connection,
) -> Result<Change> {
    let bare = |engine: &ExternalEngine| ExternalEngine { options: Vec::new(), ..engine.clone() };
    let settings = match (&variant.engine, &base.engine) {
        (&Engine::Embedded(own), &Engine::Embedded(base)) => {
            let (own, base) =
                (connection.stored_values(own).await?, connection.stored_values(base).await?);
            let changed = own.into_iter().filter(|(name, value)| base.get(name) != Some(value));
            changed.map(|(name, value)| (name, value.to_string())).collect()
        }
        (Engine::External(own), Engine::External(base)) if bare(own) == bare(base) => {
            let changed = own.options.iter().filter(|option| !base.options.contains(option));
            changed.map(|option| (option.name.clone(), option.value.clone())).collect()
        }
        _ => {
            let name = &variant.name;
            return Err(Error::new(format!("{name} has another program than base")));
        }
    };
    Ok(Change::new(variant.label.clone(), settings))
}
