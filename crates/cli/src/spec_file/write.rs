//! From a run to a spec file.

use rokade_arena::{Adjudication, Limit, Player};
use rokade_proto::v1::{self, external_engine::Program, run_spec::Goal};
use serde_json::{Map, Value, json};

use super::{FORMAT, goal};
use crate::conditions::{OrOff, Order};
use crate::failure::{Failure, Result};

type Table = Map<String, Value>;

/// The file's contents, for TOML or JSON. `values` has each player's parameters.
pub(crate) fn document(spec: &v1::RunSpec, values: &[v1::ParameterValues]) -> Result<Table> {
    let mut file = table(json!({
        "format": FORMAT,
        "name": spec.name,
        "priority": Some(spec.priority).filter(|&priority| priority != 0),
        "fingerprint": spec.build.as_ref().map(|build| hex::encode(&build.fingerprint)),
    }));
    file.insert(spec.kind().to_owned(), table(goal::write(spec)?).into());

    // What all players share is said once, so that it can be changed in one place.
    let mut own = spec.players.iter().map(thinking).collect::<Result<Vec<_>>>()?;
    let mut games = Table::new();
    for part in 0..own.first().map_or(0, |parts| parts.len()) {
        if own.iter().all(|parts| parts[part] == own[0][part]) {
            own.iter_mut().for_each(|parts| games.append(&mut parts[part]));
        }
    }
    games.extend(conditions(spec)?);
    file.insert("games".to_owned(), games.into());

    let is_tournament = matches!(spec.goal, Some(Goal::Tournament(_)));
    let mut players = Vec::new();
    for ((player, values), own) in spec.players.iter().zip(values).zip(own) {
        let name = Some(&player.name).filter(|_| is_tournament);
        let mut keys = table(json!({"name": name, "player": "default", "label": player.label}));
        keys.extend(own.into_iter().flatten());
        keys.extend(match player.external() {
            Some(engine) => external(engine)?,
            None => table(json!({"set": values.values})),
        });
        players.push(Value::from(keys));
    }
    if is_tournament {
        file.insert("players".to_owned(), players.into());
    } else {
        let sides = ["dev", "base"].into_iter().take(if spec.is_self_play() { 1 } else { 2 });
        file.extend(sides.map(String::from).zip(players));
    }
    Ok(file)
}

/// The keys that go together: those of the limit, and then each other.
fn thinking(player: &v1::Player) -> Result<[Table; 4]> {
    let limit = match player.to_limit()? {
        Limit::Nodes(nodes) => json!({"nodes": nodes}),
        Limit::Depth(depth) => json!({"depth": depth}),
        Limit::MoveTime(time) => json!({"movetime": time.as_millis() as u64}),
        Limit::Clock(control) => json!({"tc": control.to_string()}),
        Limit::VirtualClock { control, nps } => {
            json!({"tc": control.to_string(), "virtual_nps": nps})
        }
    };
    let margin =
        Some(player.to_outline()?.time_margin).filter(|&time| time != Player::DEFAULT_TIME_MARGIN);
    let margin = json!({"time_margin": margin.map(|time| time.as_millis() as u64)});
    Ok([limit, margin, json!({"threads": player.threads}), json!({"hash": player.hash_mb})]
        .map(table))
}

fn conditions(spec: &v1::RunSpec) -> Result<Table> {
    let rules = Adjudication::try_from(spec.adjudication.unwrap_or_default())?;
    let book = spec.book.clone().unwrap_or_default();
    Ok(table(json!({
        "reference_nps": spec.reference_nps,
        "book": book.name,
        "book_plies": book.plies,
        "book_sha256": hex::encode(&book.sha256),
        "order": Order::from(spec.order()),
        "skip_openings": Some(spec.skip_openings).filter(|&skipped| skipped > 0),
        "seed": spec.seed,
        "resign": OrOff(rules.resign).to_string(),
        "draw": OrOff(rules.draw).to_string(),
        "syzygy_pieces": number_or_off(rules.syzygy_pieces.map(u64::from)),
    })))
}

fn external(engine: &v1::ExternalEngine) -> Result<Table> {
    let name = |file: &Option<v1::File>| file.as_ref().map(|file| file.name.clone());
    let mut keys = table(match &engine.program {
        Some(Program::Binary(binary)) => json!({
            "player": format!("uci:{}", name(&binary.file).unwrap_or_default()),
            "platform": binary.platform,
        }),
        Some(Program::Source(source)) => json!({
            "player": format!("git:{}#{}", source.url, source.commit),
            "build_folder": source.folder,
            "build_command": source.command,
            "build_output": source.output,
            "network": name(&source.network),
            "bench": number_or_off(source.bench),
        }),
        None => return Err(Failure::new("a player is of a kind that this version does not know")),
    });
    // An archive is pinned by its commit, so that another id in `player` is another program.
    let digest = |file: &v1::File| {
        let key = match &engine.program {
            Some(Program::Source(source)) if source.archive.as_ref() == Some(file) => {
                &source.commit
            }
            _ => &file.name,
        };
        (key.clone(), hex::encode(&file.digest).into())
    };
    keys.extend(table(json!({
        "option": engine.options.iter().map(crate::external::spelling).collect::<Value>(),
        "arg": engine.args,
        "file": engine.files.iter().map(|file| file.name.as_str()).collect::<Value>(),
        "env": engine.env,
        "sha256": engine.all_files().map(digest).collect::<Table>(),
    })));
    Ok(keys)
}

fn number_or_off(number: Option<u64>) -> Value {
    number.map_or_else(|| "off".into(), Value::from)
}

/// An object without its empty fields.
fn table(object: Value) -> Table {
    let Value::Object(mut fields) = object else { return Table::new() };
    fields.retain(|_, value| ![json!(null), json!(""), json!([]), json!({})].contains(value));
    fields
}
