//! What a shared test tests: new values, or another commit, on top of base.

use std::collections::{BTreeSet, HashMap, HashSet};

use rokade_arena::{self as arena, PlayerEngine};
use rokade_engine::ParamSet;

use crate::check::check_option;
use crate::{Engine, Error, ExternalEngine, Patch, Player, RequestedPlayer, Result, check_text};

/// A job carries the changes of all that play in it, and must fit a message. Those of the embedded
/// engine need no limit, since no two that play together set the same parameter.
const MAX_BYTES: usize = 48 << 10;
/// Refused changes that one error names.
const FAULTS_NAMED: usize = 10;

/// New values for some parameters of the embedded engine, or new options or source for another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// For people to read.
    pub label: String,
    /// Each name with its value, as a person would type it.
    pub settings: Vec<(String, String)>,
    /// Set if it is another commit than base's. Only a test that is shared by itself has one.
    pub patch: Option<Patch>,
}

impl Change {
    /// One that only gives values.
    pub const fn new(label: String, settings: Vec<(String, String)>) -> Self {
        Self { label, settings, patch: None }
    }
    /// All in which `dev` differs from `base`. Refuses what two sides cannot take by turns.
    pub fn between(dev: &Player<ParamSet>, base: &Player<ParamSet>) -> Result<Self> {
        if dev.outline() != base.outline() {
            return Err(Error::invalid(
                "shared games need the same engine, limit, threads and hash size on both sides",
            ));
        }
        let engines = dev.external().zip(base.external());
        let patch =
            engines.and_then(|(dev, base)| dev.as_patch_on(base).patches().first().cloned());
        let settings = match (&dev.engine, &base.engine) {
            (Engine::Embedded(dev), _) => {
                dev.iter().map(|(name, value)| (name.to_owned(), value.to_string())).collect()
            }
            (Engine::External(dev), Engine::External(base)) => options_between(dev, base)?,
            (Engine::External(_), Engine::Embedded(_)) => Vec::new(),
        };
        let change = Self { label: dev.label.clone(), settings, patch };
        let change = change.beyond(base).and_then(Self::unless_empty);
        change.map_err(|cause| Error::Invalid(format!("dev cannot share games: {cause}")))
    }

    /// Checks its values, and drops those that `base` has already.
    pub fn on(self, base: &Player<ParamSet>) -> Result<Self> {
        if self.settings.is_empty() {
            return Err(Error::invalid("it is empty"));
        }
        self.without_patch()?.beyond(base)?.unless_empty()
    }

    fn unless_empty(self) -> Result<Self> {
        let change = Some(self).filter(|it| !it.settings.is_empty() || it.patch.is_some());
        change.ok_or_else(|| Error::invalid("it is the same as base"))
    }

    fn without_patch(self) -> Result<Self> {
        match self.patch {
            Some(_) => Err(Error::invalid("it is a commit; `rokade test` takes those")),
            None => Ok(self),
        }
    }

    /// [`on`](Self::on), but nothing need be left of it.
    fn beyond(self, base: &Player<ParamSet>) -> Result<Self> {
        check_text("its label", &self.label)?;
        let mut seen = HashSet::new();
        if let Some(name) = self.names().find(|name| !seen.insert(name.clone())) {
            return Err(Error::Invalid(format!("it sets {name:.200} twice")));
        }
        let mut settings = Vec::new();
        match &base.engine {
            Engine::Embedded(base) => {
                let mut params = base.clone();
                for (name, value) in self.settings {
                    let value = set_parameter(&mut params, &name, &value)?;
                    if params.get(&name) != base.get(&name) {
                        settings.push((name, value.to_string()));
                    }
                }
            }
            Engine::External(base) => {
                let options = base.options_by_name();
                for (name, value) in self.settings {
                    check_option(&name, &value)?;
                    let held = options.get(&name.to_ascii_lowercase());
                    if held.is_none_or(|held| held.value != value) {
                        settings.push((name, value));
                    }
                }
                if settings.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>()
                    > MAX_BYTES
                {
                    return Err(Error::Invalid(format!(
                        "it takes more than {} KiB",
                        MAX_BYTES >> 10
                    )));
                }
            }
        }
        Ok(Self { settings, ..self })
    }

