//! The shape of a declaration of evaluation weights.

use std::{collections::HashMap, sync::LazyLock};

use rokade_chess::Square;

use super::ParamInfo;

/// Weights that share a name and a meaning, such as a knight's bonus on each square.
pub(crate) struct Family {
    pub name: &'static str,
    pub members: Members,
    pub description: &'static str,
    /// The bounds of the member with this key: see [`Members`].
    pub bounds: fn(usize) -> Bounds,
}

/// What tells the members of a family apart.
#[derive(Clone, Copy)]
pub(crate) enum Members {
    /// The family has one member, with the key 0.
    One,
    /// Kinds of piece, from the first key to the last; a key is a `Piece::index`.
    Pieces(usize, usize),
    /// Numbers, from the first to the last.
    Numbers(usize, usize),
    /// The files a to d, with the keys 0 to 3.
    Files,
    /// The squares of files a to d from the first rank to the last, both counted from 0. A key is
    /// four times the rank plus the file.
    Squares(usize, usize),
    /// Places as a king sees them, with the keys of [`offset_key`].
    Offsets,
}

/// A place this many files to either side of a king, or more, is the last that has a key.
const ASIDE: i32 = 4;
/// The same for ranks behind the king, and in front of it.
const BEHIND: i32 = 3;
const AHEAD: i32 = 5;

/// The key of a place that is so many files from a king, and so many ranks in front of it.
pub(crate) const fn offset_key(files: i32, ranks: i32) -> usize {
    let files = if files.abs() > ASIDE { ASIDE } else { files.abs() };
    let ranks = if ranks > AHEAD {
        AHEAD
    } else if ranks < -BEHIND {
        -BEHIND
    } else {
        ranks
    };
    ((ranks + BEHIND) * (ASIDE + 1) + files) as usize
}

impl Members {
    pub const fn keys(self) -> std::ops::Range<usize> {
        match self {
            Self::One => 0..1,
            Self::Files => 0..4,
            Self::Pieces(first, last) | Self::Numbers(first, last) => first..last + 1,
            Self::Squares(first, last) => 4 * first..4 * last + 4,
            Self::Offsets => 0..offset_key(ASIDE, AHEAD) + 1,
        }
    }

    fn label(self, key: usize) -> String {
        match self {
            Self::One => String::new(),
            Self::Pieces(..) => [".pawn", ".knight", ".bishop", ".rook", ".queen"][key].into(),
            Self::Numbers(..) => format!(".{key}"),
            Self::Files => [".a", ".b", ".c", ".d"][key].into(),
            Self::Squares(..) => format!(".{}", Square::new(key as u8 % 4, key as u8 / 4)),
            Self::Offsets => {
                let (files, ranks) = (key as i32 % (ASIDE + 1), key as i32 / (ASIDE + 1) - BEHIND);
                let way = if ranks < 0 { "back" } else { "front" };
                format!(".side{files}.{way}{}", ranks.abs())
            }
        }
    }
}

/// The range and step of both values of one weight, in centipawns.
pub(crate) struct Bounds {
    pub min: i32,
    pub max: i32,
    pub step: i32,
}

impl Family {
    /// Called once in a process, so the names may live for ever.
    pub fn params(&self) -> impl Iterator<Item = ParamInfo> {
        self.members.keys().flat_map(move |key| {
            let Bounds { min, max, step } = (self.bounds)(key);
            let label = self.members.label(key);
            [(".mg", " (middlegame)"), (".eg", " (endgame)")].map(|(end, phase)| {
                let name = [self.name, &label, end].concat().leak();
                let description = [self.description, phase].concat().leak();
                let default = stored_default(name).unwrap_or(0.clamp(min, max));
                ParamInfo { name, default, min, max, step, description }
            })
        })
    }
}

/// The default weights, as [`ParamSet::to_toml`](super::ParamSet::to_toml) writes a set. A weight
/// that it lacks starts at zero.
const DEFAULTS: &str = include_str!("default.toml");

fn stored_default(name: &str) -> Option<i32> {
    static VALUES: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| plain_values(DEFAULTS));
    VALUES.get(name).copied()
}

/// Every process pays for this, so it reads plain lines and not all of TOML. Tests compare the two.
pub(super) fn plain_values(file: &str) -> HashMap<&str, i32> {
    let lines = file.lines().filter_map(|line| line.split_once(" = "));
    lines.filter_map(|(name, value)| Some((name, value.parse().ok()?))).collect()
}

/// The place of one weight among all. Its two parameters are at twice that and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term(pub usize);

/// Where a family's weights are.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    start: usize,
    first_key: usize,
}

impl Terms {
    pub const fn of(families: &[Family], index: usize) -> Self {
        let start = count(families.split_at(index).0);
        Self { start, first_key: families[index].members.keys().start }
    }

    /// The member with this key.
    #[inline(always)]
    pub const fn at(self, key: usize) -> Term {
        Term(self.start + key - self.first_key)
    }
}

/// The number of weights in these families.
pub(crate) const fn count(families: &[Family]) -> usize {
    let (mut total, mut rest) = (0, families);
    while let [family, others @ ..] = rest {
        total += family.members.keys().end - family.members.keys().start;
        rest = others;
    }
    total
}

/// Declares the families, and for each a constant that finds its weights.
macro_rules! families {
    ($($constant:ident = $name:literal, $members:expr, $bounds:expr, $description:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($constant),* }

        pub(super) const FAMILIES: &[Family] = &[$(
            Family { name: $name, members: $members, description: $description, bounds: $bounds }
        ),*];

        $(pub(crate) const $constant: Terms = Terms::of(FAMILIES, Order::$constant as usize);)*
    };
}

pub(super) use families;

#[cfg(test)]
mod tests {
    use crate::ParamSet;

    /// Also fails if the file names a knob with another value than `knobs.rs` gives it.
    #[test]
    fn file_of_defaults_is_the_default_set() {
        let stored = ParamSet::from_toml(super::DEFAULTS.as_bytes());
        assert_eq!(stored, Ok((ParamSet::default(), vec![])), "default.toml disagrees");
    }
}
