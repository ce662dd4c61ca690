//! Pins `URL#REF` to a commit with the user's own `git`, and packs that commit's files.

mod archive;
mod bench;
mod repository;
mod url;

use std::path::{Component, Path, PathBuf};

use rokade_arena::Digest;
use rokade_proto::MAX_FILE_BYTES;
use tempfile::TempPath;

use self::repository::Repository;
pub(crate) use self::url::without_credentials;
use crate::failure::{Failure, Result};
use crate::{files, terminal};

#[derive(Clone)]
pub(super) struct Commit {
    /// Without credentials.
    pub url: String,
    pub id: String,
    /// What its message states.
    pub bench: Option<u64>,
    /// Of its archive.
    pub digest: Digest,
}

/// A repository and a revision in it.
pub(super) struct Address {
    url: String,
    /// Set if the repository is a folder on this machine.
    folder: Option<PathBuf>,
    revision: String,
}

impl Address {
    /// `path` tells where a local path leads.
    pub fn new(text: &str, path: impl Fn(&str) -> PathBuf) -> Result<Self> {
        let folder = |url: &str| {
            let path = path(url.strip_prefix("file://").unwrap_or(url));
            std::path::absolute(path.join(".")).ok().filter(|path| path.is_dir())
        };
        let (url, revision) =
            text.rsplit_once('#').filter(|_| folder(text).is_none()).unwrap_or((text, ""));
        if revision.starts_with('-') || revision.contains(char::is_control) {
            return Err(Failure::usage(format!("`{revision}` is not a branch, a tag or a commit")));
        }
        let revision = if revision.is_empty() { "HEAD" } else { revision }.to_owned();
        let folder = folder(url).map(|path| path.components().collect::<PathBuf>());
        // `.` is the repository that one is in. A folder with a name must be one itself.
        let is_around = (Path::new(url).components())
            .all(|part| matches!(part, Component::CurDir | Component::ParentDir));
        let folder = folder.map(|path| if is_around { Repository::top(path) } else { path });
        let url = folder.as_ref().map_or_else(|| url.to_owned(), |path| path.display().to_string());
        Ok(Self { url, folder, revision })
    }

    pub fn revision(&self) -> &str {
        &self.revision
    }

    pub fn is_local(&self) -> bool {
        self.folder.is_some()
    }

    /// The commit with an archive that exists already, if the revision is a whole id.
    pub fn pinned_to(&self, digest: Digest) -> Option<Commit> {
        let is_id =
            self.revision.len() >= 40 && self.revision.bytes().all(|b| b.is_ascii_hexdigit());
        let (url, id) = (without_credentials(&self.url), self.revision.clone());
        is_id.then_some(Commit { url, id, bench: None, digest })
    }

    /// The commit, and the file that holds its archive.
    pub fn pack(&self) -> Result<(Commit, TempPath)> {
        let url = without_credentials(&self.url);
        let (repository, id) = match &self.folder {
            Some(folder) => {
                let repository = Repository::open(folder)?;
                let id = repository.resolve(&self.revision)?;
                if repository.is_dirty() && repository.resolve("HEAD").is_ok_and(|head| head == id)
                {
                    terminal::warn(&[format!(
                        "{url} has uncommitted changes, which are not tested"
                    )]);
                }
                (repository, id)
            }
            None if !self.url.contains(':') && !Path::new(&self.url).is_file() => {
                return Err(Failure::new("there is no such folder"));
            }
            None => {
                terminal::note(&format!("Fetching {} from {url}", self.revision));
                Repository::fetch(&self.url, &self.revision, true)?
            }
        };
        let bench = bench::stated_in(&repository.message(&id)?);
        let archive = archive::write(&repository, &id)?;
        let digest = Digest::of(&files::read(&archive, MAX_FILE_BYTES)?);
        Ok((Commit { url, id, bench, digest }, archive))
    }
}

/// `URL#REF` or a path, fit to be shown and stored.
pub(super) fn shown(text: &str) -> String {
    match text.rsplit_once('#') {
        Some((url, revision)) => format!("{}#{revision}", without_credentials(url)),
        None => without_credentials(text),
    }
}
