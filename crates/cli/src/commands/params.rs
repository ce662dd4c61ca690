//! `params`.

use clap::Subcommand;
use rokade_proto::v1;
use serde_json::{Value, json};

use super::Context;
use super::sets::{all_sets, choose, resolve, save_set};
use crate::failure::{Failure, Result};
use crate::players::{Choice, select};
use crate::report::timestamp;
use crate::run_name::RunName;
use crate::terminal::listing;

#[derive(Subcommand)]
pub(crate) enum ParamsCommand {
    /// List the parameters, with their defaults and ranges
    #[command(after_help = "Example:\n  rokade params list 'search.lmr.*'")]
    List {
        /// Only these; * is a wildcard, as in 'material.*'
        #[arg(default_value = "*")]
        pattern: String,
    },
    /// List the named sets
    #[command(after_help = "Example:\n  rokade params sets")]
    Sets,
    /// Write a set's values as TOML
    #[command(after_help = "Example:\n  rokade params show baseline > baseline.toml")]
    Show {
        /// A set's name or a TOML file; baseline@N is the Nth baseline
        #[arg(default_value = "baseline")]
        player: String,
        /// Only these parameters; * is a wildcard
        pattern: Option<String>,
    },
    /// List the parameters in which two sets differ
    #[command(after_help = "Example:\n  rokade params diff default baseline")]
    Diff {
        /// A set's name or a TOML file
        from: String,
        /// Another
        #[arg(default_value = "baseline")]
        to: String,
    },
    /// Save values under a name
    #[command(after_help = "Example:\n  rokade params save big-rooks --set material.rook.eg=760")]
    Save {
        /// The new set's name
        name: String,
        /// The values to start from: a set's name or a TOML file
        #[arg(default_value = "baseline")]
        player: String,
        /// Start from the dev of this run instead, or from a tune's result
        #[arg(long, value_name = "RUN", conflicts_with = "player")]
        run: Option<RunName>,
        /// Change a parameter; * in the name is a wildcard
        #[arg(long, value_name = "NAME=VALUE")]
        set: Vec<String>,
        /// Replace a set of that name
        #[arg(long)]
        force: bool,
    },
    /// Make a set the baseline, without a test
    #[command(after_help = "Example:\n  rokade params promote baseline@2")]
    Promote {
        /// A set's name or a TOML file; baseline@N goes back to the Nth baseline
        player: String,
    },
    /// List every baseline so far
    #[command(after_help = "Example:\n  rokade params history")]
    History,
}

pub(super) async fn run(context: &Context, command: ParamsCommand) -> Result {
    match command {
        ParamsCommand::List { pattern } => list(context, &pattern),
        ParamsCommand::Sets => sets(context).await,
        ParamsCommand::Show { player, pattern } => show(context, &player, pattern).await,
        ParamsCommand::Diff { from, to } => diff(context, &from, &to).await,
        ParamsCommand::Save { name, player, run, set, force } => {
            let start = match run {
                Some(run) => dev_of(context, run.id(&context.link).await?).await?,
                None => choose(&player)?,
            };
            save(context, name, start.with("--set", &set)?, force).await
        }
        ParamsCommand::Promote { player } => promote(context, choose(&player)?).await,
        ParamsCommand::History => history(context).await,
    }
}

async fn dev_of(context: &Context, run: u64) -> Result<Choice> {
    let spec = context.link.run(run).await?.spec.unwrap_or_default();
    let dev = match spec.tune() {
        Some(_) => spec.tuned_player(run, &context.link.tune(run).await?),
        None => spec.players.into_iter().next(),
    };
    match dev {
        Some(v1::Player { label, engine: Some(v1::player::Engine::Embedded(engine)), .. }) => {
            Ok(Choice { engine, label })
        }
        _ => Err(Failure::new(format!("the dev of run {run} is not the embedded engine"))),
    }
}

fn list(context: &Context, pattern: &str) -> Result {
    let all = select(pattern).map_err(Failure::usage)?;
    let json = all.iter().map(|p| {
        json!({"name": p.name, "default": p.default, "min": p.min, "max": p.max, "step": p.step, "description": p.description})
    });
    let rows = all.iter().map(|p| {
        let [default, min, max, step] = [p.default, p.min, p.max, p.step].map(|n| n.to_string());
        [p.name.to_owned(), default, min, max, step, p.description.to_owned()]
    });
    context.output.emit(
        || json.collect(),
        || listing(["Name", "Default", "Min", "Max", "Step", "Meaning"], rows),
    )
}

