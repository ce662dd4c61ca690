//! The parameters of version 0.1.0, with which this build still plays exactly as that version did.
//!
//! That holds because every later parameter does nothing at 0.

use std::{collections::HashMap, sync::LazyLock};

use super::{ParamError, ParamInfo, ParamSet, all, family::plain_values};

/// That version's `default` set. It never changes.
const V0_1: &str = include_str!("v0.1.toml");
static VALUES: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| plain_values(V0_1));

impl ParamInfo {
    /// Whether version 0.1.0 had this parameter.
    pub fn is_of_v0_1(&self) -> bool {
        VALUES.contains_key(self.name)
    }
}

impl ParamSet {
    /// The defaults of version 0.1.0, with every later parameter turned off.
    pub fn v0_1() -> Self {
        static SET: LazyLock<ParamSet> = LazyLock::new(|| {
            ParamSet::of(all().iter().map(|info| VALUES.get(info.name).copied().unwrap_or(0)))
        });
        SET.clone()
    }

    /// Whether every parameter that came after version 0.1.0 is turned off.
    pub fn is_of_v0_1(&self) -> bool {
        self.iter().all(|(name, value)| value == 0 || VALUES.contains_key(name))
    }

    /// The set that plays as these values did in the version that wrote them all down. Unlike in
    /// [`Self::from_stored`], a parameter that this version added is turned off.
    pub fn from_pinned(
        values: impl IntoIterator<Item = (impl AsRef<str>, i32)>,
    ) -> Result<(Self, Vec<String>), ParamError> {
        Self::v0_1().restored(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_values_and_zero_for_later_ones_are_within_their_ranges() {
        let set = ParamSet::v0_1();
        assert_eq!(ParamSet::from_stored(set.iter()), Ok((set, vec![])));
    }

    #[test]
    fn no_released_name_is_lost() {
        let (from_file, warnings) = ParamSet::from_toml(V0_1.as_bytes()).unwrap();
        let names: Vec<_> = plain_values(V0_1).into_keys().filter(|&it| it != "format").collect();
        assert_eq!((names.len(), warnings), (1_112, vec![]));
        assert!(names.iter().all(|name| from_file.get(name) == ParamSet::v0_1().get(name)));
    }
}
