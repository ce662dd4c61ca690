//! A run like an earlier one, under other conditions. None of this reads a file.

use clap::{Arg, Args};
use rokade_arena::{Adjudication, Order};
use rokade_runs::kinds::{Seating, Share};
use rokade_runs::{Goal, Player, Preset, Request, Run, Spec};

use super::{Author, Draft, Host};
use crate::settings::{
    Amendments, BoundsArgs, Conditions, Given, Limits, default_limit, definition, parse,
};
use crate::{Error, Result};

/// The flags of [`Conditions`] that are about how games are played, and name no file.
const RULES: [&str; 8] = [
    "order",
    "skip-openings",
    "seed",
    "resign",
    "draw",
    "syzygy-pieces",
    "reference-nps",
    "priority",
];
const SHARING: [&str; 2] = ["share", "lag"];

/// Whether [`Draft::vary`] takes this flag.
pub(crate) fn is_condition(key: &str) -> bool {
    let of_side = ["dev-", "base-"].iter().find_map(|side| key.strip_prefix(side));
    has_flag::<Limits>(of_side.unwrap_or(key))
        || has_flag::<Amendments>(key)
        || RULES.contains(&key)
        || SHARING.contains(&key)
}

fn has_flag<T: Args>(key: &str) -> bool {
    definition::<T>().get_arguments().filter_map(Arg::get_long).any(|flag| flag == key)
}

/// Those that a run can be repeated with. One with no project gets those that `init` writes.
pub fn presets_of(spec: Option<&Spec>) -> Vec<Preset> {
    if let Some(spec) = spec.filter(|it| !(it.project.is_empty() && it.about.presets.is_empty())) {
        return spec.about.presets.clone();
    }
    let usual = [
        ("short", "8+0.08", "16", "0,3"),
        ("long", "40+0.4", "64", "0,3"),
        ("non-regression", "8+0.08", "16", "-3,1"),
    ];
    let preset = |(name, tc, hash, bounds): (&str, &str, &str, &str)| {
        let settings = [("tc", tc), ("hash", hash), ("bounds", bounds)];
        Preset {
            name: name.into(),
            settings: settings.map(|(key, it)| (key.into(), it.into())).into(),
        }
    };
    usual.map(preset).into()
}

impl Draft {
    /// The players and the goal of an earlier run, with a new seed. It may `promote` dev.
    pub fn rerun(
        original: &Run,
        promote: bool,
        author: Author,
        host: Box<dyn Host>,
    ) -> Result<Self> {
        original.spec.check_known()?;
        let mut request = Request { seed: None, skip_openings: 0, ..original.spec.to_request() };
        request.goal.rerun(promote).map_err(Error::usage)?;
        if request.goal.seating() == Seating::Shared {
            request.players.truncate(1);
            request.players[0].name = "base".to_owned();
        }
        Ok(Self::of(request, author, host))
    }

    /// Gives it the conditions of one of these presets, and the defaults for all that this leaves open.
    pub fn take_preset(&mut self, presets: &[Preset], name: &str) -> Result {
        let exact = presets.iter().find(|it| it.name == name);
        let preset = exact.or_else(|| presets.iter().find(|it| it.name.eq_ignore_ascii_case(name)));
        let preset = preset.ok_or_else(|| {
            let names: Vec<_> = presets.iter().map(|it| &*it.name).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Error::usage(format!(
                "there is no preset {name:.64?} to take here; there are {known:.400}"
            ))
        })?;
        self.reset_conditions()?;
        let (has_test, has_sides) = (self.request.goal.test_mut().is_some(), self.has_sides());
        let suits = |key: &str| match key {
            _ if key.starts_with("dev-") || key.starts_with("base-") => has_sides,
            _ => has_test || !has_flag::<Amendments>(key),
        };
        let place = format!("the preset {:.64}", preset.name);
        let given = |(key, value): &(String, String)| Given {
            key: key.clone(),
            value: value.clone(),
            place: place.clone(),
        };
        let all = preset.settings.iter().filter(|(key, _)| suits(key)).map(given);
        let (sharing, others): (Vec<_>, Vec<_>) = all.partition(|it| SHARING.contains(&&*it.key));
        self.vary(&others)?;
        // As in `test`, sides that cannot share their games play their own.
        let is_even =
            self.request.players.windows(2).all(|two| two[0].outline() == two[1].outline());
        let can_share =
            matches!(self.request.goal, Goal::Sprt(_)) && is_even && self.check_sharable().is_ok();
        if can_share { self.set_sharing(&sharing) } else { Ok(()) }
    }

