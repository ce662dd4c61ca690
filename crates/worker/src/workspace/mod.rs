//! The folders in which one worker builds and runs engines.

mod folder;
mod scratch;

use std::fs::{self, File};
use std::io;
use std::path::{self, Path};
use std::sync::Arc;

use tempfile::TempDir;

pub(crate) use self::folder::Folder;
use self::scratch::Scratch;
use crate::cache::{Cache, Entry};

/// The files of an engine, which are there while this lives.
pub(crate) struct Installed {
    pub folder: Folder,
    /// What its `bench` gave, if it is a merge of patches onto a base that declares one.
    pub merged_bench: Option<u64>,
    /// A program may read its EVALFILE when it starts, from where that was when it was built.
    pub _network: Option<(Arc<Entry>, rokade_sandbox::Loan)>,
    pub _workspace: Arc<Workspace>,
}

/// A folder under the cache's `work`, which goes with its worker, or else with the next to start.
pub(crate) struct Workspace {
    pub cache: Cache,
    _alive: File,
    own: TempDir,
    _temporary_cache: Option<TempDir>,
}

impl Workspace {
    /// Without a cache that can be written to, it has a temporary one.
    pub fn open(cache: Option<&Path>) -> io::Result<Self> {
        if let Some(folder) = cache {
            match Self::within(folder) {
                Ok(workspace) => return Ok(workspace),
                Err(error) => tracing::warn!("cannot use {}: {error}", folder.display()),
            }
        }
        let temporary = TempDir::with_prefix("rokade-")?;
        let workspace = Self::within(temporary.path())?;
        Ok(Self { _temporary_cache: Some(temporary), ..workspace })
    }

    fn within(cache: &Path) -> io::Result<Self> {
        let cache = path::absolute(cache)?;
        let work = cache.join("work");
        fs::create_dir_all(&work)?;
        // Nobody else looks at the folders while ours has no lock yet.
        let turn = File::create(work.join("lock"))?;
        turn.lock()?;
        for folder in fs::read_dir(&work)?.flatten().map(|entry| entry.path()) {
            if File::create(folder.join("lock")).is_ok_and(|file| file.try_lock().is_ok()) {
                scratch::remove(&folder);
            }
        }
        let own = TempDir::with_prefix_in("worker-", &work)?;
        let alive = File::create(own.path().join("lock"))?;
        alive.lock()?;
        Ok(Self { cache: Cache::new(cache), _alive: alive, own, _temporary_cache: None })
    }

    /// Where crates are kept for the builds in a sandbox. It is made for the first that has any.
    pub fn cargo_home(&self) -> path::PathBuf {
        self.own.path().join("cargo")
    }

    /// A new, empty folder.
    pub fn folder(&self, purpose: &str) -> io::Result<Scratch> {
        TempDir::with_prefix_in(format!("{purpose}-"), self.own.path()).map(|it| Scratch(it.keep()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_killed_worker_left_is_removed_but_not_what_a_live_one_has() {
        let cache = tempfile::tempdir().unwrap();
        let live = Workspace::open(Some(cache.path())).unwrap();
        let used = live.folder("engine").unwrap();
        let left = cache.path().join("work/worker-killed");
        fs::create_dir_all(left.join("build-1")).unwrap();
        Workspace::open(Some(cache.path())).unwrap();
        assert!(used.path().exists() && !left.exists());
    }

    #[test]
    fn without_a_usable_cache_there_is_a_temporary_one() {
        let not_a_folder = tempfile::NamedTempFile::new().unwrap();
        for cache in [None, Some(not_a_folder.path())] {
            let workspace = Workspace::open(cache).unwrap();
            let blob = workspace.cache.put(&b"a network"[..]).unwrap().path;
            assert!(blob.exists());
            drop(workspace);
            assert!(!blob.parent().unwrap().exists());
        }
    }
}
