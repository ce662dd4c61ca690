//! Which of a file's players is the one under test.

use std::collections::BTreeSet;

use super::pairs::Pairs;
use crate::failure::{Failure, Result};

const DEV_WORDS: [&str; 5] = ["candidate", "dev", "new", "patch", "test"];
const BASE_WORDS: [&str; 8] =
    ["base", "baseline", "old", "orig", "original", "ref", "reference", "stable"];
const TRUNK_WORDS: [&str; 2] = ["main", "master"];

/// How tools mark dev and base, whatever else is in the names: OpenBench, Fishtest and Rokade.
type Convention = (fn(&str, &str) -> bool, [&'static str; 2]);
const CONVENTIONS: [Convention; 3] = [
    (|name, mark| name.ends_with(mark), ["-dev", "-base"]),
    (|name, mark| name.starts_with(mark), ["New-", "Base-"]),
    (|name, mark| name.starts_with(mark), ["dev", "base"]),
];

/// What a player's name says of it, from the least likely to be dev to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Base,
    /// Such as `master`, or `base-tweak`.
    LikeBase,
    Unknown,
    Dev,
}

/// The player of this name, or else the only one whose name starts so.
pub(super) fn named(players: &[String], name: &str) -> Result<usize> {
    let mut fitting = (0..players.len()).filter(|&player| players[player].starts_with(name));
    let only = fitting.next().filter(|_| fitting.next().is_none());
    players.iter().position(|player| player == name).or(only).ok_or_else(|| {
        Failure::usage(format!("--dev {name:?} does not pick one of the players {players:?}"))
    })
}

/// Of the players whose names allow it, the one who has White first; and whether that is sure.
pub(super) fn likely(players: &[String], pairs: &Pairs) -> (usize, bool) {
    let playing: Vec<_> = pairs.groups().concat();
    let names: Vec<_> = playing.iter().map(|&player| players[player].as_str()).collect();
    let (candidates, is_sure) = candidates(&names);
    let candidates = candidates.into_iter().map(|at| playing[at]);
    (candidates.rev().max_by_key(|&player| pairs.lead(player)).unwrap_or(0), is_sure)
}

/// The names that may be dev's, and whether they leave no doubt.
fn candidates(names: &[&str]) -> (Vec<usize>, bool) {
    let all = || 0..names.len();
    for (has, marks) in CONVENTIONS {
        let [devs, bases] =
            marks.map(|mark| all().filter(|&at| has(names[at], mark)).collect::<Vec<_>>());
        if !devs.is_empty() && !bases.is_empty() {
            return (devs, true);
        }
    }
    let words = own_words(names);
    let has_release = words.iter().any(|own| role(own, false) == Role::Unknown && has_number(own));
    let roles: Vec<_> = words.iter().map(|own| role(own, has_release)).collect();
    // A name like dev's says nothing unless another is like base's: `dev` may well be the base.
    let has_base = roles.iter().any(|&role| role < Role::Unknown);
    let Some(&best) = roles.iter().max().filter(|_| has_base) else {
        return (all().collect(), false);
    };
    let found: Vec<_> = all().filter(|&at| roles[at] == best).collect();
    let is_sure = found.len() == 1 && roles.contains(&Role::Base);
    (found, is_sure)
}

/// `master` is the base against a patch, but may be dev against a release such as `v17`.
fn role(words: &[String], has_release: bool) -> Role {
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    if has(&BASE_WORDS) {
        let is_all = words.iter().all(|word| BASE_WORDS.contains(&word.as_str()));
        if is_all { Role::Base } else { Role::LikeBase }
    } else if has(&DEV_WORDS) {
        Role::Dev
    } else if has(&TRUNK_WORDS) && !has_release {
        Role::LikeBase
    } else {
        Role::Unknown
    }
}

fn has_number(words: &[String]) -> bool {
    words.iter().any(|word| word.starts_with(char::is_numeric))
}

/// The words of each name that not all names have, or all its words if that leaves none.
fn own_words(names: &[&str]) -> Vec<Vec<String>> {
    let all: Vec<_> = names.iter().map(|name| words(name)).collect();
    let own = |words: &BTreeSet<String>| {
        let is_own = |word: &&String| all.iter().any(|other| !other.contains(*word));
        let has_own = words.iter().any(|word| is_own(&word));
        words.iter().filter(|word| !has_own || is_own(word)).cloned().collect()
    };
    all.iter().map(own).collect()
}

/// `EngineBase_v2` has `engine`, `base`, `v` and `2`.
fn words(name: &str) -> BTreeSet<String> {
    let chars: Vec<_> = name.chars().collect();
    let goes_on = |a: &char, b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = chars.chunk_by(goes_on).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::candidates;

    #[test]
    fn base_is_never_taken_for_dev() {
        for [base, dev] in [
            ["base", "dev"],
            ["Base-5d6e7f8", "New-1a2b3c4"],
            ["Base-dev", "New-master"],
            ["New-base", "New-dev"],
            ["devil-base", "devil-dev"],
            ["Weiss_BASE", "Weiss_lmr"],
            ["baseline", "lmr"],
            ["baseline2", "devel"],
            ["old", "new"],
            ["sf-master", "sf-patch2"],
            ["sf_base_avx2", "sf_dev_avx2"],
            ["sf_master_avx2", "sf_lmr_avx2"],
            ["EngineBase", "EngineNew"],
            ["Stockfish base-20231201-1234abcd", "Stockfish dev-20240101-abcdef12"],
            ["test-base", "lmr"],
            ["old", "lmr"],
            ["v1-old", "v2"],
            ["master", "lmr"],
            ["main", "basement"],
            ["base", "master"],
            ["base", "base-tweak"],
            ["stable", "dev"],
            ["ref", "new"],
        ] {
            let found = [candidates(&[base, dev]).0, candidates(&[dev, base]).0];
            assert_eq!(found, [[1], [0]], "{base} and {dev}");
        }
    }

    #[test]
    fn a_base_word_among_others_leaves_a_doubt() {
        assert_eq!(candidates(&["old-history-fix", "test"]), (vec![1], false));
        assert_eq!(candidates(&["sf-old", "sf-test"]), (vec![1], true));
    }

    #[test]
    fn names_that_may_be_either_side_decide_nothing() {
        for names in [
            ["lmr", "develop"],
            ["lmr", "dev"],
            ["master", "v17"],
            ["base1", "base2"],
            ["base-tweak", "master"],
            ["main-search", "dev-old"],
            ["a", "b"],
        ] {
            assert_eq!(candidates(&names), (vec![0, 1], false), "{names:?}");
        }
    }
}
