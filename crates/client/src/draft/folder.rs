//! What `--file` names: a file, or all the files of a folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rokade_runs::{File, MAX_FILES};

use super::origin::file_name;
use super::{Origin, Uploads};
use crate::{Error, Result};

/// As much as a worker caches.
const MAX_BYTES: u64 = 2 << 30;
/// Ends the walk through a tree that has many folders and few files.
const MAX_ENTRIES: usize = 10 * MAX_FILES;

/// The files for an engine's folder, each of them once.
pub(super) fn files(given: &[String], origin: &Origin, uploads: &mut Uploads) -> Result<Vec<File>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for text in given {
        for (name, path) in named(text, origin, uploads)? {
            let file = uploads.file_named(name, &path, origin)?;
            if seen.insert((file.name.clone(), file.digest)) {
                files.push(file);
            }
        }
    }
    Ok(files)
}

/// The path of each file, by its name in the engine's folder.
fn named(text: &str, origin: &Origin, uploads: &Uploads) -> Result<BTreeMap<String, PathBuf>> {
    let path = origin.path(text);
    // As with `cp`, `DIR/.` stands for what is in the folder.
    let last =
        text.trim_end_matches(std::path::is_separator).rsplit(std::path::is_separator).next();
    let is_spread = matches!(last, Some("." | ".."));
    let prefix = if is_spread { String::new() } else { format!("{}/", file_name(&path)) };
    let pinned = origin.pinned.keys().filter(|_| !is_spread);
    let pinned =
        pinned.filter_map(|name| Some((name.clone(), path.join(name.strip_prefix(&prefix)?))));
    let mut all: BTreeMap<_, _> = pinned.collect();
    if !path.is_dir() {
        return Ok(if all.is_empty() { [(file_name(&path), path)].into() } else { all });
    }
    let found = list(&path, &prefix).map_err(|error| error.at(format!("--file {text}")))?;
    if !all.is_empty()
        && let Some(name) = found.keys().find(|name| !all.contains_key(*name))
    {
        uploads.warn(format!(
            "{text} has files that sha256 does not name, such as {name}; they are sent too"
        ));
    }
    all.extend(found);
    if all.is_empty() {
        return Err(Error::usage(format!("--file {text}: the folder has no files")));
    }
    Ok(all)
}

fn list(folder: &Path, prefix: &str) -> Result<BTreeMap<String, PathBuf>> {
    let unreadable =
        |path: &Path, error| Error::new(format!("cannot read {}: {error}", path.display()));
    let top = folder.canonicalize().map_err(|error| unreadable(folder, error))?;
    let (mut found, mut entries, mut bytes) = (BTreeMap::new(), 0, 0_u64);
    let mut waiting = vec![(folder.to_owned(), top.clone(), prefix.to_owned())];
    while let Some((folder, real_folder, prefix)) = waiting.pop() {
        for entry in fs::read_dir(&folder).map_err(|error| unreadable(&folder, error))? {
            let entry = entry.map_err(|error| unreadable(&folder, error))?;
            let (path, name) = (entry.path(), entry.file_name());
            let refusal = |cause: &str| Err(Error::usage(format!("{} {cause}", path.display())));
            let name = match name.to_str() {
                Some(".git") => continue,
                Some(name) => format!("{prefix}{name}"),
                None => return refusal("has a name that is not UTF-8"),
            };
            let real = path.canonicalize().map_err(|error| unreadable(&path, error))?;
            let metadata = real.metadata().map_err(|error| unreadable(&path, error))?;
            if !real.starts_with(&top) {
                return refusal("is a link that leads out of the folder; put a copy in its place");
            } else if real_folder.starts_with(&real) {
                return refusal("is a link to a folder around it");
            } else if metadata.is_dir() {
                waiting.push((path, real, name + "/"));
            } else if metadata.is_file() {
                bytes = bytes.saturating_add(metadata.len());
                found.insert(name, path);
            } else {
                return refusal("is neither a file nor a folder");
            }
            entries += 1;
            if found.len() > MAX_FILES || bytes > MAX_BYTES || entries > MAX_ENTRIES {
                let most = MAX_BYTES >> 30;
                return Err(Error::usage(format!(
                    "a folder has at most {MAX_FILES} files and {most} GiB, and {MAX_ENTRIES} entries with its subfolders"
                )));
            }
        }
    }
    Ok(found)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn tree() -> tempfile::TempDir {
        let top = tempfile::tempdir().unwrap();
        for name in ["nets/big/a.nnue", "nets/.git/config", "nets/b", "secret"] {
            let path = top.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, name).unwrap();
        }
        top
    }

    #[test]
    fn a_link_is_followed_only_within_its_folder() {
        let names = |target: &str| {
            let top = tree();
            symlink(target, top.path().join("nets/link")).unwrap();
            match list(&top.path().join("nets"), "nets/") {
                Ok(found) => found.into_keys().collect::<Vec<_>>().join(" "),
                Err(error) => error.message,
            }
        };
        assert_eq!(names("b"), "nets/b nets/big/a.nnue nets/link");
        assert_eq!(names("big"), "nets/b nets/big/a.nnue nets/link/a.nnue");
        assert!(names("../secret").contains("link is a link that leads out of the folder"));
        assert!(names(".").ends_with("link is a link to a folder around it"));
        assert!(names("nothing").starts_with("cannot read"));
    }

    #[test]
    fn a_folder_with_too_many_files_or_bytes_is_refused() {
        let (many, large) = (tree(), tree());
        (0..MAX_FILES).for_each(|name| fs::write(many.path().join(name.to_string()), "").unwrap());
        fs::File::create(large.path().join("sparse")).unwrap().set_len(MAX_BYTES).unwrap();
        for top in [many, large] {
            assert!(list(top.path(), "").unwrap_err().message.contains("1000 files and 2 GiB"));
        }
    }
}
