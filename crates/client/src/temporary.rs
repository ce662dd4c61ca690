//! Temporary files and folders that a signal does not leave behind.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// One of `tempfile`'s values. Those delete themselves when they are dropped, but a process that a
/// signal ends drops nothing: its handler calls [`Temporary::remove_all`].
pub struct Temporary<T> {
    // Dropped first, so that it is listed for as long as it exists.
    inner: T,
    listed: Listed,
}

struct Listed(PathBuf);

impl<T: AsRef<Path>> Temporary<T> {
    pub fn new(create: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        let mut live = live();
        let inner = create()?;
        let listed = Listed(live.push_mut(inner.as_ref().to_owned()).clone());
        Ok(Self { inner, listed })
    }

    /// Hands the value to `keep`, which gives it a lasting name.
    pub fn keep<R>(self, keep: impl FnOnce(T) -> R) -> R {
        let kept = keep(self.inner);
        drop(self.listed);
        kept
    }
}

impl Temporary<()> {
    /// Deletes all that exist, and then calls `exit`, until which no other can be made.
    pub fn remove_all(exit: impl FnOnce()) {
        let live = live();
        for path in live.iter() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
        exit();
    }
}

impl<T> Deref for Temporary<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for Temporary<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.inner
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        live().retain(|path| *path != self.0);
    }
}

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}
