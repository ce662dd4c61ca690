//! The engine's parameters: every weight of the evaluation and every margin of the search.
//!
//! Each is declared once, in `weights.rs` or `knobs.rs`. Names are permanent, and none is a dotted
//! prefix of another, so they nest in TOML. A new parameter must do nothing at 0: see `released.rs`.
//!
//! ```
//! use rokade_engine::params;
//!
//! let names: Vec<_> = params::select("material.knight.*").iter().map(|info| info.name).collect();
//! assert_eq!(names, ["material.knight.mg", "material.knight.eg"]);
//! ```

mod error;
mod family;
mod file;
pub(crate) mod knobs;
mod released;
mod set;
pub(crate) mod weights;

use std::{collections::HashMap, sync::LazyLock};

pub use error::ParamError;
pub(crate) use error::excerpt;
pub use file::{MAX_FILE_BYTES, read_toml};
pub use set::ParamSet;

/// Names that earlier versions had. Stored sets and files may still hold them; never reuse one.
const RETIRED: &[&str] = &[];

/// The declaration of one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// The dotted name.
    pub name: &'static str,
    /// The value in the `default` set.
    pub default: i32,
    /// The least value allowed.
    pub min: i32,
    /// The greatest value allowed.
    pub max: i32,
    /// A change that is small but shows in play, for tuning.
    pub step: i32,
    /// What it means, in one line.
    pub description: &'static str,
}

/// Every parameter: the weights, each as middlegame and endgame value, and then the knobs.
pub fn all() -> &'static [ParamInfo] {
    static ALL: LazyLock<Vec<ParamInfo>> = LazyLock::new(|| {
        let weights = weights::FAMILIES.iter().flat_map(family::Family::params);
        weights.chain(knobs::DECLARED.iter().cloned()).collect()
    });
    &ALL
}

/// The parameters whose whole name fits `pattern`, in which `*` stands for any text, dots included.
pub fn select(pattern: &str) -> Vec<&'static ParamInfo> {
    all().iter().filter(|info| fits(pattern, info.name)).collect()
}

/// Whether the whole of `name` fits `pattern`, as in [`select`].
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let rest = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| {
        middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
    })
    .is_some()
}

/// The place of a name in [`all`].
fn index_of(name: &str) -> Option<usize> {
    static INDEX: LazyLock<HashMap<&str, usize>> =
        LazyLock::new(|| all().iter().zip(0..).map(|(info, index)| (info.name, index)).collect());
    INDEX.get(name).copied()
}
