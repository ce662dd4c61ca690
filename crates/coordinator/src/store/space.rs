//! The room that the database takes on its disk.

use std::time::Duration;

use super::Db;
use crate::error::Result;

/// How long the hub waits for readers to leave the log. A backup may stay for minutes.
const READER_PATIENCE: Duration = Duration::from_millis(200);
/// That of a new connection.
const USUAL_PATIENCE: Duration = Duration::from_secs(5);

impl Db {
    /// The size that its file has once the log is folded into it.
    pub fn bytes(&self) -> Result<u64> {
        Ok(self.pragma("PRAGMA page_count")? * self.pragma("PRAGMA page_size")?)
    }

    /// Takes so many `pages` of deleted rows out of the database, and says whether it has more.
    pub fn release_space(&self, pages: u64) -> Result<bool> {
        let before = self.pragma("PRAGMA freelist_count")?;
        // The pragma frees one page for each step.
        let mut statement = self.sql.prepare(&format!("PRAGMA incremental_vacuum({pages})"))?;
        let mut steps = statement.query([])?;
        while steps.next()?.is_some() {}
        Ok((1..before).contains(&self.pragma("PRAGMA freelist_count")?))
    }

    /// Folds the log into the database and empties it, as far as readers allow. Only then do the
    /// files shrink.
    pub fn fold_log(&self) -> Result<()> {
        self.sql.busy_timeout(READER_PATIENCE)?;
        let folded = self.pragma("PRAGMA wal_checkpoint(TRUNCATE)");
        self.sql.busy_timeout(USUAL_PATIENCE)?;
        folded.map(drop)
    }

    fn pragma(&self, sql: &str) -> Result<u64> {
        Ok(self.sql.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
    }
}
