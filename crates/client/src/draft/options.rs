//! UCI options, and the files and folders that their values name.

use std::collections::HashSet;

use rokade_runs::{EngineOption, ExternalEngine, File};

use super::origin::file_name;
use super::{Origin, Uploads, places};
use crate::settings::Limits;
use crate::{Error, Result};

/// What follows this in a value goes to the engine as it is.
pub(super) const AS_TEXT: &str = "text:";
/// The endings of networks' and books' files.
const ENDINGS: [&str; 10] =
    [".nnue", ".nn", ".net", ".network", ".weights", ".bin", ".onnx", ".pb", ".gz", ".zst"];

/// Reads a `NAME=VALUE` for an engine that has its `files` already. `Threads` and `Hash` go to
/// `limits` instead.
pub(super) fn read(
    engine: &ExternalEngine,
    limits: &mut Limits,
    setting: &str,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<Option<EngineOption>> {
    let pair = setting.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let pair = pair.filter(|(name, _)| !name.is_empty());
    let (name, value) = pair.ok_or_else(|| Error::usage("expected NAME=VALUE"))?;
    if setting.contains(char::is_control) {
        return Err(Error::usage("an option is one line of text"));
    }
    let number =
        || value.parse().map_err(|_| Error::usage(format!("`{value}` is not a whole number")));
    match name.to_ascii_lowercase().as_str() {
        "threads" => limits.threads = Some(number()?),
        "hash" => limits.hash = Some(number()?),
        _ => {
            let (value, file) = resolve(engine, name, value, origin, uploads)?;
            return Ok(Some(EngineOption { name: name.to_owned(), value, file }));
        }
    }
    Ok(None)
}

/// Without those that a later one replaces. Only the engine knows whether a further `=` belongs to
/// the name, so `K=2 bonus=7` does not replace `K=3 bonus=9`.
pub(super) fn last_of_each(mut options: Vec<EngineOption>) -> Vec<EngineOption> {
    let mut later = HashSet::new();
    options.reverse();
    options.retain(|EngineOption { name, value, .. }| {
        let rest = value.rsplit_once('=').map(|(rest, _)| rest.to_lowercase());
        later.insert((name.to_lowercase(), rest))
    });
    options.reverse();
    options
}

/// The `NAME=VALUE` that gives this option again.
pub(crate) fn spelling(option: &EngineOption) -> String {
    let EngineOption { name, value, file } = option;
    match file {
        Some(file) => format!("{name}={}", file.name),
        None if looks_like_a_path(value) || value.starts_with(AS_TEXT) => {
            format!("{name}={AS_TEXT}{value}")
        }
        None => format!("{name}={value}"),
    }
}

/// The text for the engine, and the file that it stands for.
fn resolve(
    engine: &ExternalEngine,
    name: &str,
    value: &str,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<(String, Option<File>)> {
    if let Some(text) = as_text(value) {
        return Ok((text.to_owned(), None));
    }
    let path = origin.path(value);
    if path.is_file() || origin.pins(&path) {
        let file = uploads.file(&path, origin)?;
        if uploads.local(&file).is_some() {
            let path = path.display();
            uploads.note(format!("{name} names a file, so {path} goes to the workers."));
        }
        return Ok((file.name.clone(), Some(file)));
    }
    if engine.has_in_folder(value) || !(looks_like_a_path(value) || path.is_dir()) {
        return Ok((value.to_owned(), None));
    }
    Ok((places::check(name, value, origin, uploads)?, None))
}

/// The name of the file that a value stands for, if it stands for one.
pub(super) fn named_file(value: &str, origin: &Origin) -> Option<String> {
    let path = origin.path(value);
    (as_text(value).is_none() && path.is_file()).then(|| file_name(&path))
}

/// The text of a value that is never a path.
fn as_text(value: &str) -> Option<&str> {
    let plain = value.parse::<f64>().is_ok()
        || ["", "true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word));
    value.strip_prefix(AS_TEXT).or(plain.then_some(value))
}

fn looks_like_a_path(value: &str) -> bool {
    value.contains(['/', '\\']) || value.starts_with('~') || is_a_network(value)
}

/// Or a book.
pub(crate) fn is_a_network(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| lower.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_value_replaces_an_earlier_one_of_the_same_name_only() {
        let given =
            ["Greed=1", "K=2 bonus=7", "K=3 bonus=9", "greed=2", "K=2 bonus=8"].map(|text| {
                let (name, value) = text.split_once('=').unwrap();
                EngineOption { name: name.to_owned(), value: value.to_owned(), file: None }
            });
        let kept: Vec<_> = last_of_each(given.into()).iter().map(spelling).collect();
        assert_eq!(kept, ["K=3 bonus=9", "greed=2", "K=2 bonus=8"]);
    }
}
