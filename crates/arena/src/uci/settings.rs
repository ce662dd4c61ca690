//! Which options to set for a player.

use std::collections::HashMap;
use std::fmt;

use super::option::key;
use super::{EngineInfo, OptionKind, UciOption};
use crate::{Player, UciEngine};

const CHESS960: &str = "UCI_Chess960";
/// A `Hash` that takes nothing under this counts bytes, kilobytes or entries.
const LEAST_IN_OTHER_UNITS: i64 = 1024;

/// A checked value for an option, which displays as its `setoption` command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub name: String,
    /// `None` presses a button.
    pub value: Option<String>,
}

impl Setting {
    pub fn turns_on_chess960(&self) -> bool {
        self.name.eq_ignore_ascii_case(CHESS960) && self.value.as_deref() == Some("true")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "setoption name {}", self.name)?;
        self.value.iter().try_for_each(|value| write!(f, " value {value}"))
    }
}

/// All that `player` needs set, or why the engine cannot take it. `Threads` comes first, since
/// engines use their threads to clear the hash table.
pub(super) fn settings(
    info: &EngineInfo,
    player: &Player,
    engine: &UciEngine,
    chess960: bool,
) -> Result<Vec<Setting>, String> {
    let options: HashMap<_, _> = info.options.iter().rev().map(|it| (key(&it.name), it)).collect();
    let mut wanted = Wanted::default();
    if let Some(option) = options.get("threads") {
        // One thread stands for as few as the engine takes.
        let threads =
            if player.threads == 1 { option.nearest(1) } else { Some(player.threads as i64) };
        threads.inspect(|threads| wanted.set(option, &threads.to_string()));
    }
    if let Some(option) = options.get("hash").filter(|option| is_a_size(option))
        && unfit_hash(info, player.hash_mb).is_none()
    {
        wanted.set(option, &player.hash_mb.to_string());
    }
    for (name, value) in &engine.options {
        // `NAME=VALUE` was cut at its first `=`, but a name may have one too.
        let longer =
            value.match_indices('=').map(|(at, _)| (format!("{name}={}", &value[..at]), at + 1));
        let mut readings = [(name.clone(), 0)].into_iter().chain(longer);
        let found = readings.find_map(|(name, at)| Some((*options.get(&key(&name))?, at)));
        let (option, at) = found.ok_or_else(|| unknown(info, name))?;
        wanted.set(option, &value[at..]);
    }
    if chess960 {
        let option = options.get(&key(CHESS960)).ok_or_else(|| {
            format!("has no option {CHESS960}, so it cannot play Chess960; use another book")
        })?;
        wanted.set(option, "true");
    }

    let mut settings = Vec::with_capacity(wanted.values.len());
    for (option, value) in wanted.values {
        let name = option.name.clone();
        let value = option
            .accept(&value)
            .map_err(|takes| format!("cannot have {name} set to {value:?}; it takes {takes}"))?;
        match option.kind {
            OptionKind::Check if name.eq_ignore_ascii_case("Ponder") && value == "true" => {
                return Err("cannot ponder in these games; leave Ponder out".to_owned());
            }
            OptionKind::Button if value == "false" => {}
            OptionKind::Button => settings.push(Setting { name, value: None }),
            _ => settings.push(Setting { name, value: Some(value) }),
        }
    }
    Ok(settings)
}

/// The hash size nearest to `wanted` that the engine takes.
pub(super) fn nearest_hash_mb(info: &EngineInfo, wanted: usize) -> usize {
    let option = info.option("Hash").filter(|it| is_a_size(it) && !is_in_other_units(it));
    let nearest = option.and_then(|it| it.nearest(wanted));
    nearest.and_then(|size| size.try_into().ok()).filter(|&size| size > 0).unwrap_or(wanted)
}

/// What the engine's `Hash` takes, if it does not count megabytes and so refuses this size. It is
/// then left alone.
pub(super) fn unfit_hash(info: &EngineInfo, hash_mb: usize) -> Option<String> {
    let option = info.option("Hash").filter(|it| is_a_size(it) && is_in_other_units(it))?;
    option.accept(&hash_mb.to_string()).err()
}

