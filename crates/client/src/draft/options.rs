//! UCI options, and the files and folders that their values name.

use std::path::{Path, PathBuf};

use rokade_runs::{EngineOption, ExternalEngine, File};

use super::{Origin, Uploads};
use crate::settings::Limits;
use crate::{Error, Result};

/// What follows this in a value goes to the engine as it is.
const AS_TEXT: &str = "text:";
/// The endings of networks' and books' files.
const ENDINGS: [&str; 10] =
    [".nnue", ".nn", ".net", ".network", ".weights", ".bin", ".onnx", ".pb", ".gz", ".zst"];

/// Applies a `NAME=VALUE` to an engine that has its `files` already.
pub(super) fn set(
    engine: &mut ExternalEngine,
    limits: &mut Limits,
    setting: &str,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result {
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
            engine.options.retain(|other| !other.name.eq_ignore_ascii_case(name));
            engine.options.push(EngineOption { name: name.to_owned(), value, file });
        }
    }
    Ok(())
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
    let plain = value.parse::<f64>().is_ok()
        || ["", "true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word));
    if let Some(text) = value.strip_prefix(AS_TEXT).or(plain.then_some(value)) {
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
    let is_beside_it = engine.files.iter().any(|file| file.name == value.trim_start_matches("./"));
    if is_beside_it || !(looks_like_a_path(value) || path.is_dir()) {
        return Ok((value.to_owned(), None));
    }

    // An engine that cannot find a file may play on without it, and so spoil a test in silence.
    // `SyzygyPath` takes a list.
    let mut places = Vec::new();
    for given in std::env::split_paths(value).filter(|given| given != Path::new("")) {
        let (text, here) = (given.display(), origin.path(&given.to_string_lossy()));
        let is_at_home = given.starts_with("~") && here.is_absolute();
        if given.has_root() && !here.exists() {
            uploads.warn(format!("{name} names {text}, which is not here; the workers need it"));
        } else if !here.exists() {
            return Err(Error::usage(format!(
                "there is no file or folder {}; if the value is no path, but a built-in network's \
                 name or a URL, write {name}={AS_TEXT}{value}",
                here.display()
            )));
        } else if !given.has_root() && !is_at_home {
            uploads.warn(format!(
                "{name} names {text}, which is not sent; give the absolute path that it has on the workers"
            ));
        }
        places.push(if is_at_home { here } else { given });
    }
    Ok((joined(&places)?, None))
}

fn joined(places: &[PathBuf]) -> Result<String> {
    Ok(std::env::join_paths(places).map_err(Error::usage)?.to_string_lossy().into_owned())
}

fn looks_like_a_path(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    value.contains(['/', '\\'])
        || value.starts_with('~')
        || ENDINGS.iter().any(|ending| lower.ends_with(ending))
}
