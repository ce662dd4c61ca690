//! From a spec file to a run.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use rokade_arena::{Book, Digest};
use rokade_proto::BUILT_IN_BOOK;
use rokade_proto::v1::run_spec::Goal;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::FORMAT;
use super::goal::{self, DatagenTable, MatchTable, SprtTable, TournamentTable, TuneTable};
use super::player::PlayerTable;
use crate::conditions::{Conditions, book_message};
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::flags::{self, Given};
use crate::link::Link;
use crate::players::Entry;
use crate::{files, terminal};

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct SpecFile {
    format: Option<i64>,
    name: Option<String>,
    priority: Option<i32>,
    /// The fingerprint of the engine that played the original.
    fingerprint: Option<String>,
    sprt: Option<SprtTable>,
    #[serde(rename = "match")]
    measure: Option<MatchTable>,
    tournament: Option<TournamentTable>,
    tune: Option<TuneTable>,
    datagen: Option<DatagenTable>,
    games: Keys,
    dev: Keys,
    base: Keys,
    players: Vec<Keys>,
}

/// A table whose keys are mostly flags.
#[derive(Deserialize, Default)]
#[serde(transparent)]
pub(super) struct Keys(BTreeMap<Spanned<String>, Value>);

impl Keys {
    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key)
    }

    pub fn take_parsed<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        let parse = |value| scalar(&value)?.parse().map_err(Failure::new);
        self.take(key).map(parse).transpose().map_err(|failure| failure.at(key))
    }

    /// The rest as values of flags. A list repeats its flag, and a table gives `NAME=VALUE`.
    pub fn into_flags(self, text: &str) -> Result<Vec<Given>> {
        let mut given = Vec::new();
        for (key, value) in self.0 {
            let place = line(text, key.span());
            let values = match &value {
                Value::Array(list) => list.iter().map(scalar).collect(),
                Value::Table(table) => settings("", table),
                _ => scalar(&value).map(|value| vec![value]),
            };
            for value in values.map_err(|failure| failure.at(&place))? {
                given.push(Given { key: key.get_ref().clone(), value, place: place.clone() });
            }
        }
        Ok(given)
    }
}

/// Dotted keys are nested tables to TOML. The parser bounds their depth.
pub(super) fn settings(prefix: &str, table: &toml::Table) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for (key, value) in table {
        let name = format!("{prefix:.200}{key}");
        match value {
            Value::Table(inner) => all.extend(settings(&(name + "."), inner)?),
            _ => {
                all.push(format!("{name}={}", scalar(value).map_err(|failure| failure.at(&name))?))
            }
        }
    }
    Ok(all)
}

fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        _ => Err(Failure::new("expected a number, a text, true or false")),
    }
}

fn line(text: &str, span: Range<usize>) -> String {
    format!("line {}", 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count())
}

pub(crate) async fn read(path: &Path, link: &Link) -> Result<Draft> {
    let text = files::read_text(path)?;
    draft(&text, path.parent().unwrap_or(path), link).await.map_err(|failure| failure.in_file(path))
}

fn parse(text: &str) -> Result<SpecFile> {
    let located = |error: toml::de::Error| {
        Failure::new(error.message()).at(line(text, error.span().unwrap_or_default()))
    };
    // A newer file is refused for its format, not for its new keys.
    let table: toml::Table = text.parse().map_err(located)?;
    match table.get("format").and_then(Value::as_integer) {
        None | Some(FORMAT) => toml::from_str(text).map_err(located),
        Some(other) => Err(Failure::new(format!(
            "it has format {other}, and this Rokade reads format {FORMAT}"
        ))),
    }
}

async fn draft(text: &str, folder: &Path, link: &Link) -> Result<Draft> {
    let mut file = parse(text)?;
    let sha256: Option<Digest> = file.games.take_parsed("book_sha256")?;
    let mut conditions: Conditions = flags::parse(&file.games.into_flags(text)?)?;
    conditions.name = file.name.or(conditions.name);
    conditions.priority = file.priority.or(conditions.priority);

    let goal = goal::read(file.sprt, file.measure, file.tournament, file.tune, file.datagen)?;
    let (mut entries, tables) = players(&goal, [file.dev, file.base], file.players, text)?;
    if matches!(goal, Goal::Tournament(_)) {
        Entry::name_all(&mut entries)?;
    }
    let mut draft = Draft::new(goal);
    for (entry, table) in entries.into_iter().zip(tables) {
        let place = format!("[{}]", entry.name);
        table.enter(entry, &mut draft, folder, link).await.map_err(|failure| failure.at(place))?;
    }

    let book = conditions.book.take().filter(|book| book != Path::new(BUILT_IN_BOOK));
    let name = book
        .as_ref()
        .and_then(|book| book.file_name())
        .map_or(BUILT_IN_BOOK.into(), |name| name.to_string_lossy().into_owned());
    if let Some(sha256) = sha256
        && link.has_blob(sha256).await?
    {
        draft.spec.book = Some(book_message(sha256, &name, conditions.book_plies.take()));
        draft.apply(&conditions)?;
    } else {
        conditions.book = book.map(|book| folder.join(book));
        draft.apply(&conditions)?;
        let found = || draft.book.as_ref().map_or_else(|| Book::builtin().sha256(), Book::sha256);
        if sha256.is_some_and(|sha256| sha256 != found()) {
            return Err(Failure::new(format!(
                "the book {name} here is not the one that book_sha256 names"
            )));
        }
    }
    let here = link.server().await?.build.unwrap_or_default();
    if file.fingerprint.is_some_and(|theirs| theirs != hex::encode(&here.fingerprint)) {
        terminal::warn(&[format!(
            "the spec is from another build than {}; its games will differ",
            here.label()
        )]);
    }
    Ok(draft)
}

fn players(
    goal: &Goal,
    [dev, base]: [Keys; 2],
    field: Vec<Keys>,
    text: &str,
) -> Result<(Vec<Entry>, Vec<PlayerTable>)> {
    if matches!(goal, Goal::Tournament(_)) {
        if !dev.0.is_empty() || !base.0.is_empty() {
            return Err(Failure::new("a tournament has [[players]], not [dev] and [base]"));
        }
        return field
            .into_iter()
            .map(|keys| PlayerTable::read(keys, None, "baseline", text))
            .collect();
    }
    if !field.is_empty() {
        return Err(Failure::new("only a tournament has [[players]]; give [dev] and [base]"));
    }
    if matches!(goal, Goal::Tune(_) | Goal::Datagen(_)) {
        if !base.0.is_empty() {
            return Err(Failure::new("in a tune or a datagen [dev] plays itself, with no [base]"));
        }
        return Ok([PlayerTable::read(dev, Some("dev"), "baseline", text)?].into_iter().collect());
    }
    let base = PlayerTable::read(base, Some("base"), "baseline", text)?;
    let dev = PlayerTable::read(dev, Some("dev"), &base.0.player, text)?;
    Ok([dev, base].into_iter().collect())
}
