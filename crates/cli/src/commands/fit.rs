//! `fit`.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rokade_client::{RunName, Temporary};
use rokade_engine::Control;
use rokade_fit::{FitError, FitOptions, Fitted, Progress};
use rokade_report as report;
use rokade_runs::{ParameterSet, Parameters};
use tempfile::TempDir;

use crate::args::data::{FitArgs, Format};
use crate::context::{Context, choose};
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::replacement::{self, Replacement};
use crate::terminal;

const BAR_STEPS: f64 = 1000.0;

pub(super) async fn run(context: &Context, mut args: FitArgs) -> Result {
    let (defaults, method) = (FitOptions::default(), args.method);
    let mut options = FitOptions {
        patterns: args.params,
        result_share: method.result_share,
        validation_share: method.validation_share,
        regularization: method.regularization,
        learning_rate: method.learning_rate,
        max_epochs: method.max_epochs,
        seed: method.seed,
        threads: method.cores.unwrap_or(defaults.threads),
        ..defaults
    };
    options.validate().map_err(Failure::usage)?;
    args.out.iter().try_for_each(|path| Replacement::check(path))?;
    options.start = context.params(&choose(&args.start)?.parameters).await?;
    if let Some(name) = &args.save {
        check_save(context, name, args.force).await?;
    }
    let _exports = export_runs(context, &args.run, &mut args.files).await?;

    let fitting = tokio::task::spawn_blocking(move || fit(&args.files, &options, method.lookahead));
    let fitted = fitting.await.map_err(Failure::new)?.map_err(Failure::new)?;
    terminal::warn(&report::fit::warnings(&fitted.report));
    let toml = fitted.params.to_toml();
    let mut kept = args.out.iter().try_for_each(|path| replacement::write(path, toml.as_bytes()));
    if let Some(name) = &args.save {
        let saved =
            context.connection.save_set(name, &Parameters::of(&fitted.params), args.force).await;
        kept = kept.and(saved.map(drop).map_err(Failure::from));
    }
    // A result that is kept nowhere else goes to standard output.
    let text = report::fit::text(&fitted.report, args.save.as_deref(), args.out.as_deref());
    if !context.output.json && (kept.is_err() || (args.save.is_none() && args.out.is_none())) {
        report::fit::text(&fitted.report, None, None)
            .lines()
            .for_each(|line| terminal::note(line.trim_end()));
        return terminal::print(&toml).and(kept);
    }
    context.output.emit(|| report::fit::json(&fitted), || text).and(kept)
}

/// Refuses before long work a name under which its result could not be saved.
async fn check_save(context: &Context, name: &str, force: bool) -> Result {
    if name.to_ascii_lowercase().ends_with(".toml") {
        return Err(Failure::usage("--save takes the name of a set; --out writes a file"));
    }
    rokade_runs::check_name("a set's name", name).map_err(Failure::usage)?;
    let is_saved = |set: &ParameterSet| set.saved_at.is_some();
    match context.connection.sets().await?.iter().find(|set| set.name == name) {
        Some(set) if is_saved(set) && !force => {
            Err(Failure::new(format!("there is a set `{name}`; --force replaces it")))
        }
        // That name was free in version 0.1.0.
        Some(set) if !is_saved(set) && name != "v0.1" => {
            Err(Failure::usage(format!("the set `{name}` is built in")))
        }
        _ => Ok(()),
    }
}

/// Adds a file for each run, in a folder that lasts as long as the result.
async fn export_runs(
    context: &Context,
    runs: &[RunName],
    files: &mut Vec<PathBuf>,
) -> Result<Option<Temporary<TempDir>>> {
    if runs.is_empty() {
        return Ok(None);
    }
    let folder = Temporary::new(|| TempDir::with_prefix("rokade-"))
        .map_err(|error| Failure::new(error).at("a temporary folder"))?;
    for name in runs {
        let run = name.run(&context.connection).await?;
        let path = folder.path().join(format!("run {}", run.id));
        Export::to_file(path.clone(), Some(Format::Compact))?
            .write(&context.connection, &run)
            .await?;
        files.push(path);
    }
    Ok(Some(folder))
}

fn fit(files: &[PathBuf], options: &FitOptions, lookahead: u8) -> Result<Fitted, FitError> {
    let style =
        ProgressStyle::with_template("{prefix:8}{bar:30} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.progress_chars("━●─"));
    let fitted =
        rokade_fit::fit_ahead(files, options, lookahead, &Control::default(), |progress| {
            let (stage, done, detail) = match progress {
                Progress::Loading { bytes, total_bytes, positions } => {
                    let done = total_bytes.map_or(0.0, |total| bytes as f64 / total.max(1) as f64);
                    ("Reading", done, format!("{positions} positions"))
                }
                Progress::Epoch { epoch, loss, done } => (
                    "Fitting",
                    done,
                    format!("epoch {epoch}, loss {:.6}", loss.validation.unwrap_or(loss.training)),
                ),
            };
            bar.set_prefix(stage);
            bar.set_message(detail);
            bar.set_position((done * BAR_STEPS) as u64);
        });
    bar.finish_and_clear();
    fitted
}
