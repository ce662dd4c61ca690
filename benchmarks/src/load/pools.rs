//! The same fleet on shared games.

use anyhow::{Context, Result, ensure};
use rokade_engine::params;

use super::site::{Site, growth};
use super::{Settings, percentile};
use crate::programs::{Programs, json, number};
use crate::row::Row;

const AT_ONCE: usize = 16;
/// For how long the busy cores are measured, if none waits.
const BUSY_SECONDS: f64 = 60.0;

/// The invented games give each of these changes a gain of 0.
fn batch(changes: usize) -> String {
    let change = |info: &params::ParamInfo| format!(" --change {}={}", info.name, info.default + 1);
    "batch".to_owned() + &params::all().iter().take(changes).map(change).collect::<String>()
}

/// The load of a match, and then that of a pool that stays full.
pub fn rate(programs: &Programs, settings: &Settings) -> Result<Vec<Row>> {
    let (stock, mut figures) = (settings.stock()?, Vec::new());
    // The default lag would leave most of this fleet idle, and the default bounds would end the tests.
    let pool = format!("{} --bounds 0,0.1 --lag 1000000", batch(AT_ONCE));
    for (run, changes) in [(super::ordinary_run(&stock), 0), (pool, AT_ONCE)] {
        let (mut site, serve) = Site::start(programs, settings, &stock)?;
        let samples = site.play(&serve, &run)?;
        if changes > 0 {
            ensure!(verdicts(&site)? == 0, "the pool did not stay full");
        }
        let rate = growth(&samples, |sample| sample.pairs as f64);
        let cpu = 1e6 * growth(&samples, |sample| sample.cpu) / rate;
        figures.push((rate, cpu, percentile(&samples, 0.99)));
    }
    let [(rate, cpu, show), (pool_rate, pool_cpu, pool_show)] = [figures[0], figures[1]];
    let measure = format!(
        "Pairs a second in a pool of {AT_ONCE} against a match, from {} workers",
        settings.workers
    );
    let detail = format!(
        "{pool_rate:.0} against {rate:.0}, of {} offered; {pool_cpu:.0} against {cpu:.0} µs of the \
         coordinator's CPU time for a pair; `show` {pool_show} against {show} ms at the 99th percentile",
        settings.offered
    );
    let ratio = pool_rate / rate;
    Ok(vec![Row::new(measure, format!("{ratio:.2}×"), detail).speed(ratio, "×")])
}

/// The share of the cores' time that goes into stored pairs, on one batch with the default settings.
pub fn busy(programs: &Programs, settings: &Settings, scale: f64) -> Result<Vec<Row>> {
    // At a real clock the coordinator is never what cores wait for, so a pair takes a second here.
    let cores = settings.cores;
    let games = (2.0 * BUSY_SECONDS * scale * f64::from(cores)) as u64;
    let settings = Settings { workers: cores, connections: cores, offered: cores, games, cores };
    // Enough changes to outlast the measurement.
    let run = batch(8 * AT_ONCE * scale.ceil() as usize);
    let (mut site, serve) = Site::start(programs, &settings, &settings.stock()?)?;
    let samples = site.play(&serve, &run)?;
    // The first pairs all start at once.
    let settled = &samples[samples.len() / 10..];
    let share = 100.0 * growth(settled, |sample| sample.pairs as f64) / f64::from(settings.offered);
    let pairs = number(&json(&mut site.rokade("show 1"))?, "pairs")?;
    let measure = format!("Busy cores, of {} on one batch", settings.workers);
    let detail = format!(
        "default bounds and lag; workers of one core; pairs of 0.5 to 1.5 s; {} verdicts in {pairs} pairs",
        verdicts(&site)?
    );
    Ok(vec![Row::new(measure, format!("{share:.1}%"), detail).speed(share, "%")])
}

fn verdicts(site: &Site<'_>) -> Result<usize> {
    let batch = json(&mut site.rokade("show 1"))?;
    let changes = batch["changes"].as_array().context("the batch has no changes")?;
    Ok(changes.iter().filter(|change| !change["verdict"].is_null()).count())
}
