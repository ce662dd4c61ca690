//! The only part of the client that starts programs: the user's `git`, and engines to try out.

mod git;
mod trial;

use std::path::PathBuf;

use tempfile::NamedTempFile;
use tokio::runtime::Handle;
use tokio::task::block_in_place;

pub use self::git::Checkout;
pub use self::trial::{probe, try_players};
use crate::draft::{Address, Commit, Host};
use crate::{Downloads, Listener, Notice, Result, Temporary};

/// The host of a draft that a command makes: it runs `git` on this machine, and fetches files to it.
pub struct ThisMachine {
    pub tell: Listener,
    /// Without these, a file is only ever a path.
    pub downloads: Option<Downloads>,
}

impl Host for ThisMachine {
    fn tell(&self, notice: Notice) {
        (self.tell)(notice);
    }

    fn repository_around(&self, folder: PathBuf) -> PathBuf {
        git::top(folder)
    }

    fn locate(&self, text: &str) -> Result<Option<PathBuf>> {
        let Some(downloads) = &self.downloads else { return Ok(None) };
        block_in_place(|| Handle::current().block_on(downloads.locate(text)))
    }

    fn pack(&self, address: &Address) -> Result<(Commit, Temporary<NamedTempFile>)> {
        git::pack(address, self.tell)
    }
}
