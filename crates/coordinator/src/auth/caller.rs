//! The holder of a valid token: what they may do, and how often.

use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use rokade_runs::{Role, Token};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

/// Calls a second for one token. A whole fleet may share a worker's token.
const CALLS: NonZeroU32 = NonZeroU32::new(500).unwrap();
const WORKER_CALLS: NonZeroU32 = NonZeroU32::new(2000).unwrap();

pub(crate) struct Caller {
    pub token: Token,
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
    pub(super) fn new(token: Token, dismissed: CancellationToken) -> Self {
        let rate = if token.role == Role::Worker { WORKER_CALLS } else { CALLS };
        Self { token, dismissed, limiter: RateLimiter::direct(Quota::per_second(rate)) }
    }

    pub(super) fn count_call(&self) -> Result<()> {
        self.limiter.check().map_err(|_| Error::TooManyCalls)
    }

    pub fn user(&self) -> &str {
        &self.token.user
    }

    pub fn has(&self, right: Right) -> bool {
        matches!(
            (self.token.role, right),
            (Role::Admin, _)
                | (_, Right::Enter)
                | (Role::User, Right::Read | Right::Submit)
                | (Role::Viewer, Right::Read)
                | (Role::Worker, Right::Work)
        )
    }

    pub fn require(&self, right: Right) -> Result<()> {
        let needed = match right {
            _ if self.has(right) => return Ok(()),
            Right::Enter | Right::Read => "a viewer's or a user's",
            Right::Submit => "a user's",
            Right::Work => "a worker's",
            Right::Administer => "an admin's",
        };
        Err(Error::Forbidden(format!("that needs {needed} token")))
    }

    /// Lets the owner of a thing through, and admins.
    pub fn require_owner(&self, owner: &str, thing: &str) -> Result<()> {
        self.require(Right::Submit)?;
        if self.token.may_change(owner) {
            return Ok(());
        }
        Err(Error::Forbidden(format!("{thing} belongs to {owner}")))
    }
}
