//! Proof that a worker was given some pairs.
//!
//! A ticket is signed with a key that the database keeps. So leases need not be stored, and a worker
//! can still hand in after a restart what it played during the outage.

use hmac::{Hmac, KeyInit, Mac};
use prost::Message;
use rokade_arena::Digest;
use rokade_runs::{RunId, WorkerId};
use sha2::Sha256;

const TAG_BYTES: usize = 16;

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Ticket {
    #[prost(fixed64, tag = "1")]
    pub job: u64,
    #[prost(uint64, tag = "2")]
    pub run: u64,
    #[prost(uint64, repeated, tag = "3")]
    pub pairs: Vec<u64>,
    #[prost(uint32, tag = "4")]
    pub time_scale_permille: u32,
}

pub(crate) struct TicketSigner(Hmac<Sha256>);

impl TicketSigner {
    pub fn new(key: &[u8]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    /// `identity` is that of the ticket's run.
    pub fn sign(&self, ticket: &Ticket, worker: WorkerId, identity: Digest) -> Vec<u8> {
        let mut bytes = ticket.encode_to_vec();
        let tag = self.mac(&bytes, worker, identity).finalize().into_bytes();
        bytes.extend(&tag[..TAG_BYTES]);
        bytes
    }

    /// The ticket and its run, if it was signed for this worker. `find` gives an active run with
    /// its identity.
    pub fn verify<R>(
        &self,
        bytes: &[u8],
        worker: WorkerId,
        find: impl FnOnce(RunId) -> Option<(Digest, R)>,
    ) -> Option<(Ticket, R)> {
        let (body, tag) = bytes.split_at(bytes.len().checked_sub(TAG_BYTES)?);
        let ticket = Ticket::decode(body).ok()?;
        let (identity, run) = find(RunId(ticket.run))?;
        self.mac(body, worker, identity).verify_truncated_left(tag).ok()?;
        Some((ticket, run))
    }

    /// Covers what the run plays too, as a restored backup may give its id to another run.
    fn mac(&self, body: &[u8], worker: WorkerId, identity: Digest) -> Hmac<Sha256> {
        let mac = self.0.clone().chain_update(identity.as_bytes());
        mac.chain_update(worker.0.to_le_bytes()).chain_update(body)
    }
}
