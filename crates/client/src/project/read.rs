//! Reads a project file. Each fault is given with its line.

use std::error::Error as _;

use clap::{Arg, ArgAction, Command};
use rokade_runs::{MAX_LATER_STAGES, check_text};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FORMAT, Project};
use crate::settings::{Given, retyped, summary};
use crate::spec_file::line;
use crate::{Error, Result};

const TOP_KEYS: [&str; 7] = ["format", "name", "base", "stages", "engine", "games", "presets"];
/// Each user chooses these, so that no repository can have a token sent elsewhere.
const OF_THE_USER: [&str; 7] = ["server", "token", "pin", "ca", "plaintext", "data", "join-file"];
/// Flags of `sprt` that concern one machine or one test.
const OF_THE_COMMAND: [&str; 16] = [
    "no-share",
    "no-verify",
    "cores",
    "detach",
    "gate",
    "allow-external",
    "transcripts",
    "affinity",
    "sandbox",
    "sandbox-read",
    "sandbox-gpu",
    "sandbox-memory",
    "sandbox-disk",
    "promote",
    "dev",
    "base",
];
/// Far more than any project has. Each is looked up among the flags.
const MAX_SETTINGS: usize = 20_000;

type Value<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    text: &'a str,
    flags: &'a Command,
    settings: usize,
}

impl Project {
    pub fn parse(text: &str, flags: &Command) -> Result<Self> {
        let document = DeTable::parse(text).map_err(|error| {
            let place = error.span().map_or_else(|| "its text".to_owned(), |span| line(text, span));
            let cause = error.message().trim();
            let is_bare =
                ["invalid float", "invalid integer"].iter().any(|it| cause.starts_with(it));
            let advice = if is_bare { "; a value such as \"8+0.08\" needs its quotes" } else { "" };
            Error::new(format!("{cause}{advice}")).at(place)
        })?;
        let (mut reader, mut project) = (Reader { text, flags, settings: 0 }, Self::default());
        let mut entries = reader.entries(document.get_ref())?;
        // A later format may have keys that this one would call unknown.
        entries.sort_by_key(|(key, ..)| key != "format");
        let mut stages_place = String::new();
        for (key, place, value) in entries {
            let here = |error: Error| error.at(&place);
            match key.as_str() {
                "format" => check_format(value).map_err(here)?,
                "name" => project.name = short_text("name", value).map_err(here)?,
                "base" => project.base = Some(short_text("base", value).map_err(here)?),
                "stages" => {
                    project.stages = stages(value).map_err(here)?;
                    stages_place = place;
                }
                "engine" => {
                    (project.engine, project.has_engine) = (reader.table(value, &place)?, true)
                }
                "games" => project.games = reader.table(value, &place)?,
                "presets" => project.presets = reader.presets(value, &place)?,
                _ if reader.flag(&key).is_some() && !OF_THE_COMMAND.contains(&&*key) => {
                    let key = key.replace('-', "_");
                    let cause =
                        format!("`{key}` belongs under [engine], [games] or [presets.NAME]");
                    return Err(here(Error::new(cause)));
                }
                _ => return Err(here(unknown(&key, TOP_KEYS.into_iter()))),
            }
        }
        if project.stages.is_empty() && !project.presets.is_empty() {
            project.stages = vec![project.presets[0].0.clone()];
        }
        let is_known = |name: &String| project.preset(name).map(drop);
        project.stages.iter().try_for_each(is_known).map_err(|error| error.at(stages_place))?;
        Ok(project)
    }
}

