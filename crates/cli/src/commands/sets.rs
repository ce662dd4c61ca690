//! Reads and saves parameter sets, for the commands that deal in them.

use std::path::Path;

use rokade_proto::v1;

use super::Context;
use crate::failure::{Failure, Result};
use crate::players::Choice;
use crate::terminal;

pub(super) fn choose(player: &str) -> Result<Choice> {
    Choice::named(player, Path::new(""))
}

/// The values of a set or a file.
pub(super) async fn resolve(context: &Context, player: &str) -> Result<v1::ParameterValues> {
    resolved(context, &choose(player)?.engine).await
}

pub(super) async fn resolved(
    context: &Context,
    engine: &v1::EmbeddedEngine,
) -> Result<v1::ParameterValues> {
    let resolved = context
        .link
        .call(async |client| client.parameters().resolve_set(engine.clone()).await)
        .await?;
    terminal::warn(&resolved.warnings);
    Ok(resolved.values.unwrap_or_default())
}

pub(super) async fn all_sets(context: &Context) -> Result<Vec<v1::ParameterSet>> {
    let call = context
        .link
        .call(async |client| client.parameters().list_sets(v1::ListSetsRequest {}).await);
    Ok(call.await?.sets)
}

/// Refuses before long work a name under which its result would replace a set.
pub(super) async fn require_free_name(context: &Context, name: &str) -> Result {
    match all_sets(context).await?.iter().find(|set| set.name == name) {
        Some(set) if set.saved_at.is_none() => {
            Err(Failure::usage(format!("the set `{name}` is built in")))
        }
        Some(_) => Err(Failure::new(format!("there is a set `{name}`; --force replaces it"))),
        None => Ok(()),
    }
}

pub(super) async fn save_set(
    context: &Context,
    name: String,
    values: v1::EmbeddedEngine,
    replace: bool,
) -> Result<v1::ParameterSet> {
    let request = v1::SaveSetRequest { name, values: Some(values), replace };
    context.link.call(async |client| client.parameters().save_set(request.clone()).await).await
}

/// A player's parameters exactly as its run stored them.
pub(super) async fn stored_values(
    context: &Context,
    player: &v1::Player,
) -> Result<v1::ParameterValues> {
    Ok(v1::ParameterValues::from_blob(&context.link.blob(player.parameters()?).await?)?)
}
