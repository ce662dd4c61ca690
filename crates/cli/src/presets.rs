//! Lays a command's flags over the project file of the repository in which it is run.

use std::path::Path;

use clap::Args;
use rokade_client::programs::Checkout;
use rokade_client::project::Project;
use rokade_client::settings::{DatagenSettings, Given, definition, layered};
use rokade_runs::kinds::Seating;

use crate::args::project::WithPreset;
use crate::args::start::{DuelArgs, SprtArgs, TestArgs};
use crate::failure::{Failure, Result};

/// The project file of a checkout, or else of the current folder.
pub(crate) fn open(checkout: Option<&Checkout>) -> Result<Project> {
    let (top, committed) =
        (checkout.map_or(Path::new("."), Checkout::top), checkout.map(Checkout::files));
    let keys = DatagenSettings::augment_args(definition::<SprtArgs>());
    Ok(Project::open(top, &committed.transpose()?.unwrap_or_default(), &keys)?)
}

/// The flags of a command, with what its `--preset` adds. Without one, no file is read.
pub(crate) fn apply<T: Args>(
    WithPreset { preset, flags }: WithPreset<T>,
    seating: Seating,
    duel: fn(&mut T) -> &mut DuelArgs,
) -> Result<T> {
    let Some(preset) = preset else { return Ok(flags.args) };
    let (checkout, mut typed) = (Checkout::here().ok(), flags.given);
    let project = open(checkout.as_ref())?;
    // As without a preset, `--base` names dev too in a run of one player, or with `--set`.
    let (has_base, has_sides) =
        (value(&typed, "base").is_some(), seating == Seating::DevAgainstBase);
    let base_is_dev = has_base && (!has_sides || value(&typed, "set").is_some());
    if let Some(checkout) = checkout.filter(|_| project.has_engine && !base_is_dev) {
        if value(&typed, "dev").is_none() {
            typed.push(given("dev", player(&checkout.current()?)));
        }
        if has_sides && !has_base {
            typed.push(given("base", player(&base(&project, &checkout)?)));
        }
    }
    let is_verified = value(&typed, "verify").or(value(&typed, "promote")).is_some();
    let test = definition::<TestArgs>();
    let is_of_test = |key: &str| test.get_arguments().any(|flag| flag.get_long() == Some(key));
    // A tune has a `--lag` of its own, and the flags of a test only if it is verified.
    let suits = |Given { key, .. }: &Given| {
        has_sides || !(key == "lag" || key.starts_with("base-") || is_of_test(key) && !is_verified)
    };
    let mut args =
        layered(&[&settings(&project, Some(&preset), &typed, suits)?[..], &[typed]].concat())?;
    duel(&mut args).presets = project.presets_beside(Some(&preset));
    duel(&mut args).project = project.name;
    Ok(args)
}

/// The layers of the file that go under what was `typed`, without what its players have no use for.
pub(crate) fn settings(
    project: &Project,
    preset: Option<&str>,
    typed: &[Given],
    suits: impl Fn(&Given) -> bool,
) -> Result<[Vec<Given>; 3]> {
    let players: Vec<_> =
        ["dev", "base"].into_iter().filter_map(|side| value(typed, side)).collect();
    let mut layers = project.layers(preset)?;
    layers.iter_mut().for_each(|layer| layer.retain(|it| it.suits(&players) && suits(it)));
    Ok(layers)
}

/// The revision that the project tests against.
pub(crate) fn base(project: &Project, checkout: &Checkout) -> Result<String> {
    let name = project.base.clone().or_else(|| checkout.default_branch());
    let name = name.ok_or_else(|| {
        Failure::usage(
            "the repository has no default branch; give --base, or `base` in rokade.toml",
        )
    })?;
    checkout.find(&name).map_err(|error| Failure::from(error).at("the base"))
}

/// The player that is built from a revision of this repository.
pub(crate) fn player(revision: &str) -> String {
    format!("git:.#{revision}")
}

/// The last value that a flag was given.
pub(crate) fn value<'a>(settings: &'a [Given], key: &str) -> Option<&'a str> {
    settings.iter().rfind(|it| it.key == key).map(|it| it.value.as_str())
}

/// A value as if it had been typed.
pub(crate) fn given(key: &str, value: impl Into<String>) -> Given {
    Given { key: key.to_owned(), value: value.into(), place: format!("--{key}") }
}
