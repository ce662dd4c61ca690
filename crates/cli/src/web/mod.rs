//! The read-only web pages and the metrics. They are a client of the coordinator like any other,
//! with the visitor's token, so they can show nothing that the token could not read.

mod door;
mod download;
mod layout;
mod listener;
mod metrics;
mod pages;
mod refusal;
mod svg;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use rokade_coordinator::{Certificate, Coordinator};
use rokade_proto::Client;
use tokio::sync::Semaphore;

use self::listener::Listener;
use self::refusal::Refusal;
use crate::failure::{Failure, Result};
use crate::link::client_of;

/// Each holds its run's book in memory.
const DOWNLOADS: usize = 4;
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
                      img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Who sees the pages without a token.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    Nobody,
    /// Those who ask for them under a name of this machine.
    Local,
    Everybody,
}

struct Site {
    /// A viewer's connection, for those who need no token.
    guest: Client,
    audience: Audience,
    downloads: Arc<Semaphore>,
}

/// An address that is taken, and not yet served.
pub(crate) struct Pages {
    listener: Listener,
    audience: Audience,
}

impl Pages {
    pub async fn bind(
        address: SocketAddr,
        certificate: Option<Certificate>,
        audience: Audience,
    ) -> Result<Self> {
        Ok(Self { listener: Listener::bind(address, certificate).await?, audience })
    }

    /// Where a browser finds them, if this machine is known as `host`.
    pub fn url(&self, host: &str) -> String {
        self.listener.url(host)
    }

    /// Serves them for as long as the runtime lives.
    pub fn serve(self, coordinator: &Coordinator) -> Result {
        let guest =
            client_of(coordinator.endpoint(), &coordinator.guest_token()).map_err(Failure::new)?;
        let downloads = Arc::new(Semaphore::new(DOWNLOADS));
        tokio::spawn(self.listener.serve(routes(Site {
            guest,
            audience: self.audience,
            downloads,
        })));
        Ok(())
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
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("style.css")))
        .route("/live.js", asset("text/javascript; charset=utf-8", include_str!("live.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("icon.svg")))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such page"))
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
