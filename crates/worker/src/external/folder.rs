//! The folder in which an engine runs. It has copies, so the engine cannot damage the cache.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rokade_arena::Digest;
use tempfile::TempDir;

use super::Workspace;
use crate::cache::Entry;
use crate::failure::{Context, JobFailure};

pub(crate) struct Folder {
    folder: TempDir,
    /// By name in lower case, as some file systems see it.
    placed: HashMap<String, (Digest, PathBuf)>,
}

impl Folder {
    pub fn new(workspace: &Workspace) -> Result<Self, JobFailure> {
        let folder = workspace.folder("engine").context("cannot make the engine's folder")?;
        Ok(Self { folder, placed: HashMap::new() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Adds a file that the engine finds by its name.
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
        self.placed.insert(name.to_lowercase(), (entry.digest, path.clone()));
        Ok(path)
    }

    /// Adds a file that is found by its path, and so may go in a subfolder if its name is taken.
    pub fn add_anywhere(&mut self, name: &str, entry: &Entry) -> Result<PathBuf, JobFailure> {
        let taken = self.placed.get(&name.to_lowercase());
        if taken.is_none_or(|(digest, _)| *digest == entry.digest) {
            return self.add(name, entry);
        }
        let subfolder = format!("{:.16}", entry.digest);
        fs::create_dir_all(self.path().join(&subfolder)).context("cannot make a folder")?;
        self.add(&format!("{subfolder}/{name}"), entry)
    }
}

/// Any file may be a program, such as the one that a script starts.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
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

        fs::write(first, "learnt").unwrap();
        assert!(workspace.cache.get(big.digest).is_some());
    }
}
