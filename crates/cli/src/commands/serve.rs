//! `serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rokade_coordinator::{Coordinator, Options, Security};
use rokade_proto::Target;
use serde_json::json;

use super::token::join_line;
use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::machine;
use crate::terminal::Output;
use crate::web::{Audience, Pages};
use crate::webhook::{self, Webhook};

#[derive(Args)]
#[command(after_help = "Example:\n  rokade serve --listen 0.0.0.0:7433 --http 127.0.0.1:7480")]
pub(crate) struct ServeArgs {
    /// Where to listen; beyond loopback, with TLS unless --plaintext is given
    #[arg(long, env = "ROKADE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7433")]
    #[arg(value_parser = address)]
    listen: SocketAddr,
    /// Use TLS on loopback too
    #[arg(long, env = "ROKADE_TLS", value_parser = clap::builder::FalseyValueParser::new())]
    tls: bool,
    /// Your certificate chain [default: a generated certificate, which clients pin]
    #[arg(long, env = "ROKADE_TLS_CERT", value_name = "PEM", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, env = "ROKADE_TLS_KEY", value_name = "PEM", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// This machine's name in the line that workers join with [default: its host name]
    #[arg(long, env = "ROKADE_HOST", value_name = "NAME")]
    host: Option<String>,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again; up to ten
    /// times as many early in a run
    #[arg(long, env = "ROKADE_AUDIT_RATE", value_name = "SHARE", default_value = "0.01")]
    #[arg(value_parser = share)]
    audit_rate: f64,
    /// Take a job back after this many seconds without progress
    #[arg(long, env = "ROKADE_LEASE_TIMEOUT", value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    lease_timeout: u64,
    /// Serve web pages and /metrics here; beyond loopback, with TLS and only to viewers' tokens
    #[arg(long, env = "ROKADE_HTTP", value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Show the pages to everybody, and without TLS unless --tls or --tls-cert is given
    #[arg(long, env = "ROKADE_HTTP_PUBLIC", value_parser = clap::builder::FalseyValueParser::new())]
    http_public: bool,
    /// The pages' address in links [default: where they are served]
    #[arg(long, env = "ROKADE_HTTP_URL", value_name = "URL", requires = "http")]
    http_url: Option<Target>,
    /// Post the result of each run that ends to this address
    #[arg(long, env = "ROKADE_WEBHOOK", value_name = "URL", hide_env_values = true)]
    webhook: Option<String>,
    /// What to post [default: by the address for Discord and Slack, else json]
    #[arg(long, env = "ROKADE_WEBHOOK_FORMAT", value_name = "FORMAT", requires = "webhook")]
    webhook_format: Option<webhook::Format>,
}

impl ServeArgs {
    /// How to protect what is served at an address, if it `needs` that.
    fn security(&self, plaintext: bool, needs: bool) -> Result<Security> {
        Ok(match self.tls_cert.clone().zip(self.tls_key.clone()) {
            given if plaintext && (self.tls || given.is_some()) => {
                return Err(Failure::usage("--plaintext cannot go with --tls or --tls-cert"));
            }
            Some((certificate, key)) => Security::Certificate { certificate, key },
            None if self.tls || (needs && !plaintext) => Security::Generated,
            None => Security::Plaintext,
        })
    }

    async fn pages(&self, common: &Common, host: &str) -> Result<Option<Pages>> {
        let Some(address) = self.http else {
            return if self.http_public {
                Err(Failure::usage("--http-public needs --http"))
            } else {
                Ok(None)
            };
        };
        let audience = match address.ip().is_loopback() {
            _ if self.http_public => Audience::Everybody,
            true => Audience::Local,
            false => Audience::Nobody,
        };
        let security = self.security(common.plaintext, matches!(audience, Audience::Nobody))?;
        let certificate = security.certificate(&common.folder()?, host).map_err(Failure::new)?;
        Pages::bind(address, certificate, audience).await.map(Some)
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    first.ok_or("expected an address and a port, such as 0.0.0.0:7433")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

pub(super) async fn run(common: &Common, output: Output, args: ServeArgs) -> Result {
    let (folder, interruption) = (common.folder()?, machine::interruption());
    let loopback = args.listen.ip().is_loopback();
    let mut options = Options::default();
    options.security = args.security(common.plaintext, !loopback)?;
    options.listen = args.listen;
    let host = args.host.clone().unwrap_or_else(machine::host_name);
    options.host = host.clone();
    // Parsed here, since an error from `clap` would repeat the secret in it.
    let hook = args.webhook.as_deref().filter(|url| !url.is_empty()).map(str::parse).transpose();
    let hook = hook.map_err(|cause| Failure::usage(cause).at("--webhook"))?;
    options.outbox = hook.is_some();
    options.persistent = true;
    options.audit_rate = args.audit_rate;
    options.lease_timeout = Duration::from_secs(args.lease_timeout);
    // Each worker takes a file descriptor, and the usual soft limit is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(1 << 20) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }

    let coordinator = Coordinator::start(&folder, options).await.map_err(Failure::new)?;
    let pages = args.pages(common, &host).await?;
    let pages_url =
        args.http_url.map(|url| url.to_string()).or(pages.as_ref().map(|it| it.url(&host)));
    pages.map(|pages| pages.serve(&coordinator)).transpose()?;
    if let Some(address) = hook {
        let webhook = Webhook::new(address, args.webhook_format, pages_url.clone());
        tokio::spawn(webhook.serve(coordinator.outbox()));
    }
    let about = coordinator.about();
    // A line for loopback is of no use elsewhere, so the first start beyond it prints its own.
    let token = coordinator.first_token(if loopback { "join-loopback" } else { "join" }).await;
    let join = token.map(|token| join_line(about, &token));
    let pin = Some(hex::encode(&about.pin)).filter(|pin| !pin.is_empty());
    let _ = output.emit(
        || json!({"url": about.url, "pin": pin, "data": folder.path().to_string_lossy(), "join": join, "pages": pages_url}),
        || {
            let advice = match &join {
                Some(line) if loopback => format!(
                    "Add a worker with this line, which is shown only once:\n\n  {line}\n\n\
                     For other machines, serve with --listen 0.0.0.0:7433."
                ),
                Some(line) => format!("Paste this on each machine that is to work. It is shown only once:\n\n  {line}\n "),
                None => "`rokade token create NAME --role worker` prints a line that adds workers.".to_owned(),
            };
            let pages = pages_url.iter().map(|url| format!("The pages are at {url}\n")).collect::<String>();
            format!("Serving {} at {}\n{pages}{advice}", folder.path().display(), about.url)
        },
    );
    if interruption.run_until_cancelled(coordinator.stopped()).await.is_some() {
        return Err(Failure::new("the coordinator stopped after an internal error"));
    }
    coordinator.shutdown().await;
    Ok(())
}
