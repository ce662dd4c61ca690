//! Stands in for the prober on machines for which it does not compile.

use std::path::PathBuf;

use rokade_chess::{GameResult, Position};

pub(super) enum Prober {}

impl Prober {
    pub fn open(_: &[PathBuf]) -> Result<Self, String> {
        Err("Syzygy tables work only on x86-64 and Apple silicon; leave out --syzygy".to_owned())
    }

    pub fn result(&self, _: &Position) -> Option<GameResult> {
        match *self {}
    }
}