    /// [`on`](Self::on) for a list, in which no change may come twice. `place` says where the one
    /// with some index came from, such as `changes.txt, line 7`.
    pub fn all_on(
        changes: Vec<Self>,
        base: &Player<ParamSet>,
        place: impl Fn(usize) -> String,
    ) -> Result<Vec<Self>> {
        Self::all(changes, |change| change.on(base), place)
    }

    /// The same for the variants of a race, of which one may be equal to base.
    pub fn variants_on(
        variants: Vec<Self>,
        base: &Player<ParamSet>,
        place: impl Fn(usize) -> String,
    ) -> Result<Vec<Self>> {
        Self::all(variants, |variant| variant.without_patch()?.beyond(base), place)
    }

    fn all(
        changes: Vec<Self>,
        check: impl Fn(Self) -> Result<Self>,
        place: impl Fn(usize) -> String,
    ) -> Result<Vec<Self>> {
        let (mut firsts, mut faults, mut sound) = (HashMap::new(), Vec::new(), Vec::new());
        for (at, change) in changes.into_iter().enumerate() {
            let label = format!("{:.60}", change.label);
            let checked = check(change).and_then(|change| {
                let values = change.settings.iter().map(|(_, value)| plainly(value));
                let settings: BTreeSet<_> = change.names().zip(values).collect();
                match *firsts.entry(settings).or_insert(at) {
                    first if first == at => Ok(change),
                    first => Err(Error::Invalid(format!("it repeats {}", place(first)))),
                }
            });
            match checked {
                Ok(change) => sound.push(change),
                Err(cause) => faults.push(format!("{} ({label:?}): {cause}", place(at))),
            }
        }
        if let more @ 1.. = faults.len().saturating_sub(FAULTS_NAMED) {
            faults.truncate(FAULTS_NAMED);
            faults.push(format!("and {more} more"));
        }
        if faults.is_empty() { Ok(sound) } else { Err(Error::Invalid(faults.join("; "))) }
    }

    /// What it sets, in lower case. Two changes that share a name never play in the same pair.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|(name, _)| name.to_ascii_lowercase())
    }

    /// Makes this change to a player for a new run. It must have passed [`on`](Self::on).
    pub fn make(&self, player: &mut RequestedPlayer) {
        let settings = self.settings.iter().map(|(name, value)| (name.as_str(), value.clone()));
        match &mut player.engine {
            Engine::Embedded(parameters) => parameters.changes.extend(
                settings.filter_map(|(name, value)| Some((name.to_owned(), value.parse().ok()?))),
            ),
            Engine::External(engine) => engine.set_options(settings),
        }
    }

    /// Gives a player these values for one pair. A patch is built in before: see [`Job::by_builds`].
    ///
    /// [`Job::by_builds`]: crate::Job::by_builds
    pub(crate) fn seat(&self, player: &mut arena::Player) -> Result {
        match &mut player.engine {
            PlayerEngine::Embedded(params) => {
                for (name, value) in &self.settings {
                    set_parameter(params, name, value)?;
                }
            }
            PlayerEngine::Uci(engine) => {
                let names: HashSet<_> = self.names().collect();
                engine.options.retain(|(name, _)| !names.contains(&name.to_ascii_lowercase()));
                engine.options.extend_from_slice(&self.settings);
            }
        }
        Ok(())
    }
}

/// One spelling for each whole number.
fn plainly(value: &str) -> String {
    value.parse::<i64>().map_or_else(|_| value.to_owned(), |number| number.to_string())
}

fn set_parameter(params: &mut ParamSet, name: &str, value: &str) -> Result<i64> {
    let not_whole =
        |_| Error::Invalid(format!("{name:.200} takes a whole number, not {value:.40?}"));
    let value = value.trim().parse().map_err(not_whole)?;
    params.set(name, value).map(|()| value).map_err(Error::invalid)
}

