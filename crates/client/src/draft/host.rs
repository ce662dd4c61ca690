//! What a draft asks of its caller.

use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::{Address, Commit};
use crate::{Notice, Result, Temporary};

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
