//! `rokade test` of several branches at once, against a test of each by itself. The engine is a
//! repository of the user's, with a `rokade.toml` and a Makefile.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, iter};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::Value;

use crate::programs::{Programs, number, peer};
use crate::row::Row;
use crate::usage;

#[derive(Args)]
#[command(next_help_heading = "Branches")]
#[group(skip)]
pub struct Settings {
    /// The engine's repository
    #[arg(long, value_name = "DIR", requires = "refs")]
    repository: Option<PathBuf>,
    /// Its branches to test
    #[arg(long, value_delimiter = ',')]
    refs: Vec<String>,
    /// Further flags of `rokade test`, with spaces between them
    #[arg(long, value_name = "FLAGS", default_value = "", allow_hyphen_values = true)]
    test_flags: String,
}

/// What some commands on one data folder gave, and what they cost.
struct Cost {
    entries: Vec<Value>,
    seconds: f64,
    /// The CPU time of each call of `make`.
    builds: Vec<f64>,
}

pub fn run(programs: &Programs, settings: &Settings) -> Result<Vec<Row>> {
    let shared = measure(programs, settings, [settings.refs.join(" ")])?;
    let sound = shared.entries.iter().filter(|entry| !entry["verdict"].is_null());
    let names = sound.filter_map(|entry| entry["branch"].as_str());
    let separate = measure(programs, settings, names.map(|name| format!("{name} --no-share")))?;

    let (ratio, building) = (shared.seconds / separate.seconds, shared.builds.iter().sum::<f64>());
    let mut rows = vec![
        Row::new(
            format!("CPU time of {} branches against separate tests", shared.entries.len()),
            format!("{ratio:.2}×"),
            format!("{:.0} against {:.0} s", shared.seconds, separate.seconds),
        ),
        Row::new(
            "The builds' share of that",
            format!("{:.1}%", 100.0 * building / shared.seconds),
            format!(
                "{} calls of `make` took {building:.0} s. In the separate tests, {} took {:.0} s",
                shared.builds.len(),
                separate.builds.len(),
                separate.builds.iter().sum::<f64>()
            ),
        ),
    ];
    for entry in &shared.entries {
        let alone = separate.entries.iter().find(|other| other["branch"] == entry["branch"]);
        let alone = alone.map(outcome).transpose()?.map(|text| format!("Alone, {text}"));
        rows.push(Row::new(
            entry["branch"].to_string(),
            outcome(entry)?,
            alone.unwrap_or_default(),
        ));
    }
    Ok(rows)
}

/// Runs `rokade test` with each of these arguments. They share a cache, so base is built once.
fn measure(
    programs: &Programs,
    settings: &Settings,
    arguments: impl IntoIterator<Item = String>,
) -> Result<Cost> {
    let repository = settings.repository.as_ref().context("`branches` needs --repository")?;
    let (data, tools) = (programs.scratch()?, programs.scratch()?);
    let log = time_make(tools.path())?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(tools.path().into()).chain(env::split_paths(&path)))?;
    let (before, mut entries) = (usage::children_cpu_seconds()?, Vec::new());
    for words in arguments {
        // A bench is no call of `make`, so it would pass for play.
        let words = format!("test {words} --json --bench off {}", settings.test_flags);
        let mut test = programs.rokade(data.path(), &words);
        // The status is 1 if a branch does not build, which is one of the outcomes.
        let output =
            test.env("PATH", &path).current_dir(repository).stderr(Stdio::inherit()).output()?;
        let found: Vec<Value> = serde_json::from_slice(&output.stdout).context("no result")?;
        entries.extend(found);
    }
    let seconds = usage::children_cpu_seconds()? - before;
    let builds = fs::read_to_string(log).context("`make` was never called")?;
    let builds = builds.lines().map(|line| line.split(' ').map(str::parse::<f64>).sum());
    Ok(Cost { entries, seconds, builds: builds.collect::<Result<_, _>>()? })
}

/// Puts a `make` in the folder that adds its user and system time to the file that is returned.
fn time_make(folder: &Path) -> Result<PathBuf> {
    let (wrapper, log, make) = (folder.join("make"), folder.join("times"), peer("make")?);
    let (real, shown) = (make.get_program().display(), log.display());
    let timed = format!("{{ time '{real}' \"$@\" 2>&3; }} 3>&2 2>>'{shown}'");
    fs::write(&wrapper, format!("#!/bin/bash\nTIMEFORMAT='%U %S'\n{timed}\n"))?;
    fs::set_permissions(wrapper, Permissions::from_mode(0o755))?;
    Ok(log)
}

fn outcome(entry: &Value) -> Result<String> {
    let stage = |run: &Value| {
        let end = run["verdict"].as_str().or(run["state"].as_str()).context("no state")?;
        let elo = run["elo"].as_f64().map(|elo| format!(" at {elo:+.0} Elo")).unwrap_or_default();
        let pool = run["shared"]["pool_id"].as_u64().map(|id| format!(" in pool {id}"));
        Ok(format!("{end}{elo} after {} pairs{}", number(run, "pairs")?, pool.unwrap_or_default()))
    };
    let stages = entry["stages"].as_array().context("no stages")?;
    Ok(stages.iter().map(stage).collect::<Result<Vec<_>>>()?.join(", then "))
}
