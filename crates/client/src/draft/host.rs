//! What a draft asks of its caller.

use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::{Address, Commit};
use crate::{Error, Notice, Result, Temporary};

/// A draft neither prints nor starts a program. Its host does, or refuses to.
pub trait Host: Send + Sync {
    fn tell(&self, notice: Notice);

    /// The top folder of the repository around `folder`, or else `folder`.
    fn repository_around(&self, folder: PathBuf) -> PathBuf;

    /// The path of a copy of what an `https` address or a stored file's name stands for, if the text
    /// is either.
    fn locate(&self, text: &str) -> Result<Option<PathBuf>>;

    /// The commit that an address names now, and a file that holds its archive.
    fn pack(&self, address: &Address) -> Result<(Commit, Temporary<NamedTempFile>)>;
}

/// For a draft of what the coordinator has already, such as one from a web page.
pub struct NoHost;

impl Host for NoHost {
    fn tell(&self, _: Notice) {}

    fn repository_around(&self, folder: PathBuf) -> PathBuf {
        folder
    }

    fn locate(&self, _: &str) -> Result<Option<PathBuf>> {
        Err(Error::usage("no file is fetched here"))
    }

    fn pack(&self, _: &Address) -> Result<(Commit, Temporary<NamedTempFile>)> {
        Err(Error::usage("no repository is read here"))
    }
}
