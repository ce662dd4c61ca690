//! Asks a worker which options an engine has, since the coordinator runs no user's program.

use std::collections::HashMap;

use rokade_arena::EngineInfo;
use rokade_runs::{Player, SetupFailure};
use rokade_scheduler::SessionId;
use tokio::sync::oneshot;

use super::{HubState, Outbound};
use crate::error::{Error, Result};
use crate::{auth, store, submit};

const MOST_AT_ONCE: usize = 64;

pub(crate) type Finding = Result<EngineInfo, SetupFailure>;

#[derive(Default)]
pub(super) struct Inquiries(HashMap<u64, (SessionId, oneshot::Sender<Finding>)>);

impl Inquiries {
    /// Their callers then learn that they should ask again.
    pub fn drop_those_of(&mut self, session: SessionId) {
        self.0.retain(|_, (asked, _)| *asked != session);
    }
}

impl HubState {
    pub fn inquire(&mut self, player: Player) -> Result<oneshot::Receiver<Finding>> {
        if self.shared.options.require_approval {
            return Err(Error::conflict("workers build only the engines of approved runs"));
        }
        submit::check_uploads(&self.db, &[player.to_requested()])?;
        if self.inquiries.0.len() >= MOST_AT_ONCE {
            return Err(Error::TooManyCalls);
        }
        let id = u64::from_le_bytes(auth::random());
        // By lot, so that a second try may avoid a worker that lacks a compiler.
        let able = self.sessions.iter().filter(|(_, worker)| worker.describes_engines);
        let session = able.map(|(&session, _)| session).max_by_key(|session| session.nonce ^ id);
        let session = session
            .ok_or_else(|| Error::conflict("no worker with --allow-external is connected"))?;
        let (sender, receiver) = oneshot::channel();
        self.inquiries.0.insert(id, (session, sender));
        self.send(session, Outbound::Inquiry(id, Box::new(player)));
        Ok(receiver)
    }

    /// The error is a line and a log.
    pub fn answer_inquiry(
        &mut self,
        session: SessionId,
        id: u64,
        found: Result<EngineInfo, [String; 2]>,
    ) -> Result<()> {
        let worker = store::workers::name(&self.db, session.worker)?;
        let finding = found.map_err(|[error, log]| SetupFailure { worker, error, log });
        let is_it = |key: &u64, (asked, _): &mut (SessionId, _)| (*key, *asked) == (id, session);
        if let Some((_, (_, caller))) = self.inquiries.0.extract_if(is_it).next() {
            let _ = caller.send(finding);
        }
        Ok(())
    }
}
