//! The data folder: its files, and who holds it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::StartError;

/// Held by whichever coordinator has the database open.
const COORDINATOR_LOCK: &str = "coordinator.lock";
/// Held by `serve`. A coordinator inside another command makes way when it sees this held.
const SERVE_LOCK: &str = "serve.lock";
const ENDPOINT: &str = "endpoint.json";

/// Where a coordinator keeps everything.
#[derive(Clone, Debug)]
pub struct DataFolder(PathBuf);

/// How programs on this machine reach the folder's coordinator, or last did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Endpoint {
    /// Its address.
    pub url: String,
    /// The SHA-256 of its certificate in hex, if it uses TLS.
    pub pin: Option<String>,
}

/// The tokens that a coordinator leaves in its folder, for whoever can read that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LocalToken {
    /// For commands.
    Admin,
    /// For workers.
    Worker,
}

impl LocalToken {
    fn file_name(self) -> &'static str {
        match self {
            Self::Admin => "admin.token",
            Self::Worker => "worker.token",
        }
    }
}

impl DataFolder {
    /// Names a folder, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes the folder, readable by its owner alone, unless it exists.
    pub fn create(&self) -> Result<(), StartError> {
        if self.0.is_dir() {
            return Ok(());
        }
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&self.0);
        made.map_err(|error| StartError::File(self.0.clone(), error))?;
        protect(&self.0);
        Ok(())
    }

    /// What the last coordinator to start here wrote. It may have gone since.
    pub fn endpoint(&self) -> Option<Endpoint> {
        serde_json::from_slice(&fs::read(self.0.join(ENDPOINT)).ok()?).ok()
    }

    /// A token from the folder, if a coordinator has ever started here.
    pub fn token(&self, which: LocalToken) -> Option<String> {
        let text = fs::read_to_string(self.0.join(which.file_name())).ok()?;
        Some(text.trim().to_owned())
    }

    /// Whether a `serve` is running here, or about to.
    pub(crate) fn is_served(&self) -> bool {
        File::open(self.0.join(SERVE_LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn was_ever_taken(&self) -> bool {
        self.0.join(COORDINATOR_LOCK).exists()
    }

    /// The database's file.
    pub fn database(&self) -> PathBuf {
        self.0.join("rokade.db")
    }

    /// Room for files that are worth nothing once their coordinator has gone.
    pub(crate) fn scratch(&self) -> PathBuf {
        self.0.join("scratch")
    }

    pub(crate) fn lock_for_serve(&self) -> Result<File, StartError> {
        self.lock(SERVE_LOCK)
    }

    /// Takes the folder. The lock goes with the file, or with the process however that ends.
    pub(crate) fn lock_for_coordinator(&self) -> Result<File, StartError> {
        self.lock(COORDINATOR_LOCK).inspect(|_| self.forget_endpoint())
    }

    /// Clients must not take their token to a port that is no longer ours.
    pub(crate) fn forget_endpoint(&self) {
        let _ = fs::remove_file(self.0.join(ENDPOINT));
    }

    fn lock(&self, name: &str) -> Result<File, StartError> {
        let path = self.0.join(name);
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        let file = file.map_err(|error| StartError::File(path.clone(), error))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(StartError::Locked(self.0.clone())),
            Err(TryLockError::Error(error)) => Err(StartError::File(path, error)),
        }
    }

    pub(crate) fn write_endpoint(&self, endpoint: &Endpoint) -> Result<(), StartError> {
        self.write(ENDPOINT, &serde_json::to_vec(endpoint).unwrap_or_default())
    }

    pub(crate) fn write_token(&self, which: LocalToken, secret: &str) -> Result<(), StartError> {
        self.write(which.file_name(), format!("{secret}\n").as_bytes())
    }

    /// Replaces a file all at once, readable by its owner alone.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), StartError> {
        let path = self.0.join(name);
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            protect(file.path());
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| StartError::File(path.clone(), error))
    }
}

/// Some file systems, such as FAT, know no owners.
fn protect(path: &Path) {
    if let Err(error) = super::private::make_private(path) {
        tracing::warn!("other accounts may be able to read {}: {error}", path.display());
    }
}
