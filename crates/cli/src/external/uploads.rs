//! The files that a run's engines bring, and their way to the coordinator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rokade_arena::Digest;
use rokade_proto::{MAX_FILE_BYTES, v1};
use tempfile::TempPath;

use super::git::{Address, Commit};
use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::{files, terminal};

/// Where a player's paths lead from. The default is that of the command line.
#[derive(Default)]
pub(crate) struct Origin {
    /// The folder of the spec file that names the player.
    pub spec_folder: Option<PathBuf>,
    /// The digest that a file of this name must have, or the archive of the commit with this id,
    /// and whether the coordinator has that blob.
    pub pinned: BTreeMap<String, (Digest, bool)>,
    /// That of a program which only the coordinator has.
    pub platform: Option<String>,
}

impl Origin {
    pub fn folder(&self) -> &Path {
        self.spec_folder.as_deref().unwrap_or(Path::new(""))
    }

    /// No shell expands a `~` that follows `uci:` or `NAME=`.
    pub(super) fn path(&self, text: &str) -> PathBuf {
        match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder().join(text),
        }
    }

    /// A bare name that is no file here is looked up on `PATH`.
    pub(super) fn program(&self, text: &str) -> PathBuf {
        let here = self.path(text);
        let mut suffixed = here.clone().into_os_string();
        suffixed.push(std::env::consts::EXE_SUFFIX);
        let on_path = || {
            let is_bare = !text.contains(std::path::is_separator);
            which::which_all_global(text).ok()?.find(|path| is_bare && path.is_absolute())
        };
        let file_here = [here.clone(), suffixed.into()].into_iter().find(|path| path.is_file());
        file_here.or_else(on_path).unwrap_or(here)
    }

    pub(super) fn pins(&self, path: &Path) -> bool {
        self.pinned.contains_key(&file_name(path))
    }
}

#[derive(Default)]
pub(crate) struct Uploads {
    /// Some of what the engines run was named by a spec file, and is not from this machine.
    pub foreign: bool,
    local: BTreeMap<Digest, PathBuf>,
    /// By what followed `git:`, so that both sides get the same commit for the same words.
    commits: BTreeMap<String, (Commit, TempPath)>,
    said: BTreeSet<String>,
}

impl Uploads {
    /// The file at `path`, or the coordinator's blob that `origin` pins under its name.
    pub(super) fn file(&mut self, path: &Path, origin: &Origin) -> Result<v1::File> {
        let name = file_name(path);
        let here = files::read(path, MAX_FILE_BYTES).map(|bytes| Digest::of(&bytes));
        let digest = match (here, origin.pinned.get(&name)) {
            (Ok(digest), pin) if pin.is_none_or(|(pinned, _)| *pinned == digest) => {
                self.local.insert(digest, path.to_owned());
                digest
            }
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
                return Err(Failure::new(cause));
            }
            (Err(failure), _) => return Err(failure),
        };
        Ok(v1::File { digest: digest.to_vec(), name })
    }

    /// The commit that `URL#REF` names now. A pinned archive spares the way to a remote host.
    pub(super) fn commit(&mut self, text: &str, origin: &Origin) -> Result<Commit> {
        let address = Address::new(text, |path| origin.path(path))?;
        let is_local = address.is_local();
        self.foreign |= origin.spec_folder.is_some() && !is_local;
        let held = origin.pinned.get(address.revision()).filter(|(_, held)| *held);
        let held = held.and_then(|&(digest, _)| address.pinned_to(digest));
        if let Some((commit, _)) = self.commits.get(text) {
            return Ok(commit.clone());
        }
        if let Some(commit) = held.clone().filter(|_| !is_local) {
            return Ok(commit);
        }
        match address.pack() {
            Ok((commit, archive)) => {
                self.local.insert(commit.digest, archive.to_path_buf());
                self.commits.insert(text.to_owned(), (commit.clone(), archive));
                Ok(commit)
            }
            Err(failure) => {
                self.foreign = true;
                held.ok_or(failure)
            }
        }
    }

    /// Where a file is on this machine.
    pub fn local(&self, file: &v1::File) -> Option<&Path> {
        self.local.get(&file.blob().ok()?).map(PathBuf::as_path)
    }

    /// Says a thing once, however many players it is true of.
    pub(super) fn note(&mut self, text: String) {
        if !self.said.contains(&text) {
            terminal::note(&text);
            self.said.insert(text);
        }
    }

    pub(super) fn warn(&mut self, text: String) {
        self.note(format!("warning: {text}"));
    }

    /// Sends what the coordinator lacks.
    pub async fn send(&self, link: &Link) -> Result {
        for (&digest, path) in &self.local {
            if !link.has_blob(digest).await?
                && link.put_file(files::read(path, MAX_FILE_BYTES)?).await? != digest.to_vec()
            {
                return Err(Failure::new(format!("{} changed while it was sent", path.display())));
            }
        }
        Ok(())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
