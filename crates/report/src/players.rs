//! Who played, and in what dev differs from base.

use rokade_runs::kinds::Seating;
use rokade_runs::{EngineOption, File, Goal, Player, Program, Run, Source, Spec};

use crate::text::{FEW, Row, first, join, rows_under};

/// The players on one line.
pub(crate) fn short(spec: &Spec) -> String {
    let each = |text: fn(&Player) -> &str| spec.players.iter().map(text).collect::<Vec<_>>();
    match spec.goal.seating() {
        Seating::DevAgainstBase => each(|player| &player.label).join(" against "),
        Seating::SelfPlay | Seating::Shared => spec.players[0].label.clone(),
        Seating::Field => each(|player| &player.name).join(", "),
    }
}

/// Dev's branch and subject, and a name for base, if dev is another commit than base.
pub(crate) fn titled(spec: &Spec) -> Option<(String, String)> {
    let [dev, base] = &spec.players[..] else { return None };
    let is_other = |dev: &&Source| base.source().is_none_or(|base| base.commit != dev.commit);
    let dev = dev.source().filter(is_other).filter(|dev| !dev.subject.is_empty())?;
    let base = base.source().map_or_else(|| base.label.clone(), revision);
    let title = format!("{}: {}", revision(dev), dev.subject);
    (spec.goal.seating() == Seating::DevAgainstBase).then_some((title, base))
}

/// The branch and the subject of the first player, if that is built from a commit.
pub(crate) fn commit(spec: &Spec) -> Option<String> {
    let player = spec.players.first().filter(|_| spec.goal.seating() != Seating::Field)?;
    let source = player.source()?;
    let name = player.branch().map_or_else(|| revision(source), str::to_owned);
    Some(join([&name, &source.subject], ": "))
}

fn revision(source: &Source) -> String {
    match source.branch.as_str() {
        "" => format!("{:.12}", source.commit),
        branch => branch.to_owned(),
    }
}

/// The players, with at most so many of their `differences`.
pub(crate) fn rows(run: &Run, differences: usize) -> Vec<Row> {
    let mut players = &run.spec.players[..];
    let headings = match run.spec.goal.seating() {
        Seating::DevAgainstBase => &["Dev", "Base"][..],
        Seating::SelfPlay => &["Player"],
        Seating::Shared => &["Base"],
        // Its variants have their board.
        Seating::Field if matches!(run.spec.goal, Goal::Race(_)) => {
            players = &players[players.len() - 1..];
            &["Base"]
        }
        Seating::Field => return field(players),
    };
    let mut rows = rows_under("Test", titled(&run.spec).map(|(title, _)| title));
    for (player, heading) in players.iter().zip(headings) {
        rows.extend(rows_under(heading, [player.label.clone()].into_iter().chain(details(player))));
    }
    let parameters = run.differences.iter().map(|d| format!("{} {} -> {}", d.name, d.base, d.dev));
    let options = option_differences(&run.spec).into_iter().map(|(name, dev, base)| {
        let [dev, base] = [dev, base].map(|value| value.unwrap_or_else(|| "(default)".to_owned()));
        format!("{name} {base} -> {dev}")
    });
    rows.extend(rows_under("Change", first(differences, parameters.chain(options).collect())));
    rows
}

fn field(players: &[Player]) -> Vec<Row> {
    let alike = players.windows(2).all(|two| limits(&two[0]) == limits(&two[1]));
    let lines = players.iter().flat_map(|player| {
        let own = if alike { String::new() } else { format!("; {}", limits(player)) };
        let details = details(player).into_iter().map(|line| format!("  {line}"));
        [format!("{}: {}{own}", player.name, player.label)].into_iter().chain(details)
    });
    rows_under("Players", lines)
}

/// Its limit, and its threads if it has several.
pub(crate) fn limit(player: &Player) -> String {
    let threads = (player.threads > 1).then(|| format!(", {} threads", player.threads));
    format!("{}{}", player.limit, threads.unwrap_or_default())
}

/// Its limit, threads and hash.
pub(crate) fn limits(player: &Player) -> String {
    let mut text = player.limit.to_string();
    if player.time_margin != rokade_arena::Player::DEFAULT_TIME_MARGIN {
        text += &format!(", {} ms margin", player.time_margin.as_millis());
    }
    if player.threads > 1 {
        text += &format!(", {} threads", player.threads);
    }
    format!("{text}, {} MB hash", player.hash_mb)
}

/// What pins an external player.
fn details(player: &Player) -> Vec<String> {
    let Some(engine) = player.external() else { return Vec::new() };
    let program = match &engine.program {
        Program::Binary(binary) => {
            format!("{}, {}", pinned(&binary.file), engine.platform().unwrap_or("a script"))
        }
        Program::Source(source) => {
            let mut text = format!("commit {:.12}", source.commit);
            text.extend(source.bench.map(|nodes| format!(", bench of {nodes}")));
            text.extend(source.network.as_ref().map(|file| format!(", network {}", pinned(file))));
            text
        }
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
pub(crate) fn option_differences(spec: &Spec) -> Vec<(String, Option<String>, Option<String>)> {
    let engines = spec.players[0].external().zip(spec.players[1].external());
    let Some((dev, base)) = engines.filter(|_| spec.goal.seating() == Seating::DevAgainstBase)
    else {
        return Vec::new();
    };
    let (in_dev, in_base) = (dev.options_by_name(), base.options_by_name());
    let only_base = base
        .options
        .iter()
        .filter(|option| !in_dev.contains_key(&option.name.to_ascii_lowercase()));
    let both = dev.options.iter().chain(only_base).map(|EngineOption { name, .. }| {
        let key = name.to_ascii_lowercase();
        (name.clone(), in_dev.get(&key).copied().map(value), in_base.get(&key).copied().map(value))
    });
    both.filter(|(_, dev, base)| dev != base).collect()
}

fn value(option: &EngineOption) -> String {
    option.file.as_ref().map_or_else(|| option.value.clone(), pinned)
}

pub(crate) fn pinned(file: &File) -> String {
    format!("{} (sha256 {:.12})", file.name, file.digest)
}
