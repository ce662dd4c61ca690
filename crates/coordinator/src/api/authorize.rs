//! Finds a call's token, and holds it against what the call needs.

use std::sync::Arc;

use tonic::{Request, Status};

use crate::auth::{Caller, Right, ValidTokens};

/// Runs before a request's body is read, so that a stranger costs next to nothing.
pub(super) fn authenticate(
    tokens: &ValidTokens,
    mut request: Request<()>,
) -> Result<Request<()>, Status> {
    let caller = tokens.authenticate(bearer(&request))?;
    request.extensions_mut().insert(caller);
    Ok(request)
}

/// The secret that a request came with.
pub(super) fn bearer<T>(request: &Request<T>) -> Option<&str> {
    let (scheme, secret) =
        request.metadata().get("authorization")?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

/// The caller of an authenticated request, if they have the right, and its message.
pub(super) fn authorize<T>(request: Request<T>, right: Right) -> Result<(Arc<Caller>, T), Status> {
    let caller = request.extensions().get::<Arc<Caller>>().cloned();
    let caller = caller.ok_or_else(|| Status::unauthenticated("this call needs a token"))?;
    caller.require(right)?;
    Ok((caller, request.into_inner()))
}