impl Reader<'_> {
    /// In the file's order, each with its key as a flag is spelt, and its line.
    fn entries<'a>(&self, table: &'a DeTable<'a>) -> Result<Vec<(String, String, &'a Value<'a>)>> {
        if table.len() > 1000 {
            return Err(Error::new("a table has at most 1000 keys"));
        }
        let mut entries: Vec<(String, String, _)> = Vec::new();
        for (key, value) in in_order(table) {
            let (name, place) = (spelt(key.get_ref()), line(self.text, key.span()));
            if let Some((_, first, _)) = entries.iter().find(|(other, ..)| *other == name) {
                let key = key.get_ref();
                return Err(Error::new(format!("`{key:.64}` repeats {first}")).at(place));
            }
            entries.push((name, place, value));
        }
        Ok(entries)
    }

    fn presets(&mut self, value: &Value<'_>, place: &str) -> Result<Vec<(String, Vec<Given>)>> {
        let table = as_table(value, place)?;
        let entries = self.entries(table)?.into_iter().zip(in_order(table));
        let preset = |((_, place, value), (name, _)): ((_, String, _), (&Spanned<_>, _))| {
            let name = format!("{}", name.get_ref());
            check_text("a preset's name", &name).map_err(|error| Error::new(error).at(&place))?;
            Ok((name, self.table(value, &place)?))
        };
        entries.map(preset).collect()
    }

    fn table(&mut self, value: &Value<'_>, place: &str) -> Result<Vec<Given>> {
        let mut given = Vec::new();
        for (key, place, value) in self.entries(as_table(value, place)?)? {
            let values = self.values(&key, value).map_err(|error| error.at(&place))?;
            let one = |(key, value)| Given { key, value, place: place.clone() };
            given.extend(values.into_iter().map(one));
        }
        let is_limit = |it: &&Given| ["nodes", "depth", "movetime", "tc"].contains(&&*it.key);
        if let [first, second, ..] = given.iter().filter(is_limit).collect::<Vec<_>>()[..] {
            let cause = format!("`{}` cannot go with `{}`", second.key, first.key);
            return Err(Error::new(cause).at(&second.place));
        }
        Ok(given)
    }

    fn flag(&self, key: &str) -> Option<&Arg> {
        self.flags.get_arguments().find(|flag| flag.get_long() == Some(key))
    }

    /// Each flag that a key stands for, with a value that it takes.
    fn values(&mut self, key: &str, value: &Value<'_>) -> Result<Vec<(String, String)>> {
        let Some(flag) = self.flag(key).filter(|_| !OF_THE_COMMAND.contains(&key)) else {
            let known = self.flags.get_arguments().filter_map(Arg::get_long);
            return Err(unknown(key, known.filter(|key| !OF_THE_COMMAND.contains(key))));
        };
        let is_list = matches!(flag.get_action(), ArgAction::Append);
        let texts = match value.get_ref() {
            DeValue::Array(items) if is_list => items.iter().map(scalar).collect::<Result<_>>()?,
            DeValue::Array(items) => {
                vec![items.iter().map(scalar).collect::<Result<Vec<_>>>()?.join(",")]
            }
            DeValue::Table(table) if is_list => assignments("", table)?,
            DeValue::Table(table) if key.ends_with("book") || key.ends_with("network") => {
                vec![address(table)?]
            }
            DeValue::Boolean(false)
                if ["resign", "draw", "bench", "max-opening-score"].contains(&key) =>
            {
                vec!["off".into()]
            }
            _ => vec![scalar(value)?],
        };
        let count = self.settings + texts.len();
        if count > MAX_SETTINGS {
            return Err(Error::new(format!("the file has more than {MAX_SETTINGS} settings")));
        }
        let read = |text: String| {
            let (key, text) = as_limit(key, &text).unwrap_or((key.to_owned(), text));
            let flag = self.flag(&key).unwrap_or(flag);
            let text = retyped(flag, &text);
            // The flag of one side takes what that of both takes.
            let shared =
                ["dev-", "base-"].iter().find_map(|side| self.flag(key.strip_prefix(side)?));
            check_value(shared.unwrap_or(flag), &text).map(|()| (key, text))
        };
        let values = texts.into_iter().map(read).collect();
        self.settings = count;
        values
    }
}

/// A key as its flag is spelt.
pub(super) fn spelt(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-")
}

fn in_order<'a>(
    table: &'a DeTable<'a>,
) -> Vec<(&'a Spanned<toml::de::DeString<'a>>, &'a Value<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn unknown<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let (key, shown) = (format!("{key:.64}"), format!("{key:.64}").replace('-', "_"));
    Error::new(if OF_THE_USER.contains(&&*key) {
        format!("`{shown}` is each user's own choice, so it is a flag or a variable, and no key")
    } else if OF_THE_COMMAND.contains(&&*key) {
        format!("`{shown}` is no key of this table; give --{key} on the command line")
    } else {
        let key = if ["time-control", "clock"].contains(&&*key) { "tc" } else { &key };
        let likeness = |other: &&str| {
            strsim::normalized_damerau_levenshtein(key, other) + strsim::jaro_winkler(key, other)
        };
        let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
        format!("`{shown}` is not a key; the nearest is `{}`", nearest.replace('-', "_"))
    })
}

