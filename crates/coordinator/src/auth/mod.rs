//! Who is calling, what they may do, and how often.

pub(crate) mod ticket;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::RwLock;
use rokade_arena::Digest;
use rokade_proto::v1::{self, Role};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Status};

/// Calls a second for one token. A whole fleet may share a worker's token.
const CALLS: NonZeroU32 = NonZeroU32::new(500).unwrap();
const WORKER_CALLS: NonZeroU32 = NonZeroU32::new(2000).unwrap();

/// The holder of a valid token.
pub(crate) struct Caller {
    pub token: v1::Token,
    /// Fires when the token is revoked, or the coordinator shuts down.
    pub dismissed: CancellationToken,
    limiter: DefaultDirectRateLimiter,
}

/// What a call needs.
#[derive(Clone, Copy)]
pub(crate) enum Right {
    /// Any valid token.
    Enter,
    Read,
    Submit,
    Work,
    Administer,
}

impl Caller {
    pub fn user(&self) -> &str {
        &self.token.user
    }

    pub fn has(&self, right: Right) -> bool {
        matches!(
            (self.token.role(), right),
            (Role::Admin, _)
                | (_, Right::Enter)
                | (Role::User, Right::Read | Right::Submit)
                | (Role::Viewer, Right::Read)
                | (Role::Worker, Right::Work)
        )
    }

    pub fn require(&self, right: Right) -> Result<(), Status> {
        let needed = match right {
            _ if self.has(right) => return Ok(()),
            Right::Enter | Right::Read => "a viewer's or a user's",
            Right::Submit => "a user's",
            Right::Work => "a worker's",
            Right::Administer => "an admin's",
        };
        Err(Status::permission_denied(format!("that needs {needed} token")))
    }

    /// Lets the owner of a thing through, and admins.
    pub fn require_owner(&self, owner: &str, thing: &str) -> Result<(), Status> {
        self.require(Right::Submit)?;
        if owner == self.user() || self.has(Right::Administer) {
            return Ok(());
        }
        Err(Status::permission_denied(format!("{thing} belongs to {owner}")))
    }
}

/// The valid tokens, by the SHA-256 of their secrets. Secrets are 256 random bits, so a fast hash
/// is enough.
pub(crate) struct ValidTokens {
    callers: RwLock<HashMap<Digest, Arc<Caller>>>,
    shutdown: CancellationToken,
}

impl ValidTokens {
    pub fn new(shutdown: CancellationToken) -> Self {
        Self { callers: RwLock::default(), shutdown }
    }

    pub fn admit(&self, hash: Digest, token: v1::Token) {
        let rate = if token.role() == Role::Worker { WORKER_CALLS } else { CALLS };
        let limiter = RateLimiter::direct(Quota::per_second(rate));
        let caller = Caller { token, dismissed: self.shutdown.child_token(), limiter };
        self.callers.write().insert(hash, Arc::new(caller));
    }

    /// Admits a viewer that the store does not know, and gives its secret.
    pub fn admit_guest(&self) -> String {
        let (secret, name) = (hex::encode(random::<32>()), "(guest)".to_owned());
        let role = Role::Viewer.into();
        let token = v1::Token { user: name.clone(), name, role, ..v1::Token::default() };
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

    /// Runs before a request's body is read, so that a stranger costs next to nothing.
    pub fn authenticate(&self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if self.shutdown.is_cancelled() {
            return Err(self.dismissal());
        }
        let header = request.metadata().get("authorization").and_then(|value| value.to_str().ok());
        let secret = header
            .and_then(|header| header.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| Status::unauthenticated("this call needs a token"))?
            .1;
        let caller = self.callers.read().get(&Digest::of(secret.trim().as_bytes())).cloned();
        let caller =
            caller.ok_or_else(|| Status::unauthenticated("the token is unknown or revoked"))?;
        if caller.limiter.check().is_err() {
            return Err(Status::resource_exhausted("too many calls a second with this token"));
        }
        request.extensions_mut().insert(caller);
        Ok(request)
    }

    /// What to tell a caller who was dismissed.
    pub fn dismissal(&self) -> Status {
        if self.shutdown.is_cancelled() {
            Status::unavailable("the coordinator is shutting down")
        } else {
            Status::unauthenticated("the token was revoked")
        }
    }
}

/// The caller of an authenticated request, if they have the right, and its message.
pub(crate) fn authorize<T>(request: Request<T>, right: Right) -> Result<(Arc<Caller>, T), Status> {
    let caller = request.extensions().get::<Arc<Caller>>().cloned();
    let caller = caller.ok_or_else(|| Status::unauthenticated("this call needs a token"))?;
    caller.require(right)?;
    Ok((caller, request.into_inner()))
}

/// Bytes from the operating system's generator.
pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}
