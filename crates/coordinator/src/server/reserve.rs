//! Room that is set aside for a full disk, since SQLite must write in order to delete.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::DataFolder;

/// Enough to open the database, and for a small step of deleting.
const LEAST_BYTES: u64 = 2 << 20;
/// The log outgrows this only while a reader, such as a backup, keeps it from being folded.
const MOST_BYTES: u64 = 64 << 20;
/// The file grows by this much at a time. No file system compresses across so long a stretch.
const BLOCK_BYTES: u64 = 256 << 10;

/// A file that only takes up room.
pub(crate) struct Reserve {
    path: PathBuf,
    database: PathBuf,
}

impl Reserve {
    pub fn of(folder: &DataFolder) -> Self {
        Self { path: folder.path().join("reserve"), database: folder.database() }
    }

    /// Grows until it has room for the database's file to reach so many `bytes`, and to spare.
    pub fn cover(&self, bytes: u64) -> io::Result<()> {
        self.grow_to(self.needed(bytes))
    }

    /// The same as far as the disk allows, and it gives back what is more than that.
    pub fn fit(&self, bytes: u64) {
        self.resize(self.needed(bytes));
    }

    pub fn release(&self) {
        self.resize(0);
    }

    /// Does `work`, and if that fails, once more with the reserve's room.
    pub fn lend<T, E>(&self, mut work: impl FnMut() -> Result<T, E>) -> Result<T, E> {
        let (first, held) = (work(), self.held());
        if first.is_ok() || held == 0 {
            return first;
        }
        self.release();
        let second = work();
        self.resize(held);
        second
    }

    fn held(&self) -> u64 {
        self.path.metadata().map_or(0, |file| file.len())
    }

    fn needed(&self, bytes: u64) -> u64 {
        let growth = bytes.saturating_sub(self.database.metadata().map_or(0, |file| file.len()));
        (LEAST_BYTES + growth).next_multiple_of(BLOCK_BYTES).min(MOST_BYTES)
    }

    fn resize(&self, bytes: u64) {
        let _ = if self.held() > bytes {
            File::options().write(true).open(&self.path).and_then(|file| file.set_len(bytes))
        } else {
            self.grow_to(bytes)
        };
    }

    fn grow_to(&self, bytes: u64) -> io::Result<()> {
        let mut missing = bytes.saturating_sub(self.held());
        if missing == 0 {
            return Ok(());
        }
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        let mut block = vec![0; BLOCK_BYTES as usize];
        getrandom::fill(&mut block).map_err(|error| io::Error::other(error.to_string()))?;
        while missing > 0 {
            let length = missing.min(BLOCK_BYTES);
            file.write_all(&block[..length as usize])?;
            missing -= length;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_covers_what_the_database_has_yet_to_grow_by_and_is_lent_only_after_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        let reserve = Reserve::of(&DataFolder::new(folder.path()));
        reserve.cover(1 << 20).unwrap();
        std::fs::write(&reserve.database, vec![0; 1 << 20]).unwrap();
        reserve.cover(1 << 20).unwrap();
        assert_eq!(reserve.held(), 3 << 20);
        reserve.fit(1 << 20);
        assert_eq!(reserve.lend(|| Ok::<_, ()>(reserve.held())), Ok(2 << 20));
        assert_eq!(reserve.lend(|| Err::<(), _>(reserve.held())), Err(0));
        assert_eq!(reserve.held(), 2 << 20);
    }
}
