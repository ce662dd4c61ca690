//! `serve`.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use rokade_coordinator::{Coordinator, Options, Security};
use rokade_proto::Target;
use serde_json::json;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::files::Replacement;
use crate::invitation::Invitation;
use crate::terminal::{self, Output};
use crate::web::{Audience, Pages};
use crate::webhook::{self, Webhook};
use crate::{durations, machine, signals};

#[derive(Args)]
#[command(after_help = "Example:\n  rokade serve --listen 0.0.0.0:7433 --http 127.0.0.1:7480")]
pub(crate) struct ServeArgs {
    /// Where to listen; beyond loopback, with TLS unless --plaintext is given
    #[arg(long, env = "ROKADE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7433")]
    #[arg(value_parser = address)]
    listen: SocketAddr,
    /// Use TLS on loopback too
    #[arg(long, env = "ROKADE_TLS", value_parser = clap::builder::BoolishValueParser::new())]
    tls: bool,
    /// Your certificate chain [default: a generated certificate, which clients pin]
    #[arg(long, env = "ROKADE_TLS_CERT", value_name = "PEM", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, env = "ROKADE_TLS_KEY", value_name = "PEM", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The name by which workers are told to reach this machine [default: that of --listen, or for
    /// 0.0.0.0 its host name]
    #[arg(long, env = "ROKADE_PUBLIC_HOST", value_name = "NAME", value_parser = host)]
    public_host: Option<String>,
    /// Keep in this file what workers join with, and print no token
    #[arg(long, env = "ROKADE_JOIN_FILE", value_name = "FILE")]
    join_file: Option<PathBuf>,
    /// Answer gRPC health checks here too, without TLS, as Kubernetes' probes need
    #[arg(long, env = "ROKADE_HEALTH", value_name = "ADDR", value_parser = address)]
    health: Option<SocketAddr>,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again; up to ten
    /// times as many early in a run
    #[arg(long, env = "ROKADE_AUDIT_RATE", value_name = "SHARE", default_value = "0.01")]
    #[arg(value_parser = share)]
    audit_rate: f64,
    /// Take a job back after this long without progress
    #[arg(long, env = "ROKADE_LEASE_TIMEOUT", value_name = "DURATION", default_value = "30s")]
    #[arg(value_parser = durations::timeout)]
    lease_timeout: Duration,
    /// Serve web pages and /metrics here; beyond loopback, with TLS and only to viewers' tokens
    #[arg(long, env = "ROKADE_HTTP", value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Show the pages to everybody, and without TLS unless --tls or --tls-cert is given
    #[arg(long, env = "ROKADE_HTTP_PUBLIC", value_parser = clap::builder::BoolishValueParser::new())]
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

fn host(text: &str) -> Result<String, &'static str> {
    let suits = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let host = match text.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) if ip.is_unspecified() => None,
        Ok(ip) if ip.is_ipv6() => Some(format!("[{ip}]")),
        _ => ((1..=253).contains(&text.len()) && text.chars().all(suits)).then(|| text.to_owned()),
    };
    host.ok_or("expected the name or address of one host, with no port")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

pub(super) async fn run(common: &Common, output: Output, args: ServeArgs) -> Result {
    let (folder, interruption) = (common.folder()?, signals::interruption());
    let loopback = args.listen.ip().is_loopback();
    let mut options = Options::default();
    options.security = args.security(common.plaintext, !loopback)?;
    options.listen = args.listen;
    let host = args.public_host.clone().unwrap_or_else(machine::host_name);
    (options.host, options.always_by_host) = (host.clone(), args.public_host.is_some());
    // Parsed here, since an error from `clap` would repeat the secret in it.
    let hook = args.webhook.as_deref().filter(|url| !url.is_empty()).map(str::parse).transpose();
    let hook = hook.map_err(|cause| Failure::usage(cause).at("--webhook"))?;
    options.outbox = hook.is_some();
    options.persistent = true;
    options.audit_rate = args.audit_rate;
    options.lease_timeout = args.lease_timeout;
    options.health = args.health;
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
    if args.public_host.is_some() && about.url.starts_with("http:") && !common.plaintext {
        terminal::warn(&[format!("workers are sent to {}, without TLS; see --tls", about.url)]);
    }
    let token = match &args.join_file {
        Some(path) => keep_join_file(&coordinator, path).await.map(|()| None)?,
        // A line for loopback is of no use elsewhere, so the first start beyond it prints its own.
        None => coordinator.first_token(if loopback { "join-loopback" } else { "join" }).await,
    };
    let join = token.map(|token| Invitation::to(about, &token)).transpose()?;
    let join = join.map(|invitation| invitation.join_line());
    let pin = Some(hex::encode(&about.pin)).filter(|pin| !pin.is_empty());
    let _ = output.emit(
        || json!({"url": about.url, "pin": pin, "data": folder.path().to_string_lossy(), "join": join, "http_url": pages_url}),
        || {
            let pages = pages_url.as_ref().map(|url| format!("The pages are at {url}\n"));
            let advice = advice(join.as_deref(), args.join_file.as_deref(), loopback);
            let (folder, pages) = (folder.path().display(), pages.unwrap_or_default());
            format!("Serving {folder} at {}\n{pages}{advice}", about.url)
        },
    );
    if interruption.run_until_cancelled(coordinator.stopped()).await.is_some() {
        return Err(Failure::new("the coordinator stopped after an internal error"));
    }
    coordinator.shutdown().await;
    Ok(())
}

/// The token stays for as long as the file holds it and it is not revoked.
async fn keep_join_file(coordinator: &Coordinator, path: &Path) -> Result {
    let (old, file) = (Invitation::replaced_in(path)?, Replacement::private(path)?);
    let token = coordinator.standing_token("join-file", old.map(|old| old.token)).await?;
    Invitation::to(coordinator.about(), &token)?.write(file)
}

/// How to add workers.
fn advice(line: Option<&str>, file: Option<&Path>, loopback: bool) -> String {
    match (line, file) {
        (_, Some(path)) => {
            format!("Add a worker with: rokade worker --join-file {}", path.display())
        }
        (Some(line), _) if loopback => format!(
            "Add a worker with this line, which is shown only once:\n\n  {line}\n\n\
             For other machines, serve with --listen 0.0.0.0:7433."
        ),
        (Some(line), _) => {
            format!(
                "Paste this on each machine that is to work. It is shown only once:\n\n  {line}\n "
            )
        }
        (None, None) => {
            "`rokade token create NAME --role worker` prints a line that adds workers.".to_owned()
        }
    }
}
