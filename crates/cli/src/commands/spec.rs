//! `spec`.

use rokade_proto::v1;

use super::Context;
use super::sets::stored_values;
use crate::failure::{Failure, Result};
use crate::run_name::RunName;
use crate::{spec_file, terminal};

pub(super) async fn run(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    let spec = context.link.run(id).await?.spec.unwrap_or_default();
    let mut values = Vec::new();
    for player in &spec.players {
        values.push(match player.external() {
            Some(_) => v1::ParameterValues::default(),
            None => stored_values(context, player).await?,
        });
    }
    let file = spec_file::document(&spec, &values)?;
    if context.output.json {
        return terminal::print_document(
            &(serde_json::to_string_pretty(&file).map_err(Failure::new)? + "\n"),
        );
    }
    terminal::print_document(&toml::to_string(&file).map_err(Failure::new)?)
}
