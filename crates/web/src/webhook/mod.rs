//! Tells the operator's webhook of each run that ends: in order, and at least once.

mod message;

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use rokade_coordinator::Outbox;
use rokade_runs::{Run, RunDetail, TuneReport};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use ureq::Agent;
use ureq::http::Uri;

pub use self::message::Format;

const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_secs(1))
    .with_max_delay(LONGEST_PAUSE)
    .without_max_times();
/// News of a run that ended this many seconds ago is dropped at its next failure.
const STALE_SECONDS: i64 = 24 * 3600;

/// A webhook's address. It holds a secret, so only its host is ever shown.
#[derive(Clone)]
pub struct Address(Uri);

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_web = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.host().is_some_and(|host| !host.is_empty())
        };
        text.trim()
            .parse()
            .ok()
            .filter(is_web)
            .map(Self)
            .ok_or("expected an http:// or https:// address")
    }
}

pub struct Webhook {
    address: Uri,
    format: Format,
    /// Where the pages are, if anywhere.
    pages: Option<String>,
    agent: Agent,
}

/// Why a message was not taken.
struct Miss {
    cause: String,
    /// The receiver asked for this pause.
    retry_after: Option<Duration>,
    /// Sending it again would get the same answer, and would hold up the messages after it.
    hopeless: bool,
}

impl Webhook {
    pub fn new(Address(address): Address, format: Option<Format>, pages: Option<String>) -> Self {
        let config = rokade_client::web_agent()
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false)
            .max_redirects(0);
        let format = format.unwrap_or_else(|| Format::of_host(address.host().unwrap_or_default()));
        Self { address, format, pages, agent: config.build().into() }
    }

    /// Empties the outbox for as long as it is polled.
    pub async fn serve(self, outbox: Outbox) {
        let webhook = Arc::new(self);
        loop {
            let round = async {
                let (entry, ended) = outbox.oldest().await?;
                match RunDetail::try_from(ended) {
                    Ok(ended) => webhook.deliver(entry, &ended.run, ended.tune.as_ref()).await,
                    Err(error) => tracing::error!("the webhook is not told of a run: {error}"),
                }
                outbox.remove(entry).await
            };
            if round.await.is_err() {
                sleep(Duration::from_secs(30)).await;
            }
        }
    }

    async fn deliver(self: &Arc<Self>, entry: u64, run: &Run, tune: Option<&TuneReport>) {
        let link = self.pages.as_ref().map(|pages| format!("{pages}/runs/{}", run.id));
        let body = self.format.message(entry, run, tune, link.as_deref()).to_string();
        let (host, id) = (self.address.host().unwrap_or_default(), run.id.0);
        let post = || {
            let (webhook, body) = (Arc::clone(self), body.clone());
            async move { spawn_blocking(move || webhook.post(&body)).await.unwrap_or(Ok(())) }
        };
        let age = || jiff::Timestamp::now().as_second() - run.ended_at.unwrap_or(run.created_at);
        let posted = post
            .retry(RETRIES)
            .when(|miss| !miss.hopeless && age() <= STALE_SECONDS)
            .adjust(|miss, pause| Some(miss.retry_after.max(pause)?.min(LONGEST_PAUSE)))
            .notify(|Miss { cause, .. }, wait| {
                tracing::warn!(run = id, "the webhook at {host} {cause}; trying again in {wait:?}");
            });
        if let Err(Miss { cause, .. }) = posted.await {
            tracing::error!(run = id, "the webhook at {host} {cause}; giving up");
        }
    }

    fn post(&self, body: &str) -> Result<(), Miss> {
        let request = self.agent.post(&self.address).content_type("application/json");
        let response = request.send(body).map_err(|error| Miss {
            cause: format!("did not answer: {error}"),
            retry_after: None,
            hopeless: false,
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(());
        }
        let is_astray = status.is_redirection() || matches!(status.as_u16(), 401 | 403 | 404 | 410);
        let advice = if is_astray { ", so check --webhook" } else { "" };
        let asked = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        Err(Miss {
            cause: format!("answered {status}{advice}"),
            retry_after: asked
                .and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok()),
            hopeless: !status.is_server_error() && !matches!(status.as_u16(), 408 | 425 | 429),
        })
    }
}
