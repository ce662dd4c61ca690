//! Signing in with a token, and out again.

use std::sync::Arc;

use axum::extract::{Extension, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use rokade_runs::Role;

use super::Posted;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::Page;
use crate::site::Site;

pub(crate) async fn page(Extension(frame): Extension<Frame>, query: Fields) -> Page {
    Page::new("Sign in", html! { h1 { "Sign in" } (form(&frame, query.get("next"))) })
}

/// `next` is the page to go on to.
pub(crate) fn form(frame: &Frame, next: &str) -> Markup {
    html! {
        @if frame.may_sign_in {
            form #sign-in .card.fields method="post" action=(frame.link("sign-in")) {
                input type="hidden" name="next" value=(next);
                // A password manager keeps the token under this name.
                input name="username" value="rokade" autocomplete="username" hidden;
                label.wide {
                    "Your token"
                    input type="password" name="token" autocomplete="current-password" required autofocus;
                }
                p.wide.calm { "An admin makes one with " code { "rokade token create NAME --role user" } ", or with " code { "--role viewer" } " for reading alone." }
                p.wide { button.primary { "Sign in" } }
            }
        } @else {
            p { (NO_TLS) }
        }
    }
}

const NO_TLS: &str = "Nobody can sign in here, as the token would cross the network unencrypted. \
                      Serve the pages with --tls, behind a proxy that has TLS, or with --plaintext.";

pub(crate) async fn sign_in(
    State(site): State<Arc<Site>>,
    Extension(frame): Extension<Frame>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response, ErrorPage> {
    if !frame.may_sign_in {
        return Err(ErrorPage::new(StatusCode::FORBIDDEN, NO_TLS));
    }
    let (secret, next) = (fields.get("token").trim(), fields.get("next"));
    let refused = |error: ErrorPage| error.leading_to(next);
    let server = async { site.guest.for_visitor(Some(secret)).await?.server().await };
    let token = server.await.map_err(|error| refused(error.into()))?.caller;
    let token = token.filter(|token| token.role != Role::Worker).ok_or_else(|| {
        refused(ErrorPage::new(StatusCode::UNAUTHORIZED, "a worker's token cannot read the pages"))
    })?;
    site.sessions.close(&headers);
    let key = site.sessions.open(token, secret.to_owned())?;
    let cookie = site.sessions.cookie(Some(&key), &headers, &site);
    Ok(([(header::SET_COOKIE, cookie)], frame.redirect(own_page(next))).into_response())
}

pub(crate) async fn sign_out(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    Posted(_, frame, _): Posted,
) -> impl IntoResponse {
    site.sessions.close(&headers);
    ([(header::SET_COOKIE, site.sessions.cookie(None, &headers, &site))], frame.redirect(""))
}

/// The front page, unless this can only be another of ours.
fn own_page(next: &str) -> &str {
    let (path, query) = next.split_once('?').unwrap_or((next, ""));
    let is_plain = |text: &str, more: &str| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c))
    };
    let stays_here = !path.starts_with('/') && !path.contains("..") && !path.starts_with("sign-");
    if stays_here && is_plain(path, "/.-") && is_plain(query, "=&%+-_.,*") { next } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signing_in_leads_to_no_other_site() {
        for next in ["runs/12/games/3.1", "?name=a+b&user=%C3%A9", "new"] {
            assert_eq!(own_page(next), next);
        }
        for next in
            ["/evil.example", "//evil.example", r"\evil", "https://a", "../x", "%2e%2e/x", "a\r\nb"]
        {
            assert_eq!(own_page(next), "", "{next}");
        }
    }
}
