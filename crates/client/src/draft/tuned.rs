//! What a tune moves: chosen by patterns or read from a file, and held against the engine.

use std::collections::HashMap;
use std::path::Path;

use rokade_arena::{EngineInfo, OptionKind};
use rokade_engine::{ParamSet, params};
use rokade_runs::ExternalEngine;
use rokade_runs::kinds::{TuneGoal, TunedParameter};
use rokade_stats::spsa::{self, Declaration, Parameter};

use super::select;
use crate::{Error, Result, files};

/// Options that say how an engine is run, not how it plays.
const NEVER_TUNED: [&str; 2] = ["Threads", "Hash"];
/// More of those, which no wildcard selects.
const ONLY_BY_NAME: [&str; 8] =
    ["multipv", "*overhead*", "skill*", "nodestime", "uci_*", "syzygy*", "nalimov*", "*threads*"];
/// A step of more than this many times a parameter's size is taken for a range that means nothing.
const WILD_STEP: f64 = 10.0;

/// The embedded engine's parameters that the patterns select, starting at `values`.
pub fn parameters(patterns: &[String], values: &ParamSet) -> Result<Vec<Declaration>> {
    patterns.iter().try_for_each(|pattern| select(pattern).map(drop)).map_err(Error::usage)?;
    let declare = |(info, (_, start)): (&params::ParamInfo, (_, i32))| Declaration {
        name: info.name.to_owned(),
        start: start.into(),
        default: info.default.into(),
        min: info.min.into(),
        max: info.max.into(),
        step: Some(info.step.into()),
        fractional: false,
    };
    let all = params::all().iter().zip(values.iter());
    let wanted = all.filter(|(info, _)| patterns.iter().any(|p| params::fits(p, info.name)));
    Ok(wanted.map(declare).collect())
}

/// The spin options that the patterns select, in any case, starting at `engine`'s values.
pub fn options(
    patterns: &[String],
    info: &EngineInfo,
    engine: &ExternalEngine,
) -> Result<Vec<Declaration>> {
    let set = engine.options_by_name();
    let given = |name: &str| set.get(&name.to_ascii_lowercase())?.value.parse().ok();
    let declare = |option: &rokade_arena::UciOption| {
        let OptionKind::Spin { default, min, max } = option.kind else { return None };
        let (name, [default, min, max]) =
            (option.name.clone(), [default.clamp(min, max), min, max].map(|n| n as f64));
        let start = given(&name).unwrap_or(default);
        let is_tuned = min < max && !NEVER_TUNED.iter().any(|own| own.eq_ignore_ascii_case(&name));
        is_tuned.then_some(Declaration {
            name,
            start,
            default,
            min,
            max,
            step: None,
            fractional: false,
        })
    };
    let fits = |pattern: &str, name: &str| {
        let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
        pattern == name
            || params::fits(&pattern, &name)
                && !ONLY_BY_NAME.iter().any(|usual| params::fits(usual, &name))
    };
    let mut all: Vec<_> = info.options.iter().filter_map(declare).collect();
    if let Some(pattern) = patterns.iter().find(|p| !all.iter().any(|spin| fits(p, &spin.name))) {
        let names: Vec<_> = all.iter().take(20).map(|spin| spin.name.as_str()).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        return Err(Error::usage(format!(
            "`{pattern}` is no spin option of {} that can be tuned; it has {known}",
            info.name
        )));
    }
    all.retain(|spin| patterns.iter().any(|pattern| fits(pattern, &spin.name)));
    Ok(all)
}

/// The default constants, and warnings where they will not do.
pub fn with_defaults(
    declarations: &[Declaration],
    pairs: u64,
    lag: u64,
) -> (Vec<Parameter>, Vec<String>) {
    let parameters = spsa::defaults_at_lag(declarations, pairs, lag);
    let usual = spsa::defaults(declarations, pairs);
    let cut = usual.first().zip(parameters.first()).map(|(usual, ours)| usual.r_end / ours.r_end);
    let slow = cut.filter(|&cut| cut >= 2.0).map(|cut| {
        format!(
            "a lag of {lag} makes the values move {cut:.0} times more slowly; \
             give more pairs or less lag"
        )
    });
    let is_wild = |p: &&Parameter| p.c_end > WILD_STEP * p.start.abs().max(WILD_STEP);
    let wild = parameters.iter().find(is_wild).map(|Parameter { name, c_end, .. }| {
        format!(
            "the range of {name} is so wide that its step is {c_end:.0}; \
             narrow it, or give an --spsa-file"
        )
    });
    (parameters, slow.into_iter().chain(wild).collect())
}

/// The parameters in a file, and a warning if any of their steps had to be raised.
pub fn read(path: &Path) -> Result<(Vec<Parameter>, Vec<String>)> {
    let bytes = files::read_unpacked(path, spsa::MAX_FILE_BYTES, &["txt", "csv", "tsv"])?;
    let listed = spsa::parse(&bytes).map_err(|error| Error::new(error).in_file(path))?;
    let parameters: Vec<_> = listed.iter().cloned().map(Parameter::with_least_step).collect();
    let raised = listed.iter().zip(&parameters).find(|(listed, used)| listed != used);
    let warning = raised.map(|(Parameter { name, c_end, .. }, used)| {
        format!(
            "a whole number needs a c_end of at least {}, so smaller ones are raised to that, \
             such as the {c_end} of {name}",
            used.c_end
        )
    });
    Ok((parameters, warning.into_iter().collect()))
}

/// Refuses a tune that could send an engine a value that it does not take.
pub(crate) fn check_against(goal: &TuneGoal, info: &EngineInfo) -> Result {
    let options: HashMap<_, _> =
        info.options.iter().map(|it| (it.name.to_lowercase(), it)).collect();
    for TunedParameter { name, start, min, max, fractional, .. } in &goal.parameters {
        let has_fraction = start.iter().chain([min, max]).any(|value| value.fract() != 0.0);
        let option = options.get(&name.to_lowercase()).copied().or_else(|| info.option(name));
        let fault = match option.map(|option| &option.kind) {
            None => format!("{} has no option {name:?}", info.name),
            Some(OptionKind::Spin { .. }) if *fractional => {
                format!("{name} is a spin option, which takes whole numbers only")
            }
            Some(&OptionKind::Spin { min: least, max: most, .. })
                if *min < least as f64 || *max > most as f64 =>
            {
                format!("the range of {name} goes beyond the engine's own, {least} to {most}")
            }
            Some(OptionKind::Text) if has_fraction && !fractional => {
                format!("{name} would be rounded to whole numbers; put `float` after its name")
            }
            Some(OptionKind::Spin { .. } | OptionKind::Text) => continue,
            Some(_) => format!("the option {name} is not a number"),
        };
        return Err(Error::usage(fault));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_whole_number_in_a_file_gets_a_step_of_a_half_and_keeps_its_gain() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let list =
            "a, int, 3, 1, 5, 0.25, 0.002\nb, float, 3, 1, 5, 0.25, 0.002\nc, 3, 1, 5, 2, 0.002";
        std::fs::write(&file, list).unwrap();
        let (parameters, warnings) = super::read(file.path()).unwrap();
        let constants: Vec<_> = parameters.iter().map(|it| (it.c_end, it.r_end)).collect();
        assert_eq!(constants, [(0.5, 0.0005), (0.25, 0.002), (2.0, 0.002)]);
        assert!(warnings[0].ends_with("such as the 0.25 of a"), "{warnings:?}");
    }
}
