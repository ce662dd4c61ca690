//! The coordinator's questions about engines, which are answered beside the jobs.

use std::sync::Arc;

use rokade_arena::EngineInfo;
use rokade_runs::Player;
use tokio::task::JoinSet;

use super::{Preparer, Report};
use crate::background::Background;
use crate::failure::JobFailure;

/// Dropping it stops their builds.
pub(crate) struct Inquiries {
    preparer: Arc<Preparer>,
    background: Background,
    open: JoinSet<(u64, Result<EngineInfo, JobFailure>)>,
}

impl Inquiries {
    pub fn new(preparer: Arc<Preparer>, background: Background) -> Self {
        Self { preparer, background, open: JoinSet::new() }
    }

    pub fn add(&mut self, id: u64, player: Result<Player, JobFailure>) {
        let (preparer, token) = (Arc::clone(&self.preparer), self.background.token());
        self.open.spawn(async move {
            let _token = token;
            (id, async { preparer.describe(&player?).await }.await)
        });
    }

    /// The next answer, or `None` if no question is open. This is safe to cancel.
    pub async fn next(&mut self) -> Option<Report> {
        let (inquiry, found) = self.open.join_next().await?.ok()?;
        Some(Report::Answer { inquiry, found })
    }
}