pub(super) fn is_in_other_units(hash: &UciOption) -> bool {
    hash.nearest(1).is_some_and(|least| least >= LEAST_IN_OTHER_UNITS)
}

/// Many small engines advertise a `Hash` of one size, only because testing tools expect one.
fn is_a_size(option: &UciOption) -> bool {
    option.nearest(1).is_some()
        && !matches!(option.kind, OptionKind::Spin { min, max, .. } if min == max)
}

#[derive(Default)]
struct Wanted<'a> {
    values: Vec<(&'a UciOption, String)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Wanted<'a> {
    /// A later value for an option takes the place of an earlier one.
    fn set(&mut self, option: &'a UciOption, value: &str) {
        let at = *self.places.entry(&option.name).or_insert(self.values.len());
        match self.values.get_mut(at) {
            Some((_, earlier)) => value.clone_into(earlier),
            None => self.values.push((option, value.to_owned())),
        }
    }
}

fn unknown(info: &EngineInfo, name: &str) -> String {
    let short = |name: &str| format!("{name:.100}").to_lowercase();
    let likeness = |option: &UciOption| strsim::jaro_winkler(&short(&option.name), &short(name));
    match info.options.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => {
            format!("has no option {name:?}; the nearest is \"{:.100}\"", nearest.name)
        }
        None => format!("has no option {name:?}, nor any other"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limit, PlayerEngine};

    #[test]
    fn a_hash_of_one_size_is_left_alone_but_any_other_range_is_checked() {
        let engine = UciEngine::default();
        let player = Player::of(PlayerEngine::Uci(engine.clone()), Limit::Nodes(1));
        let with_max = |max: u32| {
            let mut info = EngineInfo::default();
            info.read(format!("option name Hash type spin default 1 min 1 max {max}").as_bytes());
            settings(&info, &player, &engine, false)
        };
        assert_eq!(with_max(1), Ok(Vec::new()));
        assert!(with_max(8).unwrap_err().ends_with("from 1 to 8"));
        assert_eq!(with_max(16).unwrap()[0].to_string(), "setoption name Hash value 16");
    }

    /// What an engine with these options is sent if it is given `options` and nothing else.
    fn sent(declared: &[&str], options: &[(&str, &str)]) -> Vec<String> {
        let mut info = EngineInfo::default();
        declared.iter().for_each(|it| drop(info.read(format!("option name {it}").as_bytes())));
        let options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let engine = UciEngine { options, ..UciEngine::default() };
        let mut player = Player::of(PlayerEngine::Uci(engine.clone()), Limit::Nodes(1));
        player.hash_mb = nearest_hash_mb(&info, player.hash_mb);
        let settings = settings(&info, &player, &engine, false).unwrap();
        settings.iter().map(|it| it.to_string().replace("setoption name ", "")).collect()
    }

    #[test]
    fn a_default_of_ours_is_the_nearest_value_that_the_engine_takes() {
        let cases: [(_, &[_]); 9] = [
            ("Hash type spin default 16777216 min 1048576 max 1073741824", &[]),
            ("Hash type combo default 4096 var 4096 var 65536", &[]),
            ("Hash type spin default 64 min 32 max 1024", &["Hash value 32"]),
            ("Hash type spin default 4 min 1 max 8", &["Hash value 8"]),
            ("Hash type combo default 64 var 4 var 24 var 64", &["Hash value 24"]),
            ("Hash type check default true", &[]),
            ("Threads type spin default 2 min 2 max 8", &["Threads value 2"]),
            ("Threads type spin default 0 min 0 max 0", &["Threads value 0"]),
            ("Threads type check default false", &[]),
        ];
        for (declared, expected) in cases {
            assert_eq!(sent(&[declared], &[]), expected);
        }
    }

    #[test]
    fn an_option_is_found_by_any_spelling_of_any_name() {
        let declared = ["Größe  Ä type string", "K=2 bonus type spin", "Formula type string"];
        let given = [("größe \t ä", "x"), ("k", "2 bonus=7"), ("Formula", "a=b")];
        let expected = ["Größe Ä value x", "K=2 bonus value 7", "Formula value a=b"];
        assert_eq!(sent(&declared, &given), expected);
    }
}
