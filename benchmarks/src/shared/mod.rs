//! Batches against a separate test of each change, in real games of the embedded engine.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::Value;

use crate::programs::{Programs, json, number};
use crate::row::Row;
use crate::usage;

/// They were chosen before any was played, as a developer's queue might be: most should be neutral
/// or a little worse, and some that prune more may gain at so few nodes. So were the seeds.
const CHANGES: &str = include_str!("changes.txt");
const NODES: &str = "--nodes 100";
/// About as many nodes a move.
const CLOCK: &str = "--tc 4+0.04 --virtual-nps 1000";

#[derive(Args)]
#[command(next_help_heading = "Shared")]
#[group(skip)]
pub struct Settings {
    /// The batches to play
    #[arg(long, value_delimiter = ',', default_value = "16,48,clock")]
    parts: Vec<Part>,
    /// The seeds to average over; `clock` takes only the first
    #[arg(long, value_delimiter = ',', default_value = "1,2,3")]
    seeds: Vec<u64>,
    /// The unit of the bounds
    #[arg(long, default_value = "logistic", value_parser = ["logistic", "normalized"])]
    model: String,
    /// The bounds of every test
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,20")]
    bounds: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The first 16 changes, at fixed nodes
    #[value(name = "16")]
    Few,
    /// All 48
    #[value(name = "48")]
    Many,
    /// The first 16, on a virtual clock
    Clock,
}

/// A finished command.
#[derive(Clone)]
struct Played {
    run: Value,
    seconds: f64,
}

/// A batch, and the separate test of each of its changes.
struct Comparison {
    seed: u64,
    batch: Played,
    separate: Vec<Played>,
}

/// Each test and batch is also reported on stderr as it ends.
pub fn run(programs: &Programs, settings: &Settings) -> Result<Vec<Row>> {
    let mut parts = [(Part::Few, 16, NODES), (Part::Many, 48, NODES), (Part::Clock, 16, CLOCK)]
        .map(|(part, changes, limit)| (part, changes, limit, Vec::new()));
    for &seed in &settings.seeds {
        for limit in
            [NODES, CLOCK].into_iter().filter(|&it| it == NODES || seed == settings.seeds[0])
        {
            let data = programs.scratch()?;
            let Settings { model, bounds, .. } = settings;
            let flags = format!("{limit} --seed {seed} --model {model} --bounds={bounds}");
            // The tests of the first 16 serve both batches.
            let mut separate = Vec::new();
            for (part, changes, own_limit, comparisons) in &mut parts {
                if *own_limit == limit && settings.parts.contains(part) {
                    let batch = compare(programs, data.path(), &flags, *changes, &mut separate)?;
                    let comparison = [Comparison { seed, batch, separate: separate.clone() }];
                    let Row { measure, result, detail, .. } = row(limit, &comparison)?;
                    eprintln!("seed {seed}: {measure}: {result} ({detail})");
                    comparisons.extend(comparison);
                }
            }
        }
    }
    let played = parts.iter().filter(|(.., comparisons)| !comparisons.is_empty());
    played.map(|(_, _, limit, comparisons)| row(limit, comparisons)).collect()
}

/// Plays the batch of the first so many `changes`, and those of their `separate` tests that are missing.
fn compare(
    programs: &Programs,
    data: &Path,
    flags: &str,
    changes: usize,
    separate: &mut Vec<Played>,
) -> Result<Played> {
    let play = |words: String| -> Result<Played> {
        let before = usage::children_cpu_seconds()?;
        let run = json(&mut programs.rokade(data, &format!("{words} {flags}")))?;
        Ok(Played { run, seconds: usage::children_cpu_seconds()? - before })
    };
    let changes = || CHANGES.lines().take(changes);
    let batch = play(changes().fold("batch".to_owned(), |all, it| all + " --change " + it))?;
    for change in changes().skip(separate.len()) {
        let test = play(format!("sprt --set {change}"))?;
        eprintln!("{change}: {}, {:.1} s", describe(&test.run)?, test.seconds);
        separate.push(test);
    }
    Ok(batch)
}

fn describe(test: &Value) -> Result<String> {
    let verdict = test["verdict"].as_str().with_context(|| format!("no verdict in {test}"))?;
    let elo = test["elo"].as_f64().map_or_else(String::new, |elo| format!(" at {elo:+.0} Elo"));
    Ok(format!("{verdict}{elo} in {} pairs", number(test, "pairs")?))
}

/// The ratio is that of the sums over the seeds.
fn row(limit: &str, comparisons: &[Comparison]) -> Result<Row> {
    let (mut seconds, mut pairs, mut confirming) = ([0.0; 2], [0.0; 2], 0.0);
    let (mut ratios, mut differences, mut verdicts) = (Vec::new(), Vec::new(), 0);
    for Comparison { seed, batch, separate } in comparisons {
        let alone: f64 = separate.iter().map(|test| test.seconds).sum();
        seconds = [seconds[0] + batch.seconds, seconds[1] + alone];
        let confirmation = &batch.run["verification"];
        let outcome = if confirmation.is_null() {
            "none accepted".to_owned()
        } else {
            confirming += number(confirmation, "pairs")?;
            format!("confirmation {}", describe(confirmation)?)
        };
        ratios.push(format!("seed {seed} {:.2}×, {outcome}", batch.seconds / alone));
        pairs[0] += number(&batch.run, "pairs")?;

        let members = batch.run["changes"].as_array().context("the batch has no changes")?;
        ensure!(members.len() == separate.len(), "the batch has {} changes", members.len());
        for ((change, member), test) in CHANGES.lines().zip(members).zip(separate) {
            pairs[1] += number(&test.run, "pairs")?;
            verdicts += 1;
            if member["verdict"] != test.run["verdict"] {
                let (shared, alone) = (describe(member)?, describe(&test.run)?);
                differences
                    .push(format!("`{change}`, seed {seed}, shared {shared}, alone {alone}"));
            }
        }
    }
    let (changes, ratio) = (verdicts / comparisons.len(), seconds[0] / seconds[1]);
    let mut detail = vec![
        format!("{:.0} against {:.0} s", seconds[0], seconds[1]),
        format!("{} pairs and {confirming} to confirm, against {}", pairs[0], pairs[1]),
    ];
    detail.extend(ratios);
    detail.push(format!("{} of {verdicts} verdicts differ", differences.len()));
    detail.extend(differences);
    let measure = format!("CPU time of a batch of {changes} against separate tests, `{limit}`");
    Ok(Row::new(measure, format!("{ratio:.2}×"), detail.join("; ")).cost(ratio, "×"))
}
