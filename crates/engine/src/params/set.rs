//! A value for every parameter.

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use super::{ParamError, RETIRED, all, index_of, knobs::Knobs, weights};

/// A value for every parameter, each within its range. Cloning is cheap.
///
/// ```
/// use rokade_engine::ParamSet;
///
/// let mut params = ParamSet::default();
/// params.set("material.knight.mg", 340)?;
/// assert_eq!(params.get("material.knight.mg"), Some(340));
/// assert!(params.set("material.knight.mg", 9_000).is_err());
/// # Ok::<(), rokade_engine::ParamError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ParamSet {
    /// In the order of [`all`].
    values: Arc<[i32]>,
}

impl Default for ParamSet {
    fn default() -> Self {
        static DEFAULT: LazyLock<ParamSet> =
            LazyLock::new(|| ParamSet::of(all().iter().map(|info| info.default)));
        DEFAULT.clone()
    }
}

impl ParamSet {
    /// `values` are in the order of [`all`].
    pub(super) fn of(values: impl Iterator<Item = i32>) -> Self {
        Self { values: values.collect() }
    }

    /// The default search with an evaluation of material only, at 100, 300, 300, 500 and 900.
    pub fn textbook() -> Self {
        let searching = |name: &str| name.starts_with("search.");
        let mut values: Vec<_> =
            all().iter().map(|info| if searching(info.name) { info.default } else { 0 }).collect();
        for (piece, value) in weights::TEXTBOOK.into_iter().enumerate() {
            values[2 * weights::MATERIAL.at(piece).0..][..2].fill(value);
        }
        Self { values: values.into() }
    }

    /// The value of a parameter, if there is one of this name.
    pub fn get(&self, name: &str) -> Option<i32> {
        index_of(name).map(|index| self.values[index])
    }

    /// Changes one value. An error leaves the set as it was.
    pub fn set(&mut self, name: &str, value: i64) -> Result<(), ParamError> {
        let index = index_of(name).ok_or_else(|| ParamError::unknown(name))?;
        let &super::ParamInfo { name, min, max, .. } = &all()[index];
        let within = i32::try_from(value).ok().filter(|value| (min..=max).contains(value));
        Arc::make_mut(&mut self.values)[index] =
            within.ok_or(ParamError::OutOfRange { name, value, min, max })?;
        Ok(())
    }

    /// Every name with its value, in the order of [`all`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'static str, i32)> {
        all().iter().zip(self.values.iter()).map(|(info, &value)| (info.name, value))
    }

    /// A set from values that this or an earlier version stored, with a warning for each retired
    /// name among them. Parameters that are missing take their defaults.
    pub fn from_stored(
        values: impl IntoIterator<Item = (impl AsRef<str>, i32)>,
    ) -> Result<(Self, Vec<String>), ParamError> {
        Self::default().restored(values)
    }

    pub(super) fn restored(
        mut self,
        values: impl IntoIterator<Item = (impl AsRef<str>, i32)>,
    ) -> Result<(Self, Vec<String>), ParamError> {
        let mut warnings = Vec::new();
        for (name, value) in values {
            warnings.extend(self.restore(name.as_ref(), value.into(), RETIRED)?);
        }
        Ok((self, warnings))
    }

    /// Like [`Self::set`], but a retired name gives a warning instead of an error.
    pub(super) fn restore(
        &mut self,
        name: &str,
        value: i64,
        retired: &[&str],
    ) -> Result<Option<String>, ParamError> {
        if retired.contains(&name) {
            return Ok(Some(format!("`{name}` is no longer a parameter, and is ignored")));
        }
        self.set(name, value).map(|()| None)
    }

    /// This set with every pruning and reduction turned off, so that no mate is missed.
    pub(crate) fn full_width(&self) -> Self {
        let value = |(info, &value): (&super::ParamInfo, &i32)| match info.name.rsplit('.').next() {
            Some("max_depth") => info.min,
            Some("min_depth") => info.max,
            _ => value,
        };
        Self::of(all().iter().zip(self.values.iter()).map(value))
    }

    /// The middlegame and endgame value of each weight.
    pub(crate) fn weights(&self) -> &[[i32; 2]] {
        self.values[..2 * weights::COUNT].as_chunks().0
    }

    pub(crate) fn knobs(&self) -> Knobs {
        Knobs::new(&self.values[2 * weights::COUNT..])
    }
}

/// Shows only the values that differ from the defaults.
impl fmt::Debug for ParamSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changed = self.iter().zip(all()).filter(|((_, value), info)| *value != info.default);
        f.write_str("ParamSet ")?;
        f.debug_map().entries(changed.map(|(entry, _)| entry)).finish()
    }
}
