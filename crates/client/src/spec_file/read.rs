//! From a spec file to a run.

use std::path::Path;

use rokade_arena::{Book, Digest};
use rokade_runs::kinds::Seating;
use rokade_runs::{BUILT_IN_BOOK, RequestedBook};
use serde::Deserialize;
use toml::Value;

use super::FORMAT;
use super::goal::{self, BatchTable, MatchTable, RaceTable, SprtTable, TournamentTable, TuneTable};
use super::player::PlayerTable;
use super::table::{Keys, line};
use crate::changes::Changes;
use crate::draft::{Draft, Entry, Host, shortened};
use crate::settings::{self, Conditions};
use crate::{Connection, Error, Result, files};

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct SpecFile {
    format: Option<i64>,
    name: Option<String>,
    notes: Option<String>,
    private_diff: bool,
    priority: Option<i32>,
    /// The fingerprint of the engine that played the original.
    fingerprint: Option<String>,
    sprt: Option<SprtTable>,
    #[serde(rename = "match")]
    measure: Option<MatchTable>,
    tournament: Option<TournamentTable>,
    tune: Option<TuneTable>,
    datagen: Option<Keys>,
    batch: Option<BatchTable>,
    race: Option<RaceTable>,
    games: Keys,
    dev: Keys,
    base: Keys,
    players: Vec<Keys>,
}

pub async fn read(path: &Path, connection: &Connection, host: Box<dyn Host>) -> Result<Draft> {
    let text = rokade_input::pasted::plain_toml(&files::read_text(path)?);
    draft(&text, path.parent().unwrap_or(path), connection, host)
        .await
        .map_err(|error| error.in_file(path))
}

fn parse(text: &str) -> Result<SpecFile> {
    let located = |error: toml::de::Error| {
        Error::new(error.message()).at(line(text, error.span().unwrap_or_default()))
    };
    // A newer file is refused for its format, not for its new keys.
    let table: toml::Table = text.parse().map_err(located)?;
    match table.get("format").and_then(Value::as_integer) {
        None | Some(FORMAT) => toml::from_str(text).map_err(located),
        Some(other) => {
            Err(Error::new(format!("it has format {other}, and this Rokade reads format {FORMAT}")))
        }
    }
}

async fn draft(
    text: &str,
    folder: &Path,
    connection: &Connection,
    host: Box<dyn Host>,
) -> Result<Draft> {
    let mut file = parse(text)?;
    let sha256: Option<Digest> = file.games.take_parsed("book_sha256")?;
    let mut conditions: Conditions = settings::parse(&file.games.into_flags(text)?)?;
    conditions.name = file.name.or(conditions.name);
    conditions.notes = file.notes.or(conditions.notes);
    conditions.private_diff |= file.private_diff;
    conditions.priority = file.priority.or(conditions.priority);

    let SpecFile { sprt, measure, tournament, tune, datagen, batch, race, .. } = file;
    let has_book = conditions.has_book() || sha256.is_some();
    let datagen = datagen.map(|keys| super::datagen::read(keys, has_book, text)).transpose()?;
    let (goal, changes) = goal::read(sprt, measure, tournament, tune, datagen, batch, race)?;
    let seating = if changes.is_some() { Seating::Shared } else { goal.seating() };
    let (mut entries, tables) = players(seating, [file.dev, file.base], file.players, text)?;
    if seating == Seating::Field {
        Entry::name_all(&mut entries)?;
    }
    let mut draft = Draft::new(goal, host);
    let default_hashes: Vec<_> = tables.iter().map(|table| table.default_hash).collect();
    let here = connection.server().await?.build;
    let other_build = file.fingerprint.filter(|theirs| *theirs != here.fingerprint.to_string());
    let is_reproduced = other_build.as_ref().is_some_and(|theirs| {
        let ours = rokade_arena::fingerprint();
        here.fingerprint == ours && theirs.parse().is_ok_and(rokade_arena::reproduces)
    });
    for (entry, mut table) in entries.into_iter().zip(tables) {
        let place = format!("[{}]", entry.name);
        if is_reproduced && entry.player == "default" {
            table.pin().map_err(|error| error.at(&place))?;
        }
        table.add(entry, &mut draft, folder, connection).await.map_err(|error| error.at(place))?;
    }

    let book = conditions.book.take().filter(|book| book != Path::new(BUILT_IN_BOOK));
    let name = book
        .as_ref()
        .and_then(|book| book.file_name())
        .map_or(BUILT_IN_BOOK.into(), |name| name.to_string_lossy().into_owned());
    if let Some(sha256) = sha256
        && connection.has_blob(sha256).await?
    {
        let (name, plies) = (shortened(&name), conditions.book_plies.take());
        draft.request.book = Some(RequestedBook { sha256, name, plies });
        draft.apply(&conditions)?;
    } else {
        conditions.book = book.map(|book| folder.join(book));
        draft.apply(&conditions)?;
        let found = || draft.book.as_deref().map_or_else(|| Book::builtin().sha256(), Book::sha256);
        if sha256.is_some_and(|sha256| sha256 != found()) {
            return Err(Error::new(format!(
                "the book {name} here is not the one that book_sha256 names"
            )));
        }
    }
    for (player, _) in draft.request.players.iter_mut().zip(default_hashes).filter(|it| it.1) {
        player.presume_default_hash();
    }
    if let Some(changes) = changes {
        let changes = Changes { folder: Some(folder.to_owned()), ..changes };
        draft.set_changes(changes, connection).await?;
    }
    let is_embedded = draft.request.players.iter().any(|player| player.parameters().is_some());
    if is_embedded && other_build.is_some() && !is_reproduced {
        draft.uploads.warn(format!(
            "the spec is from another build than {}; its games will differ",
            here.label()
        ));
    }
    Ok(draft)
}

fn players(
    seating: Seating,
    [dev, base]: [Keys; 2],
    field: Vec<Keys>,
    text: &str,
) -> Result<(Vec<Entry>, Vec<PlayerTable>)> {
    if seating == Seating::Field {
        if !dev.is_empty() || !base.is_empty() {
            return Err(Error::new("a tournament has [[players]], not [dev] and [base]"));
        }
        return field
            .into_iter()
            .map(|keys| PlayerTable::read(keys, None, "baseline", text))
            .collect();
    }
    if !field.is_empty() {
        return Err(Error::new("only a tournament has [[players]]; give [dev] and [base]"));
    }
    if seating == Seating::SelfPlay {
        if !base.is_empty() {
            return Err(Error::new("in a tune or a datagen [dev] plays itself, with no [base]"));
        }
        return Ok([PlayerTable::read(dev, Some("dev"), "baseline", text)?].into_iter().collect());
    }
    let base = PlayerTable::read(base, Some("base"), "baseline", text)?;
    if seating == Seating::Shared {
        if !dev.is_empty() {
            return Err(Error::new("a batch or a race makes changes to [base], with no [dev]"));
        }
        return Ok([base].into_iter().collect());
    }
    let dev = PlayerTable::read(dev, Some("dev"), &base.0.player, text)?;
    Ok([dev, base].into_iter().collect())
}