fn options_between(dev: &ExternalEngine, base: &ExternalEngine) -> Result<Vec<(String, String)>> {
    let bare = |engine: &ExternalEngine| {
        let mut engine = engine.as_patch_on(base).patched(Vec::new()).anonymous();
        engine.options.clear();
        engine
    };
    if bare(dev) != bare(base) {
        return Err(Error::invalid(
            "shared games need the same program on both sides; only its options or its commit may differ",
        ));
    }
    let (own, held) = (dev.options_by_name(), base.options_by_name());
    if let Some(lost) =
        base.options.iter().find(|it| !own.contains_key(&it.name.to_ascii_lowercase()))
    {
        let name = &lost.name;
        return Err(Error::Invalid(format!(
            "only base sets {name}; for shared games, give dev a value too"
        )));
    }
    let mut settings = Vec::new();
    for option in &dev.options {
        let held = held.get(&option.name.to_ascii_lowercase()).and_then(|it| it.file.as_ref());
        if option.file.as_ref() != held {
            let name = &option.name;
            return Err(Error::Invalid(format!(
                "{name} names another file for dev than for base, which shared games cannot do"
            )));
        }
        if held.is_none() {
            settings.push((option.name.clone(), option.value.clone()));
        }
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use rokade_engine::params;

    use super::*;
    use crate::check::samples::*;

    fn change(text: &str) -> Change {
        let settings = text.split(',').filter_map(|it| it.split_once('='));
        let settings = settings.map(|(name, value)| (name.into(), value.into())).collect();
        Change::new(text.to_owned(), settings)
    }

    fn with_options(text: &str) -> Player<ParamSet> {
        let mut engine = program("linux-x86_64");
        let Change { settings, .. } = change(text);
        engine.set_options(settings.iter().map(|(name, value)| (&**name, value.clone())));
        player("it", Engine::External(engine))
    }

    #[test]
    fn a_change_is_what_differs_from_base() {
        let (info, base) =
            (&params::all()[0], player("base", Engine::Embedded(ParamSet::default())));
        let mut params = ParamSet::default();
        params.set(info.name, info.max.into()).unwrap();
        let found = Change::between(&player("dev", Engine::Embedded(params)), &base).unwrap();
        assert_eq!(found.settings, [(info.name.to_owned(), info.max.to_string())]);
        assert_refused(Change::between(&base, &base).map(drop), "the same as base");

        let found = Change::between(&with_options("a=1,B=3,c=4"), &with_options("A=1,b=2"));
        assert_eq!(found.unwrap().settings, change("B=3,c=4").settings);
    }

    #[test]
    fn what_cannot_go_to_either_side_is_refused() {
        let between = |dev, base| Change::between(&dev, &base).map(drop);
        let base = || with_options("a=1");
        assert_refused(between(with_options("b=1"), base()), "only base sets a");
        assert_refused(between(with_options(""), with_options("")), "the same as base");
        assert_refused(between(Player { threads: 2, ..with_options("a=2") }, base()), "threads");
        let other = player("it", Engine::External(program("linux-aarch64")));
        assert_refused(between(other, with_options("")), "the same program");
    }

    #[test]
    fn each_faulty_change_of_a_list_is_named_with_its_place() {
        let changes = ["a=2,b=3", "", "a=1", "B=03,A=2", "c=1,C=2", "Hash=1", "d=1"].map(change);
        let checked = Change::all_on(changes.into(), &with_options("a=1"), |at| format!("#{at}"));
        let faults = checked.unwrap_err().to_string();
        let expected = [
            r#"#1 (""): it is empty"#,
            r#"#2 ("a=1"): it is the same as base"#,
            r#"#3 ("B=03,A=2"): it repeats #0"#,
            r#"#4 ("c=1,C=2"): it sets c twice"#,
            r#"#5 ("Hash=1"): Hash is set by the player's threads and hash size"#,
        ];
        assert_eq!(faults, expected.join("; "));
    }
}
