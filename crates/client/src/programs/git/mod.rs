//! Pins `URL#REF` to a commit with the user's own `git`, and packs that commit's files.

mod archive;
mod bench;
mod checkout;
mod repository;

use std::path::{Path, PathBuf};

use rokade_arena::Digest;
use rokade_proto::MAX_FILE_BYTES;
use tempfile::NamedTempFile;

pub use self::checkout::Checkout;
use self::repository::Repository;
use crate::draft::{Address, Commit};
use crate::url::without_credentials;
use crate::{Error, Listener, Notice, Result, Temporary, files};

pub(super) fn top(folder: PathBuf) -> PathBuf {
    Repository::top(folder)
}

pub(super) fn pack(
    address: &Address,
    tell: Listener,
) -> Result<(Commit, Temporary<NamedTempFile>)> {
    let (url, revision) = (without_credentials(&address.url), &address.revision);
    let (repository, id) = match &address.folder {
        Some(folder) => {
            let repository = Repository::open(folder)?;
            let id = repository.resolve(revision)?;
            if repository.is_dirty() && repository.resolve("HEAD").is_ok_and(|head| head == id) {
                tell(Notice::Warning(format!(
                    "{url} has uncommitted changes, which are not tested"
                )));
            }
            (repository, id)
        }
        None if !address.url.contains(':') && !Path::new(&address.url).is_file() => {
            return Err(Error::new("there is no such folder"));
        }
        None => {
            tell(Notice::Note(format!("Fetching {revision} from {url}")));
            Repository::fetch(&address.url, revision, true)?
        }
    };
    let message = repository.message(&id)?;
    let (bench, subject) = (bench::stated_in(&message), message.lines().next().unwrap_or_default());
    let branch = match revision.as_str() {
        "HEAD" => address.folder.as_ref().and_then(|_| repository.branch()).unwrap_or_default(),
        _ if id.starts_with(&revision.to_ascii_lowercase()) => String::new(),
        _ => revision.clone(),
    };
    let origin = address.folder.as_ref().and_then(|_| repository.remote_of(&branch));
    let origin = origin.map(|url| without_credentials(&url)).unwrap_or_default();
    let archive = archive::write(&repository, &id, tell)?;
    let digest = Digest::of(&files::read(archive.path(), MAX_FILE_BYTES)?);
    Ok((
        Commit { url, id, bench, branch, subject: subject.trim().to_owned(), origin, digest },
        archive,
    ))
}
