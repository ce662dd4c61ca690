//! `serve`.

use std::path::Path;

use rokade_client::Invitation;
use rokade_coordinator::{Coordinator, Options, Security};
use rokade_web::webhook::{self, Webhook};
use rokade_web::{Audience, Pages};
use serde_json::json;

use crate::args::Common;
use crate::args::serve::{ServeArgs, WebhookFormat};
use crate::failure::{Failure, Result};
use crate::replacement::Replacement;
use crate::terminal::{self, Output};
use crate::{machine, signals};

const EXTERNAL_ADVICE: &str =
    "A worker builds and runs git: and uci: engines only if you add --allow-external to its line.";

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

    fn pages(&self, common: &Common, host: &str) -> Result<Option<Pages>> {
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
        Ok(Some(Pages::bind(address, certificate, audience)?))
    }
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
    options.require_approval = args.require_approval;
    options.health = args.health;
    // Each worker takes a file descriptor, and the usual soft limit is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(1 << 20) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }

    let coordinator = Coordinator::prepare(&folder, options).await.map_err(Failure::new)?;
    let pages = args.pages(common, &host)?;
    let pages_url = args
        .http_url
        .as_ref()
        .map(|url| url.to_string())
        .or(pages.as_ref().map(|it| it.url(&host)));
    pages_url.iter().for_each(|url| coordinator.announce_pages(url.clone()));
    if let Some(address) = hook {
        let format = args.webhook_format.map(|format| match format {
            WebhookFormat::Json => webhook::Format::Json,
            WebhookFormat::Discord => webhook::Format::Discord,
            WebhookFormat::Slack => webhook::Format::Slack,
        });
        let webhook = Webhook::new(address, format, pages_url.clone());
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
    let join = token.map(|token| Invitation::to_own(&coordinator, &token)).transpose()?;
    let advised = join.as_ref().map(Invitation::advised_join_line);
    let join = join.map(|invitation| invitation.join_line());
    // Last, since whoever waits for a port takes all else to be ready.
    coordinator.open().map_err(Failure::new)?;
    pages
        .map(|pages| pages.serve(&coordinator, args.http_url.clone(), common.plaintext))
        .transpose()?;
    let pin = Some(hex::encode(&about.pin)).filter(|pin| !pin.is_empty());
    let _ = output.emit(
        || json!({"url": about.url, "pin": pin, "data": folder.path().to_string_lossy(), "join": join, "http_url": pages_url}),
        || {
            let pages = pages_url.as_ref().map(|url| format!("The pages are at {url}\n"));
            let advice = advice(advised.as_deref(), args.join_file.as_deref(), loopback);
            let (folder, pages) = (folder.path().display(), pages.unwrap_or_default());
            format!("Serving {folder} at {}\n{pages}{advice}\n{EXTERNAL_ADVICE}", about.url)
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
    let token = coordinator.standing_token("join-file", old.map(|old| old.token)).await;
    let token = token.map_err(rokade_client::Error::from)?;
    let text = Invitation::to_own(coordinator, &token)?.file_text();
    // A full disk must not keep a coordinator from starting again.
    let is_kept = || path.is_file() && std::fs::read_to_string(path).is_ok_and(|old| old == text);
    file.finish_with(text.as_bytes()).or_else(|error| if is_kept() { Ok(()) } else { Err(error) })
}

/// How to add workers.
fn advice(line: Option<&str>, file: Option<&Path>, loopback: bool) -> String {
    match (line, file) {
        (_, Some(path)) => {
            format!("Add a worker with: rokade worker --sandbox --join-file {}", path.display())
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
