//! The files that a run's engines bring, and their way to the coordinator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rokade_arena::Digest;
use rokade_proto::MAX_FILE_BYTES;
use rokade_runs::File;
use tempfile::NamedTempFile;

use super::origin::file_name;
use super::{Address, Commit, Host, Origin};
use crate::{Connection, Error, Notice, Result, Temporary, files};

pub(crate) struct Uploads {
    host: Box<dyn Host>,
    /// Some of what the engines run was named by a spec file, and is not from this machine.
    pub foreign: bool,
    local: BTreeMap<Digest, PathBuf>,
    /// By what followed `git:`, so that both sides get the same commit for the same words.
    commits: BTreeMap<String, (Commit, Temporary<NamedTempFile>)>,
    said: Mutex<BTreeSet<Notice>>,
}

impl Uploads {
    pub(super) fn new(host: Box<dyn Host>) -> Self {
        let (local, commits, said) = Default::default();
        Self { host, foreign: false, local, commits, said }
    }

    /// The file at `path`, or the coordinator's blob that `origin` pins under its name.
    pub(super) fn file(&mut self, path: &Path, origin: &Origin) -> Result<File> {
        self.file_named(file_name(path), path, origin)
    }

    /// Where a book or a network is: at `path`, or else in a copy of what `text` stands for.
    pub(super) fn locate(&self, text: &str, path: PathBuf) -> Result<PathBuf> {
        if path.exists() { Ok(path) } else { Ok(self.host.locate(text)?.unwrap_or(path)) }
    }

    /// [`file`](Self::file), with its name in the engine's folder.
    pub(super) fn file_named(
        &mut self,
        name: String,
        path: &Path,
        origin: &Origin,
    ) -> Result<File> {
        let here = files::read(path, MAX_FILE_BYTES).map(|bytes| Digest::of(&bytes));
        let digest = match (here, origin.pinned.get(&name)) {
            (Ok(digest), pin) if pin.is_none_or(|(pinned, _)| *pinned == digest) => {
                self.local.insert(digest, path.to_owned());
                digest
            }
            // It is also in one of the engine's folders.
            (Err(_), Some((pinned, _))) if self.local.contains_key(pinned) => *pinned,
            (here, Some(&(pinned, true))) => {
                // A spec is written with bare names, so a longer path is one that its user chose.
                if here.is_ok() || path != origin.path(&name) {
                    self.warn(format!(
                        "{} is not the file that sha256 names, so the coordinator's {name} is used; remove that sha256 to use your own",
                        path.display()
                    ));
                }
                self.foreign = true;
                pinned
            }
            (Ok(_), _) => {
                let cause = format!("{} is not the file that sha256 names", path.display());
                return Err(Error::new(cause));
            }
            (Err(error), _) => return Err(error),
        };
        File::nested(digest, name).map_err(Error::usage)
    }

    /// The commit that `URL#REF` names now. A pinned archive spares the way to a remote host.
    pub(super) fn commit(&mut self, text: &str, origin: &Origin) -> Result<Commit> {
        let address =
            Address::new(text, |path| origin.path(path), |it| self.host.repository_around(it))?;
        let is_local = address.folder.is_some();
        self.foreign |= origin.spec_folder.is_some() && !is_local;
        let held = origin.pinned.get(&address.revision).filter(|(_, held)| *held);
        let held = held.and_then(|&(digest, _)| address.pinned_to(digest));
        if let Some((commit, _)) = self.commits.get(text) {
            return Ok(commit.clone());
        }
        if let Some(commit) = held.clone().filter(|_| !is_local) {
            return Ok(commit);
        }
        match self.host.pack(&address) {
            Ok((commit, archive)) => {
                self.local.insert(commit.digest, archive.path().to_owned());
                self.commits.insert(text.to_owned(), (commit.clone(), archive));
                Ok(commit)
            }
            Err(error) => {
                self.foreign = true;
                held.ok_or(error)
            }
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.local.values().map(PathBuf::as_path)
    }

    /// Where a file is on this machine.
    pub(crate) fn local(&self, file: &File) -> Option<&Path> {
        self.local.get(&file.digest).map(PathBuf::as_path)
    }

    pub(crate) fn note(&self, text: String) {
        self.tell(Notice::Note(text));
    }

    pub(crate) fn warn(&self, text: String) {
        self.tell(Notice::Warning(text));
    }

    /// Says a thing once, however many players it is true of.
    fn tell(&self, notice: Notice) {
        if self.said.lock().is_ok_and(|mut said| said.insert(notice.clone())) {
            self.host.tell(notice);
        }
    }

    /// Sends what the coordinator lacks.
    pub(super) async fn send(&self, connection: &Connection) -> Result {
        for (&digest, path) in &self.local {
            if !connection.has_blob(digest).await?
                && connection.put_file(files::read(path, MAX_FILE_BYTES)?).await? != digest
            {
                return Err(Error::new(format!("{} changed while it was sent", path.display())));
            }
        }
        Ok(())
    }
}
