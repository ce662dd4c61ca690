//! Blobs kept on disk, so that a large book is fetched once.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use rokade_arena::Digest;

/// Past this, the blobs that were used longest ago go.
const LIMIT_BYTES: u64 = 2 << 30;

/// Several workers may share the folder: a file appears whole or not at all.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    limit: u64,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, limit: LIMIT_BYTES }
    }

    /// `None` also if the file's bytes no longer have that digest.
    pub fn get(&self, digest: Digest) -> Option<Vec<u8>> {
        let path = self.folder.join(digest.to_string());
        let bytes = fs::read(&path).ok()?;
        if Digest::of(&bytes) != digest {
            tracing::warn!("{} is damaged; fetching it again", path.display());
            return None;
        }
        let _ =
            File::options().write(true).open(path).and_then(|f| f.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub fn put(&self, digest: Digest, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        self.make_room(bytes.len() as u64)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        file.persist(self.folder.join(digest.to_string()))
            .map(drop)
            .map_err(|failure| failure.error)
    }

    fn make_room(&self, needed: u64) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut total = needed;
        for (_, size, path) in files {
            total += size;
            if total > self.limit {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cached_blob_with_one_byte_changed_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, digest) = (Cache::new(folder.path().to_owned()), Digest::of(b"a book"));
        cache.put(digest, b"a book").unwrap();
        assert_eq!(cache.get(digest).unwrap(), b"a book");
        fs::write(folder.path().join(digest.to_string()), b"a boot").unwrap();
        assert_eq!(cache.get(digest), None);
    }

    #[test]
    fn older_blobs_make_room_for_a_new_one() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned(), limit: 10 };
        for blob in [b"first!", b"second"] {
            cache.put(Digest::of(blob), blob).unwrap();
        }
        assert_eq!(cache.get(Digest::of(b"first!")), None);
        assert!(cache.get(Digest::of(b"second")).is_some());
    }
}
