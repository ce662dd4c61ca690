//! The changes of a batch or a race, held against the options that base's program advertises.
//!
//! None of them is sent to the program, so one that makes it crash fails only its own test.

use rokade_arena::{EngineInfo, OptionKind, Tried, UciOption};
use rokade_runs::{Change, ExternalEngine};

use super::Draft;
use super::changes::refuse;
use crate::Result;

impl Draft {
    /// Refuses a change that `base` would not take, and one of a batch that only says its defaults.
    pub(crate) fn check_options(&self, base: &ExternalEngine, tried: &Tried) -> Result {
        let batch = self.request.goal.batch();
        let (thing, changes) =
            batch.map_or(("variant", &self.variants), |it| ("change", &it.changes));
        let given = base.options_by_name();
        let check = |change: &Change| {
            let mut differs = batch.is_none();
            for (name, value) in &change.settings {
                let (option, value) = find(&tried.info, name, value)?;
                check_value(option, value)?;
                differs |= given.contains_key(&name.to_ascii_lowercase())
                    || !is_default(option, value, tried);
            }
            if differs { Ok(()) } else { Err("it is the same as base, by default".to_owned()) }
        };
        let fault = |(at, it): (usize, &Change)| Some((at, it.label.clone(), check(it).err()?));
        refuse(&self.places, thing, changes.iter().enumerate().filter_map(fault).collect())
    }
}

/// The option and its value. A setting was cut at its first `=`, but a name may have one too.
fn find<'a>(
    info: &'a EngineInfo,
    name: &str,
    value: &'a str,
) -> Result<(&'a UciOption, &'a str), String> {
    let longer =
        value.match_indices('=').map(|(at, _)| (format!("{name}={}", &value[..at]), at + 1));
    let mut readings = [(name.to_owned(), 0)].into_iter().chain(longer);
    readings.find_map(|(name, at)| Some((info.option(&name)?, value[at..].trim()))).ok_or_else(
        || {
            let short = |name: &str| format!("{name:.100}").to_lowercase();
            let likeness =
                |option: &&UciOption| strsim::jaro_winkler(&short(&option.name), &short(name));
            let nearest = info.options.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let advice = nearest.map(|it| format!("; the nearest is \"{:.100}\"", it.name));
            format!("{} has no option {name:.100?}{}", info.name, advice.unwrap_or_default())
        },
    )
}

fn check_value(option: &UciOption, value: &str) -> Result<(), String> {
    let is = |word: &str| word.eq_ignore_ascii_case(value);
    let takes = match &option.kind {
        OptionKind::Button if value.is_empty() => return Ok(()),
        OptionKind::Check | OptionKind::Button if !is("true") && !is("false") => {
            "true or false".to_owned()
        }
        OptionKind::Spin { min, max, .. }
            if !value.parse().is_ok_and(|number| (*min..=*max).contains(&number)) =>
        {
            format!("a whole number from {min} to {max}")
        }
        OptionKind::Combo { choices } if !choices.iter().any(|choice| is(choice)) => {
            format!("one of {:.300}", choices.join(", "))
        }
        _ => return Ok(()),
    };
    Err(format!("{} takes {takes}", option.name))
}

/// Only the defaults of spins and strings are known.
fn is_default(option: &UciOption, value: &str, tried: &Tried) -> bool {
    match option.kind {
        OptionKind::Spin { default, .. } => value.parse() == Ok(default),
        _ => tried.text_defaults.iter().any(|(name, text)| *name == option.name && text == value),
    }
}
