//! From a run to a spec file.

use std::collections::HashSet;

use rokade_arena::Limit;
use rokade_runs::kinds::Seating;
use rokade_runs::{Engine, ExternalEngine, File, Goal, Player, Program, Spec, order_name};
use serde_json::{Map, Value, json};

use super::{FORMAT, goal};
use crate::draft::spelling;
use crate::settings::OrOff;
use crate::{Connection, Result};

type Table = Map<String, Value>;

/// The file's contents, for TOML or JSON.
pub async fn document(spec: &Spec, connection: &Connection) -> Result<Table> {
    let mut file = table(json!({
        "format": FORMAT,
        "name": spec.name,
        "notes": Some(&spec.about.notes).filter(|notes| !notes.is_empty()),
        "private_diff": (spec.about.public_diff == Some(false)).then_some(true),
        "priority": Some(spec.priority).filter(|&priority| priority != 0),
        "fingerprint": spec.build.fingerprint.to_string(),
    }));
    file.insert(spec.goal.name().to_owned(), table(goal::write(spec, connection).await?).into());

    // What all players share is said once, so that it can be changed in one place.
    let mut own: Vec<_> = spec.players.iter().map(limits).collect();
    let mut games = Table::new();
    for part in 0..own.first().map_or(0, |parts| parts.len()) {
        if own.iter().all(|parts| parts[part] == own[0][part]) {
            own.iter_mut().for_each(|parts| games.append(&mut parts[part]));
        }
    }
    games.extend(conditions(spec));
    file.insert("games".to_owned(), games.into());

    // The variants of a race are written as changes to its last player, as those of a batch are.
    let seating = if let Goal::Race(_) = spec.goal { Seating::Shared } else { spec.goal.seating() };
    let first = if seating == Seating::Shared { spec.players.len() - 1 } else { 0 };
    let mut players = Vec::new();
    for (player, own) in spec.players.iter().zip(own).skip(first) {
        let name = Some(&player.name).filter(|_| seating == Seating::Field);
        let mut keys = table(json!({"name": name, "player": "default", "label": player.label}));
        keys.extend(own.into_iter().flatten());
        keys.extend(match player.engine {
            Engine::Embedded(digest) => {
                table(json!({"set": connection.stored_values(digest).await?}))
            }
            Engine::External(ref engine) => external(engine),
        });
        // Only a worker learns which sizes a built engine takes.
        let is_built = player.external().is_some_and(|it| matches!(it.program, Program::Source(_)));
        keys.extend(table(
            json!({"default_hash": (is_built && player.default_hash).then_some(true)}),
        ));
        players.push(Value::from(keys));
    }
    match seating {
        Seating::DevAgainstBase => {
            file.extend(["dev", "base"].map(String::from).into_iter().zip(players))
        }
        Seating::SelfPlay => file.extend(["dev".to_owned()].into_iter().zip(players)),
        Seating::Shared => file.extend(["base".to_owned()].into_iter().zip(players)),
        Seating::Field => file.extend([("players".to_owned(), players.into())]),
    }
    Ok(file)
}

/// The keys that go together: those of the limit, and then each other.
fn limits(player: &Player) -> [Table; 4] {
    let limit = match player.limit {
        Limit::Nodes(nodes) => json!({"nodes": nodes}),
        Limit::Depth(depth) => json!({"depth": depth}),
        Limit::MoveTime(time) => json!({"movetime": time.as_millis() as u64}),
        Limit::Clock(control) => json!({"tc": control.to_string()}),
        Limit::VirtualClock { control, nps } => {
            json!({"tc": control.to_string(), "virtual_nps": nps})
        }
    };
    let margin =
        Some(player.time_margin).filter(|&time| time != rokade_arena::Player::DEFAULT_TIME_MARGIN);
    let margin = json!({"time_margin": margin.map(|time| time.as_millis() as u64)});
    [limit, margin, json!({"threads": player.threads}), json!({"hash": player.hash_mb})].map(table)
}

fn conditions(spec: &Spec) -> Table {
    let (rules, book) = (spec.adjudication, spec.book_in_use());
    let list = |words: &[String]| Some(words.join(",")).filter(|list| !list.is_empty());
    let compilers: Vec<_> = spec.requirements.compilers.iter().map(|it| it.to_string()).collect();
    table(json!({
        "reference_nps": spec.reference_nps,
        "engine_nps": spec.engine_nps,
        "require_system": list(&spec.requirements.systems),
        "require_compiler": list(&compilers),
        "require_sandbox": spec.requirements.sandbox.then_some(true),
        "require_cpu": list(&spec.requirements.cpu_flags),
        "book": book.map(|book| &book.name),
        "book_plies": book.and_then(|book| book.plies),
        "book_sha256": book.map(|book| book.sha256.to_string()),
        "order": order_name(spec.order),
        "skip_openings": Some(spec.skip_openings).filter(|&skipped| skipped > 0),
        "seed": spec.seed,
        "resign": OrOff(rules.resign).to_string(),
        "draw": OrOff(rules.draw).to_string(),
        "syzygy_pieces": number_or_off(rules.syzygy_pieces.map(u64::from)),
    }))
}

fn external(engine: &ExternalEngine) -> Table {
    let mut keys = table(match &engine.program {
        Program::Binary(binary) => json!({
            "player": format!("uci:{}", binary.file.name),
            "platform": binary.platform,
        }),
        Program::Source(source) => json!({
            "player": format!("git:{}#{}", source.url, source.commit),
            "build_folder": source.folder,
            "build_command": source.command,
            "build_output": source.output,
            "network": source.network.as_ref().map(|file| &file.name),
            "bench": number_or_off(source.bench),
        }),
    });
    // An archive is pinned by its commit, so that another id in `player` is another program.
    let digest = |file: &File| {
        let key = match &engine.program {
            Program::Source(source) if source.archive == *file => &source.commit,
            _ => &file.name,
        };
        (key.clone(), file.digest.to_string().into())
    };
    // A folder is named once, and `sha256` lists what is in it.
    let mut seen = HashSet::new();
    let files = engine.files.iter().map(|file| file.folders().next().unwrap_or(&file.name));
    keys.extend(table(json!({
        "option": engine.options.iter().map(spelling).collect::<Value>(),
        "arg": engine.args,
        "file": files.filter(|&name| seen.insert(name)).collect::<Value>(),
        "env": engine.env,
        "sha256": engine.all_files().map(digest).collect::<Table>(),
    })));
    keys
}

pub(super) fn number_or_off(number: Option<u64>) -> Value {
    number.map_or_else(|| "off".into(), Value::from)
}

/// An object without its empty fields.
fn table(object: Value) -> Table {
    let Value::Object(mut fields) = object else { return Table::new() };
    fields.retain(|_, value| ![json!(null), json!(""), json!([]), json!({})].contains(value));
    fields
}