    /// Replaces the conditions that are given. Anybody may have chosen them.
    pub fn vary(&mut self, given: &[Given]) -> Result {
        if let Some(other) = given.iter().find(|it| !is_condition(&it.key)) {
            return Err(
                Error::usage(format!("{:.64?} cannot be set here", other.key)).at(&other.place)
            );
        }
        let those = |fits: &dyn Fn(&str) -> Option<String>| -> Vec<_> {
            given
                .iter()
                .filter_map(|it| Some(Given { key: fits(&it.key)?, ..it.clone() }))
                .collect()
        };
        let only = |fits: fn(&str) -> bool| those(&|key| fits(key).then(|| key.to_owned()));
        parse::<Amendments>(&only(has_flag::<Amendments>))?.apply(&mut self.request.goal)?;
        self.set_sharing(&only(|key| SHARING.contains(&key)))?;
        let side = |side: &str| parse(&those(&|key| key.strip_prefix(side).map(str::to_owned)));
        self.set_own_limits([side("dev-")?, side("base-")?])?;
        let outcome = self.apply(&parse::<Conditions>(&only(|key| {
            RULES.contains(&key) || has_flag::<Limits>(key)
        }))?);
        self.own_limits.clear();
        outcome
    }

    /// What dev and base have of their own when conditions are next applied.
    pub fn set_own_limits(&mut self, sides: [Limits; 2]) -> Result {
        if !self.has_sides() && sides != [Limits::default(); 2] {
            let kind = self.request.goal.name();
            return Err(Error::usage(format!("a {kind} has no dev and base to set apart")));
        }
        self.own_limits = sides.into();
        Ok(())
    }

    fn has_sides(&self) -> bool {
        self.request.goal.seating() == Seating::DevAgainstBase
    }

    fn set_sharing(&mut self, given: &[Given]) -> Result {
        let value = |key| given.iter().rfind(|it| it.key == key).map(|it| &*it.value);
        let Some(wanted) = value("share") else { return Ok(()) };
        let Goal::Sprt(test) = &mut self.request.goal else {
            return Err(Error::usage("only a test shares its games"));
        };
        let lag = value("lag")
            .map(str::parse)
            .transpose()
            .map_err(|error| Error::usage(error).at("lag"))?;
        let share = test.share.filter(|_| lag.is_none()).unwrap_or(Share { verify: true, lag });
        test.share = (wanted == "true").then_some(share);
        Ok(())
    }

    fn reset_conditions(&mut self) -> Result {
        let request = &mut self.request;
        let limit = default_limit(request.players.iter().any(|it| it.external().is_some()));
        let fresh = |Player { name, label, engine, .. }| Player::new(name, label, engine, limit);
        request.players = request.players.drain(..).map(fresh).collect();
        let syzygy_pieces = request.adjudication.syzygy_pieces;
        request.adjudication = Adjudication { syzygy_pieces, ..Adjudication::default() };
        (request.order, request.reference_nps) = (Order::Random, None);
        if let Some(test) = request.goal.test_mut() {
            (test.sprt, test.max_pairs, test.share) =
                (parse::<BoundsArgs>(&[])?.sprt()?, None, None);
        }
        Ok(())
    }
}
