//! `fit`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use indicatif::{ProgressBar, ProgressStyle};
use rokade_engine::Control;
use rokade_fit::{FitError, FitOptions, Fitted, Progress};
use rokade_proto::v1::{self, embedded_engine::Start};
use tempfile::TempDir;

use super::Context;
use super::sets::{require_free_name, resolve, save_set};
use crate::export::{Export, Format};
use crate::failure::{Failure, Result};
use crate::files::{self, Replacement};
use crate::run_name::RunName;
use crate::{report, terminal};

const BAR_STEPS: f64 = 1000.0;

#[derive(Args)]
#[command(group = ArgGroup::new("positions").args(["files", "run"]).required(true).multiple(true))]
#[command(
    after_help = "Example:\n  rokade fit games.data --save fitted && rokade sprt --dev fitted"
)]
pub(crate) struct FitArgs {
    /// Positions from `datagen`, or labelled EPD; plain, .zip, .gz or .zst
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the positions of this run's games too
    #[arg(long, value_name = "RUN")]
    run: Vec<RunName>,
    /// The values to start from: a set's name or a TOML file
    #[arg(long, value_name = "PLAYER", default_value = "baseline")]
    start: String,
    /// Fit only these weights; * is a wildcard. It may be repeated [default: all but
    /// endgame.bare_king.*]
    #[arg(long, value_name = "PATTERN")]
    params: Vec<String>,
    /// Save the result as a set of this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Replace a set of that name
    #[arg(long, requires = "save")]
    force: bool,
    /// Write the result to this TOML file [default: standard output, unless it is saved]
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
    #[command(flatten)]
    method: Method,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
struct Method {
    /// The result's share of the target; the search score has the rest [default: more with more games, up to 0.5]
    #[arg(long, value_name = "0..1")]
    result_share: Option<f64>,
    /// The share of the games that is held out
    #[arg(long, value_name = "0..0.5", default_value_t = FitOptions::default().validation_share)]
    validation_share: f64,
    /// How firmly rare weights are held near their start
    #[arg(long, value_name = "X", default_value_t = FitOptions::default().regularization)]
    regularization: f64,
    /// Adam's first learning rate, in tuning steps
    #[arg(long, value_name = "X", default_value_t = FitOptions::default().learning_rate)]
    learning_rate: f64,
    /// The most epochs
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().max_epochs)]
    max_epochs: u32,
    /// Decides which games are held out
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().seed)]
    seed: u64,
    /// Cores to use, which do not change the result [default: all]
    #[arg(long, value_name = "N")]
    cores: Option<usize>,
}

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
    options.start = resolve(context, &args.start).await?.to_set()?.0;
    if let Some(name) = args.save.as_ref().filter(|_| !args.force) {
        require_free_name(context, name).await?;
    }
    let _exports = export_runs(context, &args.run, &mut args.files).await?;

    let fitting = tokio::task::spawn_blocking(move || fit(&args.files, &options));
    let fitted = fitting.await.map_err(Failure::new)?.map_err(Failure::new)?;
    terminal::warn(&report::fit::warnings(&fitted.report));
    let (toml, values) =
        (fitted.params.to_toml(), v1::ParameterValues::from(&fitted.params).values);
    let mut kept = args.out.iter().try_for_each(|path| files::write(path, toml.as_bytes()));
    if let Some(name) = &args.save {
        let set = v1::EmbeddedEngine { start: Some(Start::Set("default".into())), changes: values };
        kept = kept.and(save_set(context, name.clone(), set, args.force).await.map(drop));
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

/// Adds a file for each run, in a folder that lasts as long as the result.
async fn export_runs(
    context: &Context,
    runs: &[RunName],
    files: &mut Vec<PathBuf>,
) -> Result<Option<TempDir>> {
    if runs.is_empty() {
        return Ok(None);
    }
    let folder = TempDir::with_prefix("rokade-")
        .map_err(|error| Failure::new(error).at("a temporary folder"))?;
    for name in runs {
        let run = name.run(&context.link).await?;
        let path = folder.path().join(format!("run {}", run.id));
        Export::to_file(path.clone(), Some(Format::Compact))?.write(&context.link, &run).await?;
        files.push(path);
    }
    Ok(Some(folder))
}

fn fit(files: &[PathBuf], options: &FitOptions) -> Result<Fitted, FitError> {
    let style =
        ProgressStyle::with_template("{prefix:8}{bar:30} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.progress_chars("━●─"));
    let fitted = rokade_fit::fit(files, options, &Control::default(), |progress| {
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
