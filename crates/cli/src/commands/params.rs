//! `params`.

use rokade_client::draft::{Choice, select};
use rokade_engine::ParamSet;
use rokade_report::json;
use rokade_report::text::{listing, timestamp};
use rokade_runs::{Engine, Goal, Run, RunId};
use serde_json::json;

use crate::args::params::ParamsCommand;
use crate::context::{Context, choose};
use crate::failure::{Failure, Result};

pub(super) async fn run(context: &Context, command: ParamsCommand) -> Result {
    match command {
        ParamsCommand::List { pattern } => list(context, &pattern),
        ParamsCommand::Sets => sets(context).await,
        ParamsCommand::Show { player, pattern } => show(context, &player, pattern).await,
        ParamsCommand::Diff { from, to } => diff(context, &from, &to).await,
        ParamsCommand::Save { name, player, run, set, force } => {
            let start = match run {
                Some(run) => dev_of(context, run.id(&context.connection).await?).await?,
                None => choose(&player)?,
            };
            save(context, name, start.with("--set", &set)?, force).await
        }
        ParamsCommand::Promote { player } => promote(context, choose(&player)?).await,
        ParamsCommand::History => history(context).await,
    }
}

async fn dev_of(context: &Context, id: RunId) -> Result<Choice> {
    let Run { spec, successor, .. } = context.connection.run(id).await?;
    if let Goal::Batch(_) | Goal::Race(_) | Goal::Pool(_) = spec.goal {
        let advice = successor.map(|test| format!("; its result is the dev of run {test}"));
        let (kind, advice) = (spec.goal.name(), advice.unwrap_or_default());
        return Err(Failure::new(format!("run {id} is a {kind}, which has no dev{advice}")));
    }
    let dev = match spec.goal.tune() {
        Some(goal) => goal.result(id, &spec, &context.connection.tune(id).await?),
        None => spec.players[0].to_requested(),
    };
    match dev.engine {
        Engine::Embedded(parameters) => Ok(Choice { parameters, label: dev.label }),
        Engine::External(_) => {
            Err(Failure::new(format!("the dev of run {id} is not the embedded engine")))
        }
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
    let sets = context.connection.sets().await?;
    let rows = sets.iter().map(|set| {
        let saved = set.saved_at.map_or_else(|| "built in".to_owned(), timestamp);
        [
            set.name.clone(),
            format!("{:.12}", set.digest),
            saved,
            set.user.clone().unwrap_or_default(),
        ]
    });
    context.output.emit(
        || sets.iter().map(json::set).collect(),
        || listing(["Name", "SHA-256", "Saved", "User"], rows),
    )
}

async fn show(context: &Context, player: &str, pattern: Option<String>) -> Result {
    let selected = pattern.map(|pattern| select(&pattern)).transpose().map_err(Failure::usage)?;
    let mut values = context.values(&choose(player)?.parameters).await?;
    let text = match selected {
        None => {
            // An older coordinator could not read back the names that only we know.
            let whole = ParamSet::from_pinned(values.clone()).map_err(Failure::new)?.0.to_toml();
            let is_ours = |name: &str| name.contains('.') && !values.contains_key(name);
            whole
                .split_inclusive('\n')
                .filter(|line| !line.split(' ').next().is_some_and(is_ours))
                .collect()
        }
        Some(selected) => {
            values.retain(|name, _| selected.iter().any(|info| info.name == name));
            values.iter().map(|(name, value)| format!("{name} = {value}\n")).collect()
        }
    };
    context.output.emit(|| json!(values), || text)
}

async fn diff(context: &Context, from: &str, to: &str) -> Result {
    let old = context.values(&choose(from)?.parameters).await?;
    let new = context.values(&choose(to)?.parameters).await?;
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
    let set = context.connection.save_set(&name, &values.parameters, replace).await?;
    context.output.emit(|| json::set(&set), || format!("Saved {} as {}.", values.label, set.name))
}

async fn promote(context: &Context, values: Choice) -> Result {
    let new = context.connection.promote(&values.parameters, values.short_label()).await?;
    context.output.emit(
        || json::baseline(&new),
        || format!("{} is now the baseline, baseline@{}.", new.label, new.version),
    )
}

async fn history(context: &Context) -> Result {
    let baselines = context.connection.baselines().await?;
    let rows = baselines.iter().map(|b| {
        let run = b.run.map_or_else(|| "-".to_owned(), |run| run.to_string());
        let run = if b.flagged { run + " (flagged)" } else { run };
        [
            format!("baseline@{}", b.version),
            format!("{:.12}", b.digest),
            timestamp(b.promoted_at),
            run,
            b.user.clone().unwrap_or_default(),
            b.label.clone(),
        ]
    });
    context.output.emit(
        || baselines.iter().map(json::baseline).collect(),
        || listing(["Set", "SHA-256", "Promoted", "Run", "User", "From"], rows),
    )
}
