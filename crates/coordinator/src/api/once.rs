//! Gives a call its effect once, however often it is sent. Its answer is stored in the transaction
//! that has the effect, so this holds across a restart too.

use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use prost::Message;
use rokade_arena::Digest;
use rokade_proto::IDEMPOTENCY_KEY;
use sha2::Sha256;
use tonic::{Request, Status};

use super::Services;
use super::authorize::{authorize, bearer};
use crate::auth::{self, Caller, Right};
use crate::error::Result;
use crate::hub::HubState;
use crate::store;

/// One call, with all its repetitions.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub digest: Digest,
    /// It follows from the caller's secret and the call's key, neither of which is stored.
    private: [u8; 32],
}

/// [`authorize`] for a call that changes something. A call with no key is like no other.
pub(super) fn authorize_change<M: Message>(
    request: Request<M>,
    right: Right,
) -> Result<(Arc<Caller>, Call, M), Status> {
    let key = request.metadata().get(IDEMPOTENCY_KEY).map(|key| key.as_bytes().to_vec());
    let key = key.filter(|key| !key.is_empty()).unwrap_or_else(|| auth::random::<16>().to_vec());
    let private = hmac(bearer(&request).unwrap_or_default().as_bytes(), &key);
    let (caller, message) = authorize(request, right)?;
    // By the token's name, as a command that revokes its folder's token goes on with the next.
    let (token, kind) = (&caller.token, std::any::type_name::<M>());
    let parts = [
        token.name.as_bytes(),
        token.user.as_bytes(),
        kind.as_bytes(),
        &key,
        &message.encode_to_vec(),
    ];
    let digest = Digest::of(parts.map(|part| <[u8; 32]>::from(Digest::of(part))).as_flattened());
    Ok((caller, Call { digest, private }, message))
}

impl Call {
    /// Does `change`, unless it was done for this call before. A refusal is not remembered.
    pub fn once<A: Message + Default>(
        self,
        hub: &mut HubState,
        change: impl FnOnce(&mut HubState) -> Result<A>,
    ) -> Result<A> {
        if let Some(answer) = store::calls::answer(&hub.db, self.digest)? {
            return Ok(answer);
        }
        let answer = change(hub)?;
        store::calls::record(&hub.db, self.digest, &answer).map(|()| answer)
    }

    /// A secret that each repetition of the call can work out from a stored `salt`, and that
    /// nobody can from the database alone.
    pub fn secret(self, salt: &[u8]) -> [u8; 32] {
        hmac(&self.private, salt)
    }
}

impl Services {
    /// Makes a call's change on the hub.
    pub(super) async fn once<A: Message + Default + 'static>(
        &self,
        call: Call,
        change: impl FnOnce(&mut HubState) -> Result<A> + Send + 'static,
    ) -> Result<A> {
        self.hub.call(move |hub| call.once(hub, change)).await
    }
}

fn hmac(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}
