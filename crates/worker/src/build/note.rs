//! What came of a build or a bench. The note is also the lock that lets only one worker do it.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::str::FromStr;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rokade_arena::Digest;
use rokade_engine::Control;

use crate::background::{TICK, go_on};
use crate::cache::Cache;
use crate::failure::{Context, JobFailure};

/// A note that nobody has used for this long is removed.
const KEPT: Duration = Duration::from_secs(90 * 24 * 3600);

pub(super) struct Note(File);

impl Note {
    /// Waits until nobody else has the note. After `patience` the other worker seems stuck, and the
    /// work is done twice, which does no harm.
    pub fn take(
        cache: &Cache,
        key: Digest,
        patience: Duration,
        control: &Control,
    ) -> Result<Self, JobFailure> {
        let folder = cache.folder().join("builds");
        let file = fs::create_dir_all(&folder).and_then(|()| {
            let path = folder.join(key.to_string());
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        });
        let file = file.context(format_args!("cannot write in {}", folder.display()))?;
        let _ = file.set_modified(SystemTime::now());
        let _ = remove_old(&folder);
        let started = Instant::now();
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock))
            && started.elapsed() < patience
        {
            go_on(control)?;
            thread::sleep(TICK);
        }
        Ok(Self(file))
    }

    pub fn read<T: FromStr>(&self) -> Option<T> {
        io::read_to_string((&self.0).take(256)).ok()?.parse().ok()
    }

    /// If this fails, the work is only done again.
    pub fn write(mut self, outcome: impl Display) {
        let emptied = self.0.set_len(0).and_then(|()| self.0.rewind());
        let _ = emptied.and_then(|()| self.0.write_all(outcome.to_string().as_bytes()));
    }
}

fn remove_old(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEPT) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
