//! Blobs kept on disk by digest, so that a book is fetched once and an engine is built once.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rokade_arena::Digest;
use sha2::{Digest as _, Sha256};
use tempfile::NamedTempFile;

/// Past this, the blobs that were used longest ago go.
const LIMIT_BYTES: u64 = 2 << 30;

/// Several workers may share the folder: a file appears whole or not at all, and whoever uses one
/// has a shared lock on it.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// A blob that has been checked, and is not evicted while this lives.
#[derive(Debug)]
pub(crate) struct Entry {
    pub digest: Digest,
    pub path: PathBuf,
    _locked: File,
}

/// A blob on its way in.
pub(crate) struct Incoming {
    cache: Cache,
    file: NamedTempFile,
    hasher: Sha256,
    len: u64,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, limit: LIMIT_BYTES }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, digest: Digest) -> PathBuf {
        self.folder.join(digest.to_string())
    }

    /// `None` also if the file's bytes no longer have that digest.
    pub fn get(&self, digest: Digest) -> Option<Entry> {
        self.open(digest, hash).inspect_err(|error| self.warn(digest, error)).ok()
    }

    /// The same, in memory.
    pub fn read(&self, digest: Digest) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = |mut file: &File| file.read_to_end(&mut bytes).map(|_| Digest::of(&bytes));
        self.open(digest, read).inspect_err(|error| self.warn(digest, error)).ok()?;
        Some(bytes)
    }

    fn warn(&self, digest: Digest, error: &io::Error) {
        if error.kind() == io::ErrorKind::InvalidData {
            let path = self.path(digest);
            tracing::warn!("{} is damaged; building or fetching it again", path.display());
        }
    }

    fn open(
        &self,
        digest: Digest,
        hash: impl FnOnce(&File) -> io::Result<Digest>,
    ) -> io::Result<Entry> {
        let path = self.path(digest);
        let file = File::options().read(true).write(true).open(&path)?;
        // Where there are no locks, `shrink` cannot tell what is in use.
        let _ = file.lock_shared();
        if hash(&file)? != digest {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let _ = file.set_modified(SystemTime::now());
        // It may have been evicted just before it was locked.
        fs::metadata(&path)?;
        Ok(Entry { digest, path, _locked: file })
    }

    pub fn put(&self, content: impl Read) -> io::Result<Entry> {
        let mut incoming = self.incoming()?;
        in_parts(content, |part| incoming.add(part))?;
        incoming.keep()
    }

    pub fn incoming(&self) -> io::Result<Incoming> {
        fs::create_dir_all(&self.folder)?;
        let file = NamedTempFile::new_in(&self.folder)?;
        let _ = file.as_file().lock();
        Ok(Incoming { cache: self.clone(), file, hasher: Sha256::new(), len: 0 })
    }

    /// Removes every blob that is not in use, but for these.
    pub fn clear(&self, kept: &[Digest]) -> io::Result<()> {
        self.shrink(0, &kept.iter().map(|&digest| self.path(digest)).collect())
    }

    fn shrink(&self, limit: u64, kept: &HashSet<PathBuf>) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
        for (_, size, path) in files {
            if total > limit
                && !kept.contains(&path)
                && let Ok(file) = File::open(&path)
                && !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
                && fs::remove_file(path).is_ok()
            {
                total -= size;
            }
        }
        Ok(())
    }
}

impl Incoming {
    pub fn add(&mut self, part: &[u8]) -> io::Result<()> {
        self.hasher.update(part);
        self.len += part.len() as u64;
        self.file.write_all(part)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn digest(&self) -> Digest {
        finish(self.hasher.clone())
    }

    pub fn keep(self) -> io::Result<Entry> {
        let digest = self.digest();
        let (cache, path) = (&self.cache, self.cache.path(digest));
        // A sound copy stays, because its users' locks would not pass to a new one.
        if let Ok(entry) = cache.open(digest, hash) {
            return Ok(entry);
        }
        let _ = self.file.as_file().unlock().and_then(|()| self.file.as_file().lock_shared());
        let file = self.file.persist(&path)?;
        cache.shrink(cache.limit, &HashSet::new())?;
        Ok(Entry { digest, path, _locked: file })
    }
}

fn hash(file: &File) -> io::Result<Digest> {
    let mut hasher = Sha256::new();
    in_parts(file, |part| {
        hasher.update(part);
        Ok(())
    })?;
    Ok(finish(hasher))
}

fn finish(hasher: Sha256) -> Digest {
    <[u8; 32]>::from(hasher.finalize()).into()
}

fn in_parts(mut from: impl Read, mut each: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 18];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            count => each(&buffer[..count])?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(cache: &Cache, text: &str) -> Entry {
        cache.put(text.as_bytes()).unwrap()
    }

    #[test]
    fn a_cached_blob_with_one_byte_changed_is_not_used_and_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, digest) = (Cache::new(folder.path().to_owned()), Digest::of(b"a book"));
        let path = put(&cache, "a book").path;
        assert_eq!(cache.read(digest).unwrap(), b"a book");
        fs::write(path, b"a boot").unwrap();
        assert!(cache.read(digest).is_none() && cache.get(digest).is_none());
        put(&cache, "a book");
        assert_eq!(cache.get(digest).unwrap().digest, digest);
    }

    #[test]
    fn older_blobs_make_room_for_a_new_one_unless_they_are_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned(), limit: 13 };
        let in_use = put(&cache, "first!");
        let unused = put(&cache, "second").path;
        // A child that another test is starting shares our locks for a moment.
        while unused.exists() {
            let third = put(&cache, "third!");
            assert!(in_use.path.exists());
            fs::remove_file(third.path).unwrap();
        }
    }
}
