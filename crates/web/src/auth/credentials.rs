//! What a request's headers say of who sent it.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use base64::prelude::{BASE64_STANDARD, Engine};

/// Any site can point a name of its own at loopback, and a proxy brings others there too.
pub(crate) fn is_local(headers: &HeaderMap) -> bool {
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
pub(super) fn token(headers: &HeaderMap) -> Option<String> {
    let (scheme, value) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("basic") {
        return scheme.eq_ignore_ascii_case("bearer").then(|| value.to_owned());
    }
    let both = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
    let (user, password) = both.split_once(':')?;
    Some(if password.is_empty() { user } else { password }.to_owned())
}
