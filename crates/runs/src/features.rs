//! What a run uses that some version of Rokade may lack.
//!
//! A program ignores the fields of a message that it does not know, so an old one would play the
//! wrong game in silence. Each setting that matters is therefore a feature, which workers and
//! coordinators declare by name.

use std::fmt;

/// A kind of run or a setting that a coordinator or a worker must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Runs of more than two players.
    Tournament,
    /// Pairs that bring their own values.
    Tune,
    /// Single games.
    Datagen,
    /// UCI programs.
    External,
    /// Programs that are built from source.
    Builds,
    /// Adjudication by tables.
    Syzygy,
    /// A clock that is charged for nodes.
    VirtualClock,
    /// Subfolders in an engine's folder.
    Folders,
    /// Pairs whose players have the changes of several tests.
    Share,
    /// Runs that drop their worse players round by round.
    Race,
    /// Tests that the coordinator starts one after another.
    Stages,
    /// Saying which options an engine has, outside any run.
    Describe,
    /// Keeping books and networks under a name.
    Files,
    /// Notes, edits, approvals, diffs, and the newer filters of runs and games.
    Review,
    /// Runs that only some machines may play.
    Requirements,
    /// Clocks that are scaled by the speed of an external engine.
    EngineSpeed,
    /// Openings that workers make, soft node limits, and pruning a part of a datagen.
    TrainingData,
}

/// Each feature with its name in the protocol, which never changes.
const NAMES: &[(Feature, &str)] = &[
    (Feature::Tournament, "tournament"),
    (Feature::Tune, "tune"),
    (Feature::Datagen, "datagen"),
    (Feature::External, "external"),
    (Feature::Builds, "builds"),
    (Feature::Syzygy, "syzygy"),
    (Feature::VirtualClock, "virtual-clock"),
    (Feature::Folders, "folders"),
    (Feature::Share, "share"),
    (Feature::Race, "race"),
    (Feature::Stages, "stages"),
    (Feature::Describe, "describe"),
    (Feature::Files, "files"),
    (Feature::Review, "review"),
    (Feature::Requirements, "requirements"),
    (Feature::EngineSpeed, "engine-speed"),
    (Feature::TrainingData, "training-data"),
];

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Features(u64);

impl Features {
    /// Those of version 0.1.0, which has them without saying so. This set never grows.
    const UNDECLARED: Self = Self::of(&[
        Feature::Tournament,
        Feature::Tune,
        Feature::Datagen,
        Feature::External,
        Feature::Builds,
        Feature::Syzygy,
        Feature::VirtualClock,
    ]);

    /// Those that leave no trace in a job, so that any worker will do.
    const COORDINATOR_ONLY: Self = Self::of(&[Feature::Tournament, Feature::Race, Feature::Stages]);

    /// Just these.
    pub const fn of(features: &[Feature]) -> Self {
        match features {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// All that this build has.
    pub fn current() -> Self {
        NAMES.iter().map(|&(feature, _)| feature).collect()
    }

    /// What a peer has that declares these names. Names from later versions are passed over.
    pub fn declared(names: &[String]) -> Self {
        if names.is_empty() {
            return Self::UNDECLARED;
        }
        let named = NAMES.iter().filter(|(_, name)| names.iter().any(|it| it == name));
        named.map(|&(feature, _)| feature).collect()
    }

    /// Those of these names that this build does not know.
    pub fn unknown(mut names: Vec<String>) -> Vec<String> {
        names.retain(|name| NAMES.iter().all(|(_, known)| known != name));
        names
    }

    /// Refuses a run that uses any `unknown` feature.
    pub fn check_known(unknown: &[String]) -> crate::Result {
        let Some(name) = unknown.first() else { return Ok(()) };
        Err(crate::Error::Invalid(format!(
            "the run uses the feature {name:.64?}, which this version of Rokade lacks; upgrade it"
        )))
    }

    /// Those of them that a spec has to name, as not every version has them.
    pub const fn added_later(self) -> Self {
        self.without(Self::UNDECLARED)
    }

    /// Their names in the protocol.
    pub fn names(self) -> Vec<String> {
        let own = NAMES.iter().filter(|&&(feature, _)| self.contains(feature));
        own.map(|&(_, name)| name.to_owned()).collect()
    }

    /// Whether it has this one.
    pub const fn contains(self, feature: Feature) -> bool {
        self.0 & 1 << feature as u32 != 0
    }

    /// Whether it has none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those of both sets.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that `other` lacks.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Those of them that a worker must have too.
    pub(crate) const fn of_workers(self) -> Self {
        self.without(Self::COORDINATOR_ONLY)
    }

    /// A bit for each, as the scheduler takes them. The bits are neither sent nor stored.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The set that gave these [`bits`](Self::bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        features.into_iter().fold(Self::default(), |all, one| all.with(Self::of(&[one])))
    }
}

/// Such as `the feature tune`, or `the features external, builds`.
impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.names();
        write!(f, "the feature{} {}", if names.len() == 1 { "" } else { "s" }, names.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_declares_nothing_is_the_first_release() {
        let names = "tournament tune datagen external builds syzygy virtual-clock";
        assert_eq!(Features::declared(&[]).names().join(" "), names);
    }

    #[test]
    fn a_peer_has_only_what_it_declares() {
        let theirs = Features::declared(&["tune".into(), "from-the-future".into()]);
        let needed = Features::of(&[Feature::Tune, Feature::External, Feature::Builds]);
        assert_eq!(needed.without(theirs).to_string(), "the features external, builds");
        assert_eq!(Features::declared(&Features::current().names()), Features::current());
    }
}
