//! Who may see the pages.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header, request::Parts};
use base64::prelude::{BASE64_STANDARD, Engine};
use rokade_proto::Client;

use super::{Audience, Refusal, Site};

/// A connection to the coordinator with a visitor's rights. The coordinator judges their token.
pub(super) struct Visitor(pub Client);

impl FromRequestParts<Arc<Site>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Result<Self, Refusal> {
        let client = match site.audience {
            Audience::Everybody => Some(site.guest.clone()),
            Audience::Local if is_local(&request.headers) => Some(site.guest.clone()),
            _ => token(&request.headers).and_then(|token| site.guest.with_token(&token).ok()),
        };
        let unknown = || Refusal::new(StatusCode::UNAUTHORIZED, "this page needs a token");
        client.map(Self).ok_or_else(unknown)
    }
}

/// Any site can point a name of its own at loopback, and a proxy brings others there too.
fn is_local(headers: &HeaderMap) -> bool {
    let forwarded = ["forwarded", "x-forwarded-for", "x-real-ip", "via"];
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.map(|host| host.host().trim_matches(['[', ']']).to_ascii_lowercase());
    let is_loopback = |host: String| {
        host.rsplit('.').next() == Some("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    host.is_some_and(is_loopback) && !forwarded.iter().any(|&name| headers.contains_key(name))
}

/// A bearer token, or the password that a browser asked for.
fn token(headers: &HeaderMap) -> Option<String> {
    let (scheme, value) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("basic") {
        return scheme.eq_ignore_ascii_case("bearer").then(|| value.to_owned());
    }
    let both = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
    let (user, password) = both.split_once(':')?;
    Some(if password.is_empty() { user } else { password }.to_owned())
}
