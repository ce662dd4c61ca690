//! Who may see the pages.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header, request::Parts};
use base64::prelude::{BASE64_STANDARD, Engine};
use rokade_client::Connection;

use crate::error_page::ErrorPage;
use crate::site::{Audience, Site};

/// A connection to the coordinator with a visitor's rights. The coordinator judges their token.
pub(crate) struct Visitor(pub Connection);

impl FromRequestParts<Arc<Site>> for Visitor {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Result<Self, ErrorPage> {
        let token = match site.audience {
            Audience::Everybody => None,
            Audience::Local if is_local(&request.headers) => None,
            _ => {
                let unknown =
                    || ErrorPage::new(StatusCode::UNAUTHORIZED, "this page needs a token");
                Some(token(&request.headers).ok_or_else(unknown)?)
            }
        };
        Ok(Self(site.guest.for_visitor(token.as_deref()).await?))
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
