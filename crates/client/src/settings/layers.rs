//! Settings from several places, such as a project file's tables and then the command line. A later
//! one replaces an earlier one of the same flag, or of a flag that it excludes. Lists add up.

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};

use super::{Given, definition, summary};
use crate::{Error, Result};

/// The flags that say how long a player thinks, of which it has one.
const LIMITS: [&str; 4] = ["nodes", "depth", "movetime", "tc"];

/// What was typed for the flags of `T`.
pub fn typed<T: Args>(matches: &ArgMatches) -> Vec<Given> {
    let mut given = Vec::new();
    for flag in definition::<T>().get_arguments() {
        let (id, Some(key)) = (flag.get_id().as_str(), flag.get_long()) else { continue };
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            given.extend(matches.get_raw(id).into_iter().flatten().map(|value| Given {
                key: key.to_owned(),
                value: value.to_string_lossy().into_owned(),
                place: format!("--{key}"),
            }));
        }
    }
    given
}

/// Each layer is laid over those before it. Keys are spelt as flags are, and those that `T` lacks
/// are passed over.
pub fn layered<T: Args>(layers: &[Vec<Given>]) -> Result<T> {
    let command = definition::<T>().no_binary_name(true);
    let is_list = |key: &str| {
        flag(&command, key).is_some_and(|it| matches!(it.get_action(), ArgAction::Append))
    };
    let kept = in_force(layers, is_list);
    let word = |Given { key, value, .. }: &Given| match flag(&command, key)?.get_action() {
        ArgAction::SetTrue => (value == "true").then(|| format!("--{key}")),
        _ => Some(format!("--{key}={value}")),
    };
    let words: Vec<_> = kept.into_iter().filter_map(word).collect();
    let parsed = command.try_get_matches_from(words).and_then(|it| T::from_arg_matches(&it));
    parsed.map_err(|error| Error::usage(summary(&error)))
}

/// The settings that no later layer replaces.
pub(crate) fn in_force(layers: &[Vec<Given>], is_list: impl Fn(&str) -> bool) -> Vec<&Given> {
    let mut kept = Vec::<&Given>::new();
    for layer in layers {
        let singles: Vec<_> = layer.iter().filter(|new| !is_list(&new.key)).collect();
        kept.retain(|old| {
            !singles.iter().any(|new| replaces(&new.key, &old.key) || excludes(new, &old.key))
        });
        kept.extend(layer);
    }
    kept
}

fn flag<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|flag| flag.get_long() == Some(key))
}

/// A setting for both sides also replaces an earlier one for one side.
fn replaces(new: &str, old: &str) -> bool {
    fn split(key: &str) -> (&str, &str) {
        key.split_once('-').filter(|(side, _)| ["dev", "base"].contains(side)).unwrap_or(("", key))
    }
    let ((new_side, new), (old_side, old)) = (split(new), split(old));
    let ends_clock = old == "virtual-nps" && new != "tc";
    (new_side.is_empty() || new_side == old_side)
        && (new == old || LIMITS.contains(&new) && (LIMITS.contains(&old) || ends_clock))
}

/// Whether a setting of a datagen cannot go with an earlier one of another flag.
fn excludes(new: &Given, old: &str) -> bool {
    let others: &[&str] = match &*new.key {
        "genfens" if new.value == "false" => &["genfens-args"],
        "genfens" => &["random-plies", "start-position", "max-opening-score"],
        "random-plies" => &["genfens", "genfens-args"],
        "start-position" => &["book", "book-plies"],
        "book" => &["start-position"],
        "soft-nodes" => &["nodes", "depth", "movetime", "tc", "virtual-nps"],
        "depth" | "movetime" | "tc" => &["soft-nodes"],
        _ => &[],
    };
    others.contains(&old)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Limits, PlayerSettings, parse};

    fn given(text: &str) -> Vec<Given> {
        let one = |word: &str| {
            let (key, value) = word.split_once('=').unwrap();
            Given { key: key.into(), value: value.into(), place: String::new() }
        };
        text.split_whitespace().map(one).collect()
    }

    #[test]
    fn a_later_setting_replaces_its_own_flag_and_those_that_it_excludes() {
        for (earlier, later, expected) in [
            ("tc=8+0.08 hash=16", "hash=64", "tc=8+0.08 hash=64"),
            ("tc=8+0.08 hash=16", "nodes=100", "nodes=100 hash=16"),
            ("tc=8 virtual-nps=1000", "depth=3", "depth=3"),
            ("tc=8 virtual-nps=1000", "tc=4", "tc=4 virtual-nps=1000"),
            ("nodes=5 bounds=0,3", "", "nodes=5"),
        ] {
            let limits: Limits = layered(&[given(earlier), given(later)]).unwrap();
            assert!(limits == parse(&given(expected)).unwrap(), "{earlier} under {later}");
        }
        assert!(replaces("tc", "dev-nodes") && !replaces("dev-tc", "tc"));
    }

    #[test]
    fn a_way_to_make_openings_replaces_the_others_unless_it_is_turned_off() {
        for (earlier, later, kept) in [
            ("random-plies=8 start-position=standard", "genfens=true", "genfens"),
            ("random-plies=8", "genfens=false", "random-plies genfens"),
            ("genfens=true genfens-args=x", "genfens=true", "genfens-args genfens"),
            ("genfens=true genfens-args=x", "random-plies=4", "random-plies"),
            (
                "book=a book-plies=4 tc=8",
                "start-position=frc soft-nodes=5",
                "start-position soft-nodes",
            ),
            ("soft-nodes=5", "nodes=9", "soft-nodes nodes"),
        ] {
            let layers = [given(earlier), given(later)];
            assert!(
                in_force(&layers, |_| false).iter().map(|it| &it.key).eq(kept.split(' ')),
                "{later}"
            );
        }
    }

    #[test]
    fn lists_add_up_in_order() {
        let settings: PlayerSettings = layered(&[given("set=a=1"), given("set=a=2")]).unwrap();
        assert_eq!(settings.set, ["a=1", "a=2"]);
    }
}
