//! Who played, and in what dev differs from base.

use std::time::Duration;

use rokade_arena::Player;
use rokade_proto::v1::{self, external_engine::Program, run_spec::Goal};
use serde_json::{Value, json};

use super::block::rows_under;

/// The items of a list that a result block has room for.
pub(super) const FEW: usize = 6;

pub(super) fn rows(run: &v1::Run, changes: usize) -> Vec<[String; 2]> {
    let Some(spec) = &run.spec else { return Vec::new() };
    let mut rows = Vec::new();
    if let Some(Goal::Tournament(_)) = spec.goal {
        let alike = spec.players.windows(2).all(|two| thinking(&two[0]) == thinking(&two[1]));
        let lines = spec.players.iter().flat_map(|player| {
            let own = if alike { String::new() } else { format!("; {}", thinking(player)) };
            let details = details(player).into_iter().map(|line| format!("  {line}"));
            [format!("{}: {}{own}", player.name, player.label)].into_iter().chain(details)
        });
        return rows_under("Players", lines);
    }
    let headings = if spec.is_self_play() { &["Player"][..] } else { &["Dev", "Base"] };
    for (player, heading) in spec.players.iter().zip(headings) {
        rows.extend(rows_under(heading, [player.label.clone()].into_iter().chain(details(player))));
    }
    let parameters = run.differences.iter().map(|d| format!("{} {} -> {}", d.name, d.base, d.dev));
    let options = option_differences(spec).into_iter().map(|(name, dev, base)| {
        let [dev, base] = [dev, base].map(|value| value.unwrap_or_else(|| "(default)".to_owned()));
        format!("{name} {base} -> {dev}")
    });
    rows.extend(rows_under("Change", first(changes, parameters.chain(options).collect())));
    rows
}

/// Its limit, threads and hash.
pub(super) fn thinking(player: &v1::Player) -> String {
    let mut text = player.to_limit().map(|limit| limit.to_string()).unwrap_or_default();
    let margin = player.time_margin_micros.map(Duration::from_micros);
    if let Some(margin) = margin.filter(|&margin| margin != Player::DEFAULT_TIME_MARGIN) {
        text += &format!(", {} ms margin", margin.as_millis());
    }
    if player.threads > 1 {
        text += &format!(", {} threads", player.threads);
    }
    format!("{text}, {} MB hash", player.hash_mb)
}

/// What pins an external player.
fn details(player: &v1::Player) -> Vec<String> {
    let Some(engine) = player.external() else { return Vec::new() };
    let program = match &engine.program {
        Some(Program::Binary(binary)) => {
            let platform = if binary.platform.is_empty() { "a script" } else { &binary.platform };
            format!("{}, {platform}", pinned(&binary.file.clone().unwrap_or_default()))
        }
        Some(Program::Source(source)) => {
            let bench = source.bench.map(|nodes| format!(", bench {nodes}"));
            let network = source.network.as_ref().map(|file| format!(", network {}", pinned(file)));
            format!(
                "commit {:.12}{}{}",
                source.commit,
                bench.unwrap_or_default(),
                network.unwrap_or_default()
            )
        }
        None => return Vec::new(),
    };
    let options = engine.options.iter().map(|option| format!("{}={}", option.name, value(option)));
    let lists = [
        ("options", first(FEW, options.collect()).join(", ")),
        ("arguments", engine.args.join(" ")),
        ("environment", engine.env.keys().cloned().collect::<Vec<_>>().join(", ")),
        ("files", first(FEW, engine.files.iter().map(pinned).collect()).join(", ")),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    [program].into_iter().chain(lists.map(|(what, list)| format!("{what}: {list}"))).collect()
}

/// The name of each UCI option that dev and base set differently, with dev's value and base's.
pub(super) fn option_differences(
    spec: &v1::RunSpec,
) -> Vec<(String, Option<String>, Option<String>)> {
    let engines = spec.players.iter().map(v1::Player::external).collect::<Option<Vec<_>>>();
    let is_duel = matches!(spec.goal, Some(Goal::Sprt(_) | Goal::Match(_)));
    let Some(&[dev, base]) = engines.as_deref().filter(|_| is_duel) else { return Vec::new() };
    let value_in = |engine: &v1::ExternalEngine, name: &str| {
        engine.options.iter().find(|option| option.name.eq_ignore_ascii_case(name)).map(value)
    };
    let only_base = base.options.iter().filter(|option| value_in(dev, &option.name).is_none());
    let both = dev.options.iter().chain(only_base).map(|v1::EngineOption { name, .. }| {
        (name.clone(), value_in(dev, name), value_in(base, name))
    });
    both.filter(|(_, dev, base)| dev != base).collect()
}

fn value(option: &v1::EngineOption) -> String {
    option.file.as_ref().map_or_else(|| option.value.clone(), pinned)
}

fn pinned(file: &v1::File) -> String {
    format!("{} (sha256 {:.12})", file.name, hex::encode(&file.digest))
}

pub(super) fn first(most: usize, mut items: Vec<String>) -> Vec<String> {
    if items.len() > most {
        let more = items.drain(most..).count();
        items.push(format!("and {more} more"));
    }
    items
}

pub(super) fn json(player: &v1::Player) -> Value {
    let outline = player.to_outline().ok();
    json!({
        "name": player.name,
        "label": player.label,
        "parameters": player.parameters().ok().map(|digest| digest.to_string()),
        "external": player.external().map(external_json),
        "limit": player.to_limit().ok().map(|limit| limit.to_string()),
        "threads": player.threads,
        "hash_mb": player.hash_mb,
        "time_margin_ms": outline.map(|outline| outline.time_margin.as_millis() as u64),
    })
}

fn external_json(engine: &v1::ExternalEngine) -> Value {
    let file = |file: &v1::File| json!({"name": file.name, "digest": hex::encode(&file.digest)});
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let (binary, source) = match &engine.program {
        Some(Program::Binary(binary)) => (Some(binary), None),
        Some(Program::Source(source)) => (None, Some(source)),
        None => (None, None),
    };
    let option = |o: &v1::EngineOption| json!({"name": o.name, "value": o.value, "file": o.file.as_ref().map(file)});
    json!({
        "program": binary.and_then(|binary| binary.file.as_ref()).map(file),
        "platform": binary.and_then(|binary| given(&binary.platform)),
        "source": source.map(|source| json!({
            "url": source.url,
            "commit": source.commit,
            "digest": source.archive.as_ref().map(|archive| hex::encode(&archive.digest)),
            "folder": given(&source.folder),
            "command": given(&source.command),
            "output": given(&source.output),
            "network": source.network.as_ref().map(file),
            "bench": source.bench,
        })),
        "options": engine.options.iter().map(option).collect::<Value>(),
        "args": engine.args,
        "env": engine.env,
        "files": engine.files.iter().map(file).collect::<Value>(),
    })
}
