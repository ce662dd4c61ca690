//! The diff of a run. It is made from the archives that workers build, and not taken from the
//! client, since a diff that its author wrote could hide anything from whoever approves the run.

mod compare;

use std::io;

use parking_lot::Mutex;
use rokade_arena::Digest;
use rokade_runs::Diff;

use crate::error::{Error, Result};
use crate::store::{self, Db};
use crate::turns::Turns;

/// Past this many, the diff that was made longest ago is dropped.
const MAX_DIFFS: usize = 32;

pub(crate) struct Diffs {
    /// By dev's archive and base's.
    kept: Mutex<Vec<([Digest; 2], Result<Diff>)>>,
    /// Making one takes a turn.
    pub turns: Turns,
}

impl Default for Diffs {
    fn default() -> Self {
        Self { kept: Mutex::default(), turns: Turns::new(1) }
    }
}

impl Diffs {
    pub fn known(&self, archives: [Digest; 2]) -> Option<Result<Diff>> {
        self.kept.lock().iter().find(|(key, _)| *key == archives).map(|(_, diff)| diff.clone())
    }

    pub fn make(&self, db: &Db, archives @ [dev, base]: [Digest; 2]) -> Result<Diff> {
        if let Some(diff) = self.known(archives) {
            return diff;
        }
        let packed = [store::blobs::read(db, base)?, store::blobs::read(db, dev)?];
        let unpack = |side: usize| zstd::Decoder::new(io::Cursor::new(&packed[side]));
        let diff = compare::compare(unpack)
            .map_err(|error| Error::conflict(format!("its sources cannot be compared: {error}")));
        let mut kept = self.kept.lock();
        if kept.len() >= MAX_DIFFS {
            kept.drain(..1);
        }
        kept.push((archives, diff.clone()));
        diff
    }
}
