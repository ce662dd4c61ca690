//! The paths in a project file, which lead from its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::draft::{Origin, is_a_network};
use crate::settings::Given;
use crate::{Error, Result};

/// The same setting with a path that leads from anywhere. Refuses one that would send workers a
/// file that is not committed, such as a key. A book is sent only as its openings.
pub(super) fn anchor(given: &Given, top: &Path, committed: &HashSet<PathBuf>) -> Result<Given> {
    let key = given.key.trim_start_matches("dev-").trim_start_matches("base-");
    let (name, text) = match (key, given.value.split_once('=')) {
        ("option" | "set", Some((name, text))) => (format!("{name}="), text.trim()),
        ("book" | "network" | "file", _) => (String::new(), given.value.as_str()),
        _ => return Ok(given.clone()),
    };
    // A draft would look in the current folder too.
    let origins =
        [Some(top.to_owned()), None].map(|it| Origin { spec_folder: it, ..Origin::default() });
    let [own, nearby] = origins.map(|origin| origin.path(text));
    let is_sent = |path: &&PathBuf| if name.is_empty() { path.exists() } else { path.is_file() };
    let Some(path) = [&own, &nearby].into_iter().find(is_sent) else {
        let is_path = name.is_empty() && text.contains('/') && !text.contains("://");
        let value = if is_path { own.display().to_string() } else { given.value.clone() };
        return Ok(Given { value, ..given.clone() });
    };
    if key != "book" && !may_send(path, top, committed) {
        let (path, flag) = (path.display(), &given.key);
        let cause = format!(
            "{path} is not committed to the repository; to send it to workers, give --{flag}"
        );
        return Err(Error::new(cause).at(&given.place));
    }
    Ok(Given { value: format!("{name}{}", path.display()), ..given.clone() })
}

/// Networks are too large for git. Outside the repository, only `.nnue` marks one beyond doubt.
fn may_send(path: &Path, top: &Path, committed: &HashSet<PathBuf>) -> bool {
    let (Ok(path), Ok(top)) = (path.canonicalize(), top.canonicalize()) else { return false };
    let name = path.to_string_lossy().to_ascii_lowercase();
    let Ok(inside) = path.strip_prefix(&top) else {
        return path.is_file() && name.ends_with(".nnue");
    };
    let Ok(mut entries) = path.read_dir() else {
        let is_archive = name.ends_with(".gz") || name.ends_with(".zst");
        return committed.contains(inside) || is_a_network(&name) && !is_archive;
    };
    // A link to a folder might lead in a circle.
    let is_plain = |entry: &Path| !(entry.is_symlink() && entry.is_dir());
    entries
        .all(|it| it.is_ok_and(|it| is_plain(&it.path()) && may_send(&it.path(), &top, committed)))
}

impl Given {
    /// A setting that was typed, with the path in it as a project file in `top` has it.
    pub fn led_from(self, top: &Path) -> Self {
        let (name, text) = match (&*self.key, self.value.split_once('=')) {
            ("option", Some((name, text))) if Path::new(text).is_file() => {
                (format!("{name}="), text)
            }
            ("network" | "file", _) => (String::new(), self.value.as_str()),
            _ => return self,
        };
        let (Ok(path), Ok(top)) = (Path::new(text).canonicalize(), top.canonicalize()) else {
            return self;
        };
        let contents = if text.ends_with("/.") { "/." } else { "" };
        let value =
            format!("{name}{}{contents}", path.strip_prefix(top).unwrap_or(&path).display());
        Self { value, ..self }
    }
}
