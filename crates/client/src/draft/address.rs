//! What follows `git:` in a player.

use std::path::{Component, Path, PathBuf};

use rokade_arena::Digest;

use crate::url::without_credentials;
use crate::{Error, Result};

/// A repository and a revision in it.
pub struct Address {
    /// It may hold credentials.
    pub(crate) url: String,
    /// Set if the repository is a folder on this machine.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) revision: String,
}

/// What an address named when it was looked up.
#[derive(Clone)]
pub struct Commit {
    /// Without credentials.
    pub(crate) url: String,
    pub(crate) id: String,
    /// What its message states.
    pub(crate) bench: Option<u64>,
    /// The branch or the tag that named it; empty if none did.
    pub(crate) branch: String,
    /// The first line of its message.
    pub(crate) subject: String,
    /// Where a repository on this machine is published, without credentials; or else empty.
    pub(crate) origin: String,
    /// Of its archive.
    pub(crate) digest: Digest,
}

impl Address {
    /// Reads `URL#REF`. `path` tells where a local path leads, and `around` finds the repository
    /// around a folder.
    pub(super) fn new(
        text: &str,
        path: impl Fn(&str) -> PathBuf,
        around: impl Fn(PathBuf) -> PathBuf,
    ) -> Result<Self> {
        let folder = |url: &str| {
            let path = path(url.strip_prefix("file://").unwrap_or(url));
            std::path::absolute(path.join(".")).ok().filter(|path| path.is_dir())
        };
        let (url, revision) =
            text.rsplit_once('#').filter(|_| folder(text).is_none()).unwrap_or((text, ""));
        if revision.starts_with('-') || revision.contains(char::is_control) {
            return Err(Error::usage(format!("`{revision}` is not a branch, a tag or a commit")));
        }
        let revision = if revision.is_empty() { "HEAD" } else { revision }.to_owned();
        let folder = folder(url).map(|path| path.components().collect::<PathBuf>());
        // `.` is the repository that one is in. A folder with a name must be one itself.
        let is_inside = (Path::new(url).components())
            .all(|part| matches!(part, Component::CurDir | Component::ParentDir));
        let folder = folder.map(|path| if is_inside { around(path) } else { path });
        let url = folder.as_ref().map_or_else(|| url.to_owned(), |path| path.display().to_string());
        Ok(Self { url, folder, revision })
    }

    /// The commit with an archive that exists already, if the revision is a whole id.
    pub(super) fn pinned_to(&self, digest: Digest) -> Option<Commit> {
        let is_id =
            self.revision.len() >= 40 && self.revision.bytes().all(|b| b.is_ascii_hexdigit());
        let (url, id) = (without_credentials(&self.url), self.revision.clone());
        let (branch, subject, origin) = Default::default();
        is_id.then_some(Commit { url, id, bench: None, branch, subject, origin, digest })
    }
}

/// `URL#REF` or a path, fit to be shown and stored.
pub(super) fn shown(text: &str) -> String {
    match text.rsplit_once('#') {
        Some((url, revision)) => format!("{}#{revision}", without_credentials(url)),
        None => without_credentials(text),
    }
}