fn check_value(flag: &Arg, text: &str) -> Result {
    let key = flag.get_long().unwrap_or_default().replace('-', "_");
    if !flag.get_action().takes_values() {
        let is_truth = ["true", "false"].contains(&text);
        return if is_truth { Ok(()) } else { Err(Error::new(format!("{key} is true or false"))) };
    }
    let alone =
        Arg::new(key.clone()).long(key.clone()).value_parser(flag.get_value_parser().clone());
    let command = Command::new("rokade").no_binary_name(true).arg(alone);
    command.try_get_matches_from([format!("--{key}={text}")]).map(drop).map_err(|error| {
        let cause = error.source().map_or_else(|| summary(&error), ToString::to_string);
        Error::new(format!("`{text:.100}` will not do for {key}: {cause}"))
    })
}

/// The options `Threads` and `Hash` are flags, so that `--threads` and `--hash` replace them.
fn as_limit(key: &str, text: &str) -> Option<(String, String)> {
    let (side, (name, value)) = key.strip_suffix("option").zip(text.split_once('='))?;
    let name = name.trim().to_ascii_lowercase();
    ["threads", "hash"]
        .contains(&&*name)
        .then(|| (format!("{side}{name}"), value.trim().to_owned()))
}

fn as_table<'a>(value: &'a Value<'a>, place: &str) -> Result<&'a DeTable<'a>> {
    value
        .get_ref()
        .as_table()
        .ok_or_else(|| Error::new("expected a table, under a [heading]").at(place))
}

fn scalar(value: &Value<'_>) -> Result<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(it) => i128::from_str_radix(it.as_str(), it.radix())
            .map(|it| it.to_string())
            .map_err(Error::new),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        _ => Err(Error::new("expected a number, a text, true or false")),
    }
}

/// Each as `NAME=VALUE`. Dotted keys are nested tables to TOML, and the parser bounds their depth.
fn assignments(prefix: &str, table: &DeTable<'_>) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for (key, value) in in_order(table) {
        let name = format!("{prefix:.200}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => all.extend(assignments(&(name + "."), inner)?),
            _ => all.push(format!("{name}={}", scalar(value)?)),
        }
    }
    Ok(all)
}

fn address(table: &DeTable<'_>) -> Result<String> {
    let field = |name| table.iter().find(|(key, _)| spelt(key.get_ref()) == name).map(|it| it.1);
    match (field("url"), field("sha256"), table.len()) {
        (Some(url), Some(sha256), 2) => Ok(format!("{}#sha256={}", scalar(url)?, scalar(sha256)?)),
        _ => Err(Error::new("expected a text, or { url = \"https://…\", sha256 = \"…\" }")),
    }
}

fn short_text(key: &str, value: &Value<'_>) -> Result<String> {
    let text = scalar(value)?.trim().to_owned();
    Ok(check_text(key, &text).map(|()| text)?)
}

fn check_format(value: &Value<'_>) -> Result {
    match scalar(value)?.parse::<i64>() {
        Ok(FORMAT) => Ok(()),
        Ok(later) if later > FORMAT => {
            Err(Error::new(format!("format {later} is that of a newer Rokade; upgrade this one")))
        }
        _ => Err(Error::new(format!("format is {FORMAT}"))),
    }
}

fn stages(value: &Value<'_>) -> Result<Vec<String>> {
    let names: Vec<_> = match value.get_ref() {
        DeValue::Array(names) => names.iter().map(scalar).collect::<Result<_>>()?,
        _ => scalar(value)?.split(',').map(|name| name.trim().to_owned()).collect(),
    };
    match names.len() {
        count if (1..=MAX_LATER_STAGES + 1).contains(&count) => Ok(names),
        _ => Err(Error::new(format!("stages names 1 to {} presets", MAX_LATER_STAGES + 1))),
    }
}
