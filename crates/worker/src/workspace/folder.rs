//! The folder in which an engine runs. It has copies, so the engine cannot damage the cache.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rokade_arena::Digest;

use super::Workspace;
use super::scratch::Scratch;
use crate::cache::Entry;
use crate::failure::{Context, JobFailure};

/// What engines may write before their folder counts as one that wastes space.
const SPARE_BYTES: u64 = 1 << 20;

pub(crate) struct Folder {
    folder: Scratch,
    /// By name in lower case, as some file systems see it.
    placed: HashMap<String, (Digest, PathBuf)>,
    /// The names of its own subfolders, in the same way.
    subfolders: HashSet<String>,
    /// Its size before any engine ran in it.
    installed_bytes: u64,
}

impl Folder {
    pub fn new(workspace: &Workspace) -> Result<Self, JobFailure> {
        let folder = workspace.folder("engine").context("cannot make the engine's folder")?;
        Ok(Self { folder, placed: HashMap::new(), subfolders: HashSet::new(), installed_bytes: 0 })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Notes that all of its files are in place.
    pub fn complete(&mut self) {
        self.installed_bytes = self.folder.bytes(u64::MAX);
    }

    /// Whether engines have written much in it since then.
    pub fn has_grown(&self) -> bool {
        let limit = self.installed_bytes + SPARE_BYTES;
        self.folder.bytes(limit) > limit
    }

    /// Adds a file that the engine finds by its name, which may have subfolders.
    pub fn add(&mut self, name: &str, entry: &Entry) -> Result<PathBuf, JobFailure> {
        match self.placed.get(&name.to_lowercase()) {
            Some((digest, path)) if *digest == entry.digest => return Ok(path.clone()),
            Some(_) => {
                return Err(JobFailure::new(format!("two different files are named {name}")));
            }
            None => {}
        }
        let path = self.path().join(name);
        copy(&entry.path, &path).context(format_args!("cannot copy {name}"))?;
        self.subfolders.extend(name.split_once('/').map(|(top, _)| top.to_lowercase()));
        self.placed.insert(name.to_lowercase(), (entry.digest, path.clone()));
        Ok(path)
    }

    /// Adds a file that is found by its path, and so may go in a subfolder if its name is taken.
    pub fn add_anywhere(&mut self, name: &str, entry: &Entry) -> Result<PathBuf, JobFailure> {
        let taken = self.placed.get(&name.to_lowercase());
        if taken.is_none_or(|(digest, _)| *digest == entry.digest)
            && !self.subfolders.contains(&name.to_lowercase())
        {
            return self.add(name, entry);
        }
        self.add(&format!("{:.16}/{name}", entry.digest), entry)
    }
}

/// Any file may be a program, such as the one that a script starts.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map(fs::create_dir_all).transpose()?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    let mut file = options.write(true).create_new(true).open(to)?;
    io::copy(&mut File::open(from)?, &mut file).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_keep_their_names_and_two_of_one_name_are_not_confused() {
        let workspace = Workspace::open(None).unwrap();
        let [big, small] = [b"big!", b"tiny"].map(|bytes| workspace.cache.put(&bytes[..]).unwrap());
        let mut folder = Folder::new(&workspace).unwrap();
        let first = folder.add("my net.nnue", &big).unwrap();
        assert_eq!(first, folder.path().join("my net.nnue"));
        assert_eq!(folder.add_anywhere("my net.nnue", &big).unwrap(), first);
        let clash = folder.add("My Net.nnue", &small).unwrap_err();
        assert_eq!(clash.error, "two different files are named My Net.nnue");

        let second = folder.add_anywhere("my net.nnue", &small).unwrap();
        assert_eq!(second.file_name(), first.file_name());
        assert_eq!([fs::read(&first).unwrap(), fs::read(second).unwrap()], [b"big!", b"tiny"]);

        let nested = folder.add("engine/lib/a.jar", &big).unwrap();
        assert_eq!(nested, folder.path().join("engine/lib/a.jar"));
        assert!(folder.add_anywhere("engine", &small).unwrap().is_file());

        fs::write(first, "learnt").unwrap();
        assert!(workspace.cache.get(big.digest).is_some());
    }
}
