//! Which of a file's players is the one under test.

use super::pairs::Pairs;
use crate::failure::{Failure, Result};

/// What a player's name says of it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Dev,
    Base,
    /// Such as `master`, which is the base against a patch, but dev against an old release.
    Trunk,
}

/// The player of this name, or else the only one whose name starts so.
pub(super) fn named(players: &[String], name: &str) -> Result<usize> {
    let mut fitting = (0..players.len()).filter(|&player| players[player].starts_with(name));
    let only = fitting.next().filter(|_| fitting.next().is_none());
    players.iter().position(|player| player == name).or(only).ok_or_else(|| {
        Failure::usage(format!("--dev {name:?} does not pick one of the players {players:?}"))
    })
}

/// Of the players whose names allow it, the one who has White first.
pub(super) fn likely(players: &[String], pairs: &Pairs) -> usize {
    let playing: Vec<_> = pairs.groups().concat();
    let names: Vec<_> = playing.iter().map(|&player| players[player].as_str()).collect();
    let candidates = candidates(&names).into_iter().map(|at| playing[at]);
    candidates.rev().max_by_key(|&player| pairs.lead(player)).unwrap_or(0)
}

/// A name like dev's says nothing unless another is like base's: `develop` may well be the base.
fn candidates(names: &[&str]) -> Vec<usize> {
    let all = || 0..names.len();
    // OpenBench writes `ENGINE-dev` and `ENGINE-base`, whatever the engine is called.
    let ending = |end| all().filter(|&at| names[at].ends_with(end)).collect::<Vec<_>>();
    let roles: Vec<_> = names.iter().map(|name| role(name)).collect();
    let has = |role| roles.contains(&Some(role));
    if !ending("-dev").is_empty() && !ending("-base").is_empty() {
        ending("-dev")
    } else if has(Role::Dev) && (has(Role::Base) || has(Role::Trunk)) {
        all().filter(|&at| roles[at] == Some(Role::Dev)).collect()
    } else {
        let others: Vec<_> = all().filter(|&at| roles[at] != Some(Role::Base)).collect();
        if others.is_empty() { all().collect() } else { others }
    }
}

/// By the first word, as in Fishtest's `New-COMMIT` and `Base-COMMIT`, or else by the last.
fn role(name: &str) -> Option<Role> {
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let of_word = |word: &str| match word {
        "new" | "patch" | "test" | "candidate" => Some(Role::Dev),
        "old" | "main" | "master" => Some(Role::Trunk),
        _ if word.starts_with("dev") => Some(Role::Dev),
        _ => word.starts_with("base").then_some(Role::Base),
    };
    words.next().and_then(of_word).or_else(|| words.next_back().and_then(of_word))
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
            ["old", "new"],
            ["sf-master", "sf-patch2"],
        ] {
            assert_eq!([candidates(&[base, dev]), candidates(&[dev, base])], [[1], [0]], "{dev}");
        }
    }

    #[test]
    fn names_that_may_be_either_side_decide_nothing() {
        for names in [["lmr", "develop"], ["master", "v17"], ["base1", "base2"], ["a", "b"]] {
            assert_eq!(candidates(&names), [0, 1], "{names:?}");
        }
    }
}
