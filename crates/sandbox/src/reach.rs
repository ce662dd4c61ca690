//! What one program needs, and how much it may take.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Policy;

/// A network, a runtime and its libraries fit in this, for each thread of an engine.
const LEAST_ENGINE_MB: u64 = 1024;
const ENGINE_DISK_MB: u64 = 1024;
const BUILD_DISK_MB: u64 = 16 << 10;
/// Java starts some threads for each of the machine's cores.
const ENGINE_TASKS: u64 = 512;
/// `make -j` starts a compiler, which is several processes, for every file at once.
const BUILD_TASKS: u64 = 4096;

/// Each with the folder of the engines that may read it.
static LOANS: Mutex<Vec<[PathBuf; 2]>> = Mutex::new(Vec::new());

/// What one program needs, beside the system and the toolchain.
#[derive(Clone, Debug)]
pub struct Reach {
    pub(crate) folder: PathBuf,
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Engine { hash_mb: u64, threads: u64 },
    Build,
    Download,
}

/// Lets the engines of a folder read a file elsewhere, for as long as it lives.
#[derive(Debug)]
pub struct Loan([PathBuf; 2]);

impl Reach {
    /// An engine. What it writes in its folder is its own, and goes when it ends.
    pub fn engine(folder: &Path, hash_mb: usize, threads: usize) -> Self {
        let lent =
            loans().iter().filter(|[to, _]| to == folder).map(|[_, file]| file.clone()).collect();
        let role = Role::Engine { hash_mb: hash_mb as u64, threads: threads as u64 };
        Self { folder: folder.to_owned(), readable: lent, role }
    }

    /// A build. What it writes in its folder stays.
    pub fn build(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), readable: Vec::new(), role: Role::Build }
    }

    /// The same with the network, for a tool that runs nothing of a run's.
    pub fn download(folder: &Path) -> Self {
        Self { role: Role::Download, ..Self::build(folder) }
    }

    /// It may read these too.
    pub fn reading<'a>(mut self, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        self.readable.extend(paths.into_iter().map(Path::to_owned));
        self
    }
}

impl Role {
    /// Each core has two engines, so all of them together stay within what can be spared.
    pub fn memory_mb(self, policy: &Policy) -> u64 {
        let Self::Engine { hash_mb, threads } = self else {
            return policy.memory_mb.unwrap_or(policy.spare_mb);
        };
        let share = (policy.spare_mb / (2 * policy.cores.max(1))).max(LEAST_ENGINE_MB);
        hash_mb.saturating_add(policy.memory_mb.unwrap_or(share * threads.max(1)))
    }

    pub fn disk_mb(self, policy: &Policy) -> u64 {
        let usual = if let Self::Engine { .. } = self { ENGINE_DISK_MB } else { BUILD_DISK_MB };
        policy.disk_mb.unwrap_or(usual)
    }

    /// Processes and threads.
    pub fn tasks(self, policy: &Policy) -> u64 {
        match self {
            Self::Engine { threads, .. } => ENGINE_TASKS + 2 * threads + policy.cores,
            _ => BUILD_TASKS,
        }
    }
}

impl Loan {
    /// Of `file`, to the engines that run in `folder`.
    pub fn new(folder: &Path, file: &Path) -> Self {
        let loan = [folder, file].map(Path::to_owned);
        loans().push(loan.clone());
        Self(loan)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        loans().retain(|loan| *loan != self.0);
    }
}

fn loans() -> MutexGuard<'static, Vec<[PathBuf; 2]>> {
    LOANS.lock().unwrap_or_else(PoisonError::into_inner)
}
