//! `token`.

use clap::{Subcommand, ValueEnum};
use rokade_proto::{Target, v1};
use serde_json::{Value, json};

use super::Context;
use crate::failure::Result;
use crate::report::{timestamp, word};
use crate::terminal::{self, listing};

#[derive(Subcommand)]
pub(crate) enum TokenCommand {
    /// Make a token and print it, which happens only once
    #[command(after_help = "Example:\n  rokade token create lab --role worker")]
    Create {
        /// A name by which to list and revoke it
        name: String,
        /// What it allows
        #[arg(long, default_value = "user")]
        role: Role,
        /// Whose runs and workers it acts for [default: its name]
        #[arg(long)]
        user: Option<String>,
    },
    /// List the tokens, without their secrets
    #[command(after_help = "Example:\n  rokade token list")]
    List,
    /// End a token, and the connections that use it
    #[command(after_help = "Example:\n  rokade token revoke lab")]
    Revoke {
        /// The token's name
        name: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Role {
    /// Everything
    Admin,
    /// Read, and submit and change one's own runs and sets
    User,
    /// Play games
    Worker,
    /// Read
    Viewer,
}

pub(super) async fn run(context: &Context, command: TokenCommand) -> Result {
    let link = &context.link;
    match command {
        TokenCommand::Create { name, role, user } => {
            create(context, name, role, user.unwrap_or_default()).await
        }
        TokenCommand::List => {
            let tokens = link
                .call(async |client| client.admin().list_tokens(v1::ListTokensRequest {}).await)
                .await?
                .tokens;
            let rows = tokens.iter().map(|t| {
                let revoked = t.revoked_at.map(timestamp).unwrap_or_default();
                [t.name.clone(), role(t), t.user.clone(), timestamp(t.created_at), revoked]
            });
            let text = || listing(["Name", "Role", "User", "Created", "Revoked"], rows);
            context.output.emit(|| tokens.iter().map(json).collect(), text)
        }
        TokenCommand::Revoke { name } => {
            let request = v1::RevokeTokenRequest { name };
            let token = link
                .call(async |client| client.admin().revoke_token(request.clone()).await)
                .await?;
            context.output.emit(|| json(&token), || format!("Revoked the token {}.", token.name))
        }
    }
}

async fn create(context: &Context, name: String, role: Role, user: String) -> Result {
    let role = match role {
        Role::Admin => v1::Role::Admin,
        Role::User => v1::Role::User,
        Role::Worker => v1::Role::Worker,
        Role::Viewer => v1::Role::Viewer,
    };
    let server = context.link.server().await?;
    let request = v1::CreateTokenRequest { name, user, role: role.into() };
    let created = context
        .link
        .call(async |client| client.admin().create_token(request.clone()).await)
        .await?;
    let secret = created.secret;
    let join = (server.persistent && role == v1::Role::Worker).then(|| join_line(&server, &secret));
    let mut document = json(&created.token.unwrap_or_default());
    (document["token"], document["join"]) = (json!(secret), json!(join));
    context.output.emit(|| document, || secret.clone())?;
    match join {
        _ if context.output.json || !server.persistent => {}
        Some(line) => terminal::note(&format!("Add a worker with: {line}")),
        None => {
            terminal::note(&format!("Use it with: rokade {} --token TOKEN", server_flags(&server)))
        }
    }
    Ok(())
}

/// The command that makes a machine a worker.
pub(super) fn join_line(server: &v1::Server, token: &str) -> String {
    format!("rokade worker {} --token {token}", server_flags(server))
}

fn server_flags(server: &v1::Server) -> String {
    let exposed = server.url.parse().is_ok_and(|url: Target| !url.is_tls() && !url.is_loopback());
    let protection = match &server.pin[..] {
        [] if exposed => " --plaintext".to_owned(),
        [] => String::new(),
        pin => format!(" --pin {}", hex::encode(pin)),
    };
    // Brackets around an IPv6 address are a pattern to a shell.
    let quote = if server.url.contains('[') { "'" } else { "" };
    format!("--server {quote}{}{quote}{protection}", server.url)
}

fn role(token: &v1::Token) -> String {
    word(token.role().as_str_name(), "ROLE_").unwrap_or_default()
}

fn json(token: &v1::Token) -> Value {
    json!({
        "name": token.name,
        "role": role(token),
        "user": token.user,
        "created_at": timestamp(token.created_at),
        "revoked_at": token.revoked_at.map(timestamp),
    })
}
