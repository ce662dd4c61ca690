//! Who played, and in what dev differs from base.

use std::time::Duration;

use rokade_arena::Player;
use rokade_proto::v1::{self, external_engine::Program, run_spec::Goal};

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
