//! Which page answers at which path.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_request_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use rokade_client::{Connection, Result};
use rokade_coordinator::{Certificate, Coordinator};
use tokio::sync::Semaphore;

use crate::auth::{Sessions, sign_in};
use crate::error_page::ErrorPage;
use crate::fields::MAX_FORM_BYTES;
use crate::forms::{edit, new_test, rerun, steer};
use crate::listener::Listener;
use crate::site::{Audience, DOWNLOADS, PublicUrl, Site};
use crate::{download, frame, metrics, pages};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
                      img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// An address that is taken, and not yet served.
pub struct Pages {
    listener: Listener,
    audience: Audience,
}

impl Pages {
    pub fn bind(
        address: SocketAddr,
        certificate: Option<Certificate>,
        audience: Audience,
    ) -> Result<Self> {
        Ok(Self { listener: Listener::bind(address, certificate)?, audience })
    }

    /// Where a browser finds them, if this machine is known as `host`.
    pub fn url(&self, host: &str) -> String {
        self.listener.url(host)
    }

    /// Serves them for as long as the runtime lives. With `plaintext`, people may sign in without TLS.
    pub fn serve(
        self,
        coordinator: &Coordinator,
        url: Option<PublicUrl>,
        plaintext: bool,
    ) -> Result {
        let Self { listener, audience } = self;
        let site = Site {
            guest: Connection::as_guest(coordinator)?,
            audience,
            url,
            has_tls: listener.tls.is_some(),
            needs_no_tls: plaintext || listener.address.ip().is_loopback(),
            sessions: Sessions::new(listener.address.port()),
            downloads: Arc::new(Semaphore::new(DOWNLOADS)),
        };
        listener.open(routes(Arc::new(site)))
    }
}

fn routes(site: Arc<Site>) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(async move || {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=300")], text)
        })
    };
    let (css, js) = ("text/css; charset=utf-8", "text/javascript; charset=utf-8");
    let missing = async || ErrorPage::new(StatusCode::NOT_FOUND, "there is no such page");
    let all = Router::new()
        .route("/", get(pages::runs))
        .route("/runs/{run}", get(pages::run))
        .route("/runs/{run}/games.pgn", get(download::games))
        .route("/runs/{run}/diff", get(pages::diff))
        .route("/runs/{run}/games", get(pages::games))
        .route("/runs/{run}/games/{game}", get(pages::game))
        .route("/runs/{run}/edit", get(edit::get).post(edit::post))
        .route("/runs/{run}/rerun", get(rerun::get).post(rerun::post))
        .route("/runs/{run}/{action}", post(steer::post).fallback(missing))
        .route("/new", get(new_test::get).post(new_test::post))
        .route("/workers", get(pages::workers))
        .route("/baseline", get(pages::baseline))
        .route("/metrics", get(metrics::page))
        .route("/sign-in", get(sign_in::page).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .fallback(missing)
        .layer(from_fn_with_state(Arc::clone(&site), frame::surround))
        .route("/style.css", asset(css, include_str!("assets/style.css")))
        .route("/live.js", asset(js, include_str!("assets/live.js")))
        .route("/game.js", asset(js, include_str!("assets/game.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .with_state(Arc::clone(&site));
    // A layer of `all` would come after its choice of route.
    Router::new()
        .fallback_service(all)
        .layer(map_request_with_state(site, frame::strip_prefix))
        .layer(map_response(guard))
}

/// Were some text to slip through as markup, a browser would still run and load nothing of it.
async fn guard(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // With `no-referrer`, our own forms would come with the origin `null`.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
