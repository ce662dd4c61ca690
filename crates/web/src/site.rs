//! What every request has at hand.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use axum::http::{HeaderMap, Uri};
use rokade_client::Connection;
use rokade_proto::Target;
use tokio::sync::Semaphore;

use crate::auth::{Sessions, is_local};

/// Each takes a core while it writes games, and holds their book in memory.
pub(crate) const DOWNLOADS: usize = 4;

/// Who sees the pages without a token.
#[derive(Clone, Copy)]
pub enum Audience {
    Nobody,
    /// Those who ask for them under a name of this machine.
    Local,
    Everybody,
}

/// Where people find the pages, which may be under a proxy's path.
#[derive(Clone)]
pub struct PublicUrl {
    origin: Target,
    authority: String,
    /// Empty, or with a slash at its start and none at its end.
    path: String,
}

pub(crate) struct Site {
    /// A viewer's connection, for those who need no token.
    pub guest: Connection,
    pub audience: Audience,
    pub url: Option<PublicUrl>,
    pub has_tls: bool,
    /// It listens on loopback, or its operator has chosen to do without TLS.
    pub needs_no_tls: bool,
    pub sessions: Sessions,
    pub downloads: Arc<Semaphore>,
}

impl Site {
    /// The path under which the pages are, if it was given one.
    pub(crate) fn prefix(&self) -> Option<&str> {
        self.url.as_ref().map(|url| &*url.path).filter(|path| !path.is_empty())
    }

    /// Whether the browser speaks TLS, to us or to a proxy.
    pub(crate) fn is_under_tls(&self, headers: &HeaderMap) -> bool {
        let says = |name: &str, words: &str| {
            headers
                .get(name)
                .and_then(|it| it.to_str().ok())
                .is_some_and(|it| it.to_ascii_lowercase().contains(words))
        };
        let by_url = self.url.as_ref().is_some_and(|url| url.origin.is_tls()) && !is_local(headers);
        self.has_tls
            || by_url
            || says("x-forwarded-proto", "https")
            || says("forwarded", "proto=https")
    }

    pub(crate) fn may_sign_in(&self, headers: &HeaderMap) -> bool {
        self.needs_no_tls || self.is_under_tls(headers) || is_local(headers)
    }
}

impl PublicUrl {
    pub(crate) fn authority(&self) -> &str {
        &self.authority
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let uri: Uri = text.trim().parse().ok()?;
            let (authority, path) =
                (uri.authority()?.to_string(), uri.path().trim_end_matches('/'));
            let origin = format!("{}://{authority}", uri.scheme()?).parse().ok()?;
            let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%".contains(c));
            (is_plain && !path.contains("//")).then(|| Self {
                origin,
                authority,
                path: path.to_owned(),
            })
        };
        parse().ok_or("expected http://HOST:PORT or https://HOST:PORT, and then any path")
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}
