//! Which options to set for a player.

use std::fmt;

use super::{EngineInfo, OptionKind, UciOption};
use crate::{Player, UciEngine};

const CHESS960: &str = "UCI_Chess960";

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
    // Many small engines advertise a `Hash` of one size, only because testing tools expect one.
    let is_fixed =
        |option: &UciOption| matches!(option.kind, OptionKind::Spin { min, max, .. } if min == max);
    let threads = info.option("Threads").map(|option| (option, player.threads.to_string()));
    let hash = info.option("Hash").filter(|option| !is_fixed(option));
    let mut wanted = Vec::from_iter(threads);
    wanted.extend(hash.map(|option| (option, player.hash_mb.to_string())));
    for (name, value) in &engine.options {
        want(&mut wanted, info.option(name).ok_or_else(|| unknown(info, name))?, value);
    }
    if chess960 {
        let option = info.option(CHESS960).ok_or_else(|| {
            format!("has no option {CHESS960}, so it cannot play Chess960; use another book")
        })?;
        want(&mut wanted, option, "true");
    }

    let mut settings = Vec::with_capacity(wanted.len());
    for (option, value) in wanted {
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

/// A later value for an option takes the place of an earlier one.
fn want<'a>(wanted: &mut Vec<(&'a UciOption, String)>, option: &'a UciOption, value: &str) {
    match wanted.iter_mut().find(|(other, _)| other.name == option.name) {
        Some((_, earlier)) => value.clone_into(earlier),
        None => wanted.push((option, value.to_owned())),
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
}
