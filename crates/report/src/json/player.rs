//! A player in JSON.

use rokade_arena::Limit;
use rokade_runs::{EngineOption, ExternalEngine, File, Player, Program};
use serde_json::{Value, json};

pub(super) fn json(player: &Player, whole: bool) -> Value {
    json!({
        "name": player.name,
        "label": player.label,
        "parameters_sha256": player.parameters().map(|digest| digest.to_string()),
        "external": player.external().map(|engine| external(engine, whole)),
        "limit": limit(player.limit),
        "threads": player.threads,
        "hash_mb": player.hash_mb,
        "time_margin_ms": player.time_margin.as_millis() as u64,
    })
}

fn limit(limit: Limit) -> Value {
    let mut fields =
        json!({"nodes": null, "depth": null, "movetime_ms": null, "tc": null, "virtual_nps": null});
    match limit {
        Limit::Nodes(nodes) => fields["nodes"] = json!(nodes),
        Limit::Depth(depth) => fields["depth"] = json!(depth),
        Limit::MoveTime(time) => fields["movetime_ms"] = json!(time.as_millis() as u64),
        Limit::Clock(control) => fields["tc"] = json!(control.to_string()),
        Limit::VirtualClock { control, nps } => {
            (fields["tc"], fields["virtual_nps"]) = (json!(control.to_string()), json!(nps));
        }
    }
    fields
}

fn external(engine: &ExternalEngine, whole: bool) -> Value {
    let file = |file: &File| json!({"name": file.name, "sha256": file.digest.to_string()});
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let (binary, source) = match &engine.program {
        Program::Binary(binary) => (Some(binary), None),
        Program::Source(source) => (None, Some(source)),
    };
    let option = |o: &EngineOption| json!({"name": o.name, "value": o.value, "file": o.file.as_ref().map(file)});
    json!({
        "program": binary.map(|binary| file(&binary.file)),
        "platform": engine.platform(),
        "source": source.map(|source| json!({
            "url": source.url,
            "commit": source.commit,
            "branch": given(&source.branch),
            "subject": given(&source.subject),
            "sha256": source.archive.digest.to_string(),
            "folder": given(&source.folder),
            "command": given(&source.command),
            "output": given(&source.output),
            "network": source.network.as_ref().map(file),
            "bench": source.bench,
        })),
        "options": whole.then(|| engine.options.iter().map(option).collect::<Value>()),
        "args": whole.then_some(&engine.args),
        "env": whole.then_some(&engine.env),
        "files": whole.then(|| engine.files.iter().map(file).collect::<Value>()),
    })
}
