//! The tokens that are valid just now.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::RwLock;
use rokade_arena::Digest;
use rokade_runs::{Role, Token};
use tokio_util::sync::CancellationToken;

use super::{Caller, random};
use crate::error::{Error, Result};

/// They are found by the SHA-256 of their secrets. Secrets are 256 random bits, so a fast hash is
/// enough.
pub(crate) struct ValidTokens {
    callers: RwLock<HashMap<Digest, Arc<Caller>>>,
    shutdown: CancellationToken,
}

impl ValidTokens {
    pub fn new(shutdown: CancellationToken) -> Self {
        Self { callers: RwLock::default(), shutdown }
    }

    pub fn admit(&self, hash: Digest, token: Token) {
        let caller = Caller::new(token, self.shutdown.child_token());
        self.callers.write().insert(hash, Arc::new(caller));
    }

    /// Admits a viewer that the store does not know, and gives its secret.
    pub fn admit_guest(&self) -> String {
        let (secret, name) = (hex::encode(random::<32>()), "(guest)".to_owned());
        let token = Token {
            user: name.clone(),
            name,
            role: Role::Viewer,
            is_approver: false,
            created_at: 0,
            revoked_at: None,
        };
        self.admit(Digest::of(secret.as_bytes()), token);
        secret
    }

    pub fn knows(&self, secret: &str) -> bool {
        self.callers.read().contains_key(&Digest::of(secret.as_bytes()))
    }

    pub fn revoke(&self, hash: Digest) {
        if let Some(caller) = self.callers.write().remove(&hash) {
            caller.dismissed.cancel();
        }
    }

    /// The caller of a call that came with this secret. The call counts against their rate.
    pub fn authenticate(&self, secret: Option<&str>) -> Result<Arc<Caller>> {
        if self.shutdown.is_cancelled() {
            return Err(self.dismissal());
        }
        let secret = secret.ok_or(Error::Unauthenticated("this call needs a token"))?;
        let caller = self.callers.read().get(&Digest::of(secret.as_bytes())).cloned();
        let caller = caller.ok_or(Error::Unauthenticated("the token is unknown or revoked"))?;
        caller.count_call().map(|()| caller)
    }

    /// What to tell a caller who was dismissed.
    pub fn dismissal(&self) -> Error {
        if self.shutdown.is_cancelled() {
            Error::unavailable("the coordinator is shutting down")
        } else {
            Error::Unauthenticated("the token was revoked")
        }
    }
}
