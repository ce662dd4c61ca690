//! `token`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use rokade_proto::v1;
use serde_json::{Value, json};

use super::Context;
use crate::failure::{Failure, Result};
use crate::files::Replacement;
use crate::invitation::Invitation;
use crate::report::{timestamp, word};
use crate::terminal::{self, listing};

#[derive(Subcommand)]
pub(crate) enum TokenCommand {
    /// Make a token and print it, which happens only once
    #[command(after_help = "Example:\n  rokade token create lab --role worker")]
    Create(CreateArgs),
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

#[derive(Args)]
pub(crate) struct CreateArgs {
    /// A name by which to list and revoke it
    name: String,
    /// What it allows
    #[arg(long, default_value = "user")]
    role: Role,
    /// Whose runs and workers it acts for [default: its name]
    #[arg(long)]
    user: Option<String>,
    /// Write a worker's token to this file, for `worker --join-file`, and do not print it
    #[arg(long, value_name = "FILE")]
    join_file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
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
        TokenCommand::Create(args) => create(context, args).await,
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

async fn create(context: &Context, args: CreateArgs) -> Result {
    let role = match args.role {
        Role::Admin => v1::Role::Admin,
        Role::User => v1::Role::User,
        Role::Worker => v1::Role::Worker,
        Role::Viewer => v1::Role::Viewer,
    };
    let server = context.link.server().await?;
    let joins = server.persistent && role == v1::Role::Worker;
    // Before the token is made, since it can be had only once.
    let file = match &args.join_file {
        Some(path) if joins => Some(Invitation::replaced_in(path).and(Replacement::private(path))?),
        Some(_) if server.persistent => {
            return Err(Failure::usage("--join-file needs --role worker"));
        }
        Some(_) => {
            return Err(Failure::usage("--join-file needs the address of a running `serve`"));
        }
        None => None,
    };
    let (name, user) = (args.name, args.user.unwrap_or_default());
    let request = v1::CreateTokenRequest { name, user, role: role.into() };
    let created = context
        .link
        .call(async |client| client.admin().create_token(request.clone()).await)
        .await?;
    let invitation = Invitation::to(&server, &created.secret)?;
    let mut document = json(&created.token.unwrap_or_default());
    if let Some((file, path)) = file.zip(args.join_file) {
        invitation.write(file)?;
        if invitation.server.is_loopback() {
            let advice = "serves only this machine; for others, serve with --listen 0.0.0.0:7433";
            terminal::warn(&[format!("{} {advice}", invitation.server)]);
        }
        (document["token"], document["join"]) = (Value::Null, Value::Null);
        let text = || format!("Add a worker with: rokade worker --join-file {}", path.display());
        return context.output.emit(|| document, text);
    }
    let join = joins.then(|| invitation.join_line());
    (document["token"], document["join"]) = (json!(created.secret), json!(join));
    context.output.emit(|| document, || created.secret.clone())?;
    match join {
        _ if context.output.json || !server.persistent => {}
        Some(line) => terminal::note(&format!("Add a worker with: {line}")),
        None => {
            let flags = invitation.server_flags();
            terminal::note(&format!("Use it with: rokade {flags} --token TOKEN"));
        }
    }
    Ok(())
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
