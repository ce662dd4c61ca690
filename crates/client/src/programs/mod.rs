//! The only part of the client that starts programs: the user's `git`, and engines to try out.

mod git;
mod trial;

use std::path::PathBuf;

use tempfile::NamedTempFile;

pub use self::trial::{LocalCopy, probe, try_players};
use crate::draft::{Address, Commit, Host};
use crate::{Listener, Notice, Result, Temporary};

/// The host of a draft that a command makes: it runs `git` on this machine.
pub struct ThisMachine(pub Listener);

impl Host for ThisMachine {
    fn tell(&self, notice: Notice) {
        self.0(notice);
    }

    fn repository_around(&self, folder: PathBuf) -> PathBuf {
        git::top(folder)
    }

    fn pack(&self, address: &Address) -> Result<(Commit, Temporary<NamedTempFile>)> {
        git::pack(address, self.0)
    }
}
