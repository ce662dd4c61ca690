//! The flags of `serve`.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use rokade_web::PublicUrl;

use super::time;

#[derive(Args)]
#[command(after_help = "Example:\n  rokade serve --listen 0.0.0.0:7433 --http 127.0.0.1:7480")]
pub(crate) struct ServeArgs {
    /// Where to listen; beyond loopback, with TLS unless --plaintext is given
    #[arg(long, env = "ROKADE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7433")]
    #[arg(value_parser = address)]
    pub listen: SocketAddr,
    /// Use TLS on loopback too
    #[arg(long, env = "ROKADE_TLS", value_parser = clap::builder::BoolishValueParser::new())]
    pub tls: bool,
    /// Your certificate chain [default: a generated certificate, which clients pin]
    #[arg(long, env = "ROKADE_TLS_CERT", value_name = "PEM", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, env = "ROKADE_TLS_KEY", value_name = "PEM", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// The name by which workers are told to reach this machine [default: that of --listen, or for
    /// 0.0.0.0 its host name]
    #[arg(long, env = "ROKADE_PUBLIC_HOST", value_name = "NAME", value_parser = host)]
    pub public_host: Option<String>,
    /// Keep in this file what workers join with, and print no token
    #[arg(long, env = "ROKADE_JOIN_FILE", value_name = "FILE")]
    pub join_file: Option<PathBuf>,
    /// Answer gRPC health checks here too, without TLS, as Kubernetes' probes need
    #[arg(long, env = "ROKADE_HEALTH", value_name = "ADDR", value_parser = address)]
    pub health: Option<SocketAddr>,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again; up to ten
    /// times as many early in a run
    #[arg(long, env = "ROKADE_AUDIT_RATE", value_name = "SHARE", default_value = "0.01")]
    #[arg(value_parser = share)]
    pub audit_rate: f64,
    /// Take a job back after this long without progress
    #[arg(long, env = "ROKADE_LEASE_TIMEOUT", value_name = "DURATION", default_value = "30s")]
    #[arg(value_parser = time::timeout)]
    pub lease_timeout: Duration,
    /// Give no worker a run that brings code until somebody has approved it
    #[arg(long, env = "ROKADE_REQUIRE_APPROVAL", value_parser = clap::builder::BoolishValueParser::new())]
    pub require_approval: bool,
    /// Serve web pages and /metrics here; beyond loopback, with TLS and only to viewers' tokens
    #[arg(long, env = "ROKADE_HTTP", value_name = "ADDR", value_parser = address)]
    pub http: Option<SocketAddr>,
    /// Show the pages to everybody, and without TLS unless --tls or --tls-cert is given
    #[arg(long, env = "ROKADE_HTTP_PUBLIC", value_parser = clap::builder::BoolishValueParser::new())]
    pub http_public: bool,
    /// The pages' address in links, with a proxy's path if they are under one [default: where they are served]
    #[arg(long, env = "ROKADE_HTTP_URL", value_name = "URL", requires = "http")]
    pub http_url: Option<PublicUrl>,
    /// Post the result of each run that ends to this address
    #[arg(long, env = "ROKADE_WEBHOOK", value_name = "URL", hide_env_values = true)]
    pub webhook: Option<String>,
    /// What to post [default: by the address for Discord and Slack, else json]
    #[arg(long, env = "ROKADE_WEBHOOK_FORMAT", value_name = "FORMAT", requires = "webhook")]
    pub webhook_format: Option<WebhookFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum WebhookFormat {
    Json,
    Discord,
    Slack,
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