async fn sets(context: &Context) -> Result {
    let sets = all_sets(context).await?;
    let rows = sets.iter().map(|set| {
        let saved = set.saved_at.map_or_else(|| "built in".to_owned(), timestamp);
        [set.name.clone(), short(&set.digest), saved, set.user.clone()]
    });
    context.output.emit(
        || sets.iter().map(set_json).collect(),
        || listing(["Name", "SHA-256", "Saved", "User"], rows),
    )
}

async fn show(context: &Context, player: &str, pattern: Option<String>) -> Result {
    let selected = pattern.map(|pattern| select(&pattern)).transpose().map_err(Failure::usage)?;
    let mut values = resolve(context, player).await?;
    let text = match selected {
        None => values.to_set()?.0.to_toml(),
        Some(selected) => {
            values.values.retain(|name, _| selected.iter().any(|info| info.name == name));
            values.values.iter().map(|(name, value)| format!("{name} = {value}\n")).collect()
        }
    };
    context.output.emit(|| json!(values.values), || text)
}

async fn diff(context: &Context, from: &str, to: &str) -> Result {
    let (old, new) = (resolve(context, from).await?.values, resolve(context, to).await?.values);
    let changed: Vec<_> =
        old.iter().zip(new.values()).filter(|((_, old), new)| old != new).collect();
    let rows = changed
        .iter()
        .map(|((name, old), new)| [(*name).clone(), old.to_string(), new.to_string()]);
    context.output.emit(
        || {
            changed
                .iter()
                .map(|((name, old), new)| json!({"name": name, "from": old, "to": new}))
                .collect()
        },
        || {
            if changed.is_empty() {
                "They are the same.".to_owned()
            } else {
                listing(["Name", "From", "To"], rows)
            }
        },
    )
}

async fn save(context: &Context, name: String, values: Choice, replace: bool) -> Result {
    let set = save_set(context, name, values.engine, replace).await?;
    context.output.emit(|| set_json(&set), || format!("Saved {} as {}.", values.label, set.name))
}

async fn promote(context: &Context, values: Choice) -> Result {
    let request =
        v1::PromoteSetRequest { label: values.short_label(), values: Some(values.engine) };
    let new = context
        .link
        .call(async |client| client.parameters().promote_set(request.clone()).await)
        .await?;
    context.output.emit(
        || baseline_json(&new),
        || format!("{} is now the baseline, baseline@{}.", new.label, new.version),
    )
}

async fn history(context: &Context) -> Result {
    let call = context
        .link
        .call(async |client| client.parameters().list_baselines(v1::ListBaselinesRequest {}).await);
    let baselines = call.await?.baselines;
    let rows = baselines.iter().map(|b| {
        let run = b.run.map_or_else(|| "-".to_owned(), |run| run.to_string());
        let run = if b.flagged { run + " (flagged)" } else { run };
        [
            format!("baseline@{}", b.version),
            short(&b.digest),
            timestamp(b.promoted_at),
            run,
            b.user.clone(),
            b.label.clone(),
        ]
    });
    context.output.emit(
        || baselines.iter().map(baseline_json).collect(),
        || listing(["Set", "SHA-256", "Promoted", "Run", "User", "From"], rows),
    )
}

fn short(digest: &[u8]) -> String {
    hex::encode(digest).chars().take(12).collect()
}

fn set_json(set: &v1::ParameterSet) -> Value {
    let user = Some(&set.user).filter(|user| !user.is_empty());
    json!({"name": set.name, "sha256": hex::encode(&set.digest), "user": user, "saved_at": set.saved_at.map(timestamp)})
}

fn baseline_json(baseline: &v1::Baseline) -> Value {
    json!({
        "version": baseline.version,
        "sha256": hex::encode(&baseline.digest),
        "label": baseline.label,
        "run": baseline.run,
        "flagged": baseline.flagged,
        "user": Some(&baseline.user).filter(|user| !user.is_empty()),
        "promoted_at": timestamp(baseline.promoted_at),
    })
}
