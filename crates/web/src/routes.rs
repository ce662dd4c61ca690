//! Which page answers at which path.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use rokade_client::{Connection, Result};
use rokade_coordinator::{Certificate, Coordinator};
use tokio::sync::Semaphore;

use crate::error_page::ErrorPage;
use crate::listener::Listener;
use crate::site::{Audience, DOWNLOADS, Site};
use crate::{download, metrics, pages};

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

    /// Serves them for as long as the runtime lives.
    pub fn serve(self, coordinator: &Coordinator) -> Result {
        let guest = Connection::as_guest(coordinator)?;
        let downloads = Arc::new(Semaphore::new(DOWNLOADS));
        self.listener.open(routes(Site { guest, audience: self.audience, downloads }))
    }
}

fn routes(site: Site) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(async move || {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=300")], text)
        })
    };
    Router::new()
        .route("/", get(pages::runs))
        .route("/runs/{run}", get(pages::run))
        .route("/runs/{run}/games.pgn", get(download::games))
        .route("/workers", get(pages::workers))
        .route("/baseline", get(pages::baseline))
        .route("/metrics", get(metrics::page))
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("assets/style.css")))
        .route("/live.js", asset("text/javascript; charset=utf-8", include_str!("assets/live.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .fallback(async || ErrorPage::new(StatusCode::NOT_FOUND, "there is no such page"))
        .layer(map_response(guard))
        .with_state(Arc::new(site))
}

/// Were some text to slip through as markup, a browser would still run and load nothing of it.
async fn guard(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
