//! `token`.

use rokade_client::Invitation;
use rokade_report::json;
use rokade_report::text::{listing, timestamp};
use serde_json::{Value, json};

use crate::args::admin::{CreateArgs, Role, TokenCommand};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::replacement::Replacement;
use crate::terminal;

pub(super) async fn run(context: &Context, command: TokenCommand) -> Result {
    let connection = &context.connection;
    match command {
        TokenCommand::Create(args) => create(context, args).await,
        TokenCommand::List => {
            let tokens = connection.tokens().await?;
            let rows = tokens.iter().map(|t| {
                let revoked = t.revoked_at.map(timestamp).unwrap_or_default();
                [
                    t.name.clone(),
                    t.role.name().to_owned() + if t.is_approver { ", approver" } else { "" },
                    t.user.clone(),
                    timestamp(t.created_at),
                    revoked,
                ]
            });
            let text = || listing(["Name", "Role", "User", "Created", "Revoked"], rows);
            context.output.emit(|| tokens.iter().map(json::token).collect(), text)
        }
        TokenCommand::Revoke { name } => {
            let token = connection.revoke_token(name).await?;
            context
                .output
                .emit(|| json::token(&token), || format!("Revoked the token {}.", token.name))
        }
    }
}

async fn create(context: &Context, args: CreateArgs) -> Result {
    let role = match args.role {
        Role::Admin => rokade_runs::Role::Admin,
        Role::User => rokade_runs::Role::User,
        Role::Worker => rokade_runs::Role::Worker,
        Role::Viewer => rokade_runs::Role::Viewer,
    };
    let server = context.connection.server().await?;
    let joins = server.persistent && role == rokade_runs::Role::Worker;
    // Before the token is made, since it can be had only once.
    let file = match &args.join_file {
        Some(path) if joins => {
            Invitation::replaced_in(path)?;
            Some(Replacement::private(path)?)
        }
        Some(_) if server.persistent => {
            return Err(Failure::usage("--join-file needs --role worker"));
        }
        Some(_) => {
            return Err(Failure::usage("--join-file needs the address of a running `serve`"));
        }
        None => None,
    };
    let (token, secret) =
        context.connection.create_token(args.name, args.user, role, args.approver).await?;
    let (invitation, mut document) = (Invitation::to(&server, &secret)?, json::token(&token));
    if let Some((file, path)) = file.zip(args.join_file) {
        file.finish_with(invitation.file_text().as_bytes())?;
        if invitation.server.is_loopback() {
            let advice = "serves only this machine; for others, serve with --listen 0.0.0.0:7433";
            terminal::warn(&[format!("{} {advice}", invitation.server)]);
        }
        (document["token"], document["join"]) = (Value::Null, Value::Null);
        let text =
            || format!("Add a worker with: rokade worker --sandbox --join-file {}", path.display());
        return context.output.emit(|| document, text);
    }
    let join = joins.then(|| invitation.join_line());
    (document["token"], document["join"]) = (json!(secret), json!(join));
    context.output.emit(|| document, || secret.clone())?;
    match join {
        _ if context.output.json || !server.persistent => {}
        Some(_) => {
            terminal::note(&format!("Add a worker with: {}", invitation.advised_join_line()))
        }
        None => {
            let flags = invitation.server_flags();
            terminal::note(&format!("Use it with: rokade {flags} --token TOKEN"));
        }
    }
    Ok(())
}
