//! `init`: finds out how a repository's engine is built, and writes its project file.

use std::io::Write;
use std::time::Duration;

use rokade_arena::{OptionKind, UciOption};
use rokade_client::draft::Draft;
use rokade_client::programs::Checkout;
use rokade_client::project::{FILE_NAME, Outline, build_folders};
use rokade_client::settings::{Given, layered};
use rokade_runs::kinds::DatagenGoal;
use rokade_runs::{Goal, Program};
use serde_json::json;

use super::start::fill_duel;
use crate::args::project::InitArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::presets::{self, given, value};
use crate::{installer, terminal};

/// An engine without the command waits for input instead.
const BENCH_TIME: Duration = Duration::from_secs(120);

/// What a build that works has shown.
#[derive(Default)]
struct Trial {
    bench: Option<u64>,
    hash_mb: Option<[i64; 2]>,
    soft_nodes_option: Option<String>,
}

pub(super) async fn run(context: &Context, args: InitArgs) -> Result {
    let checkout = Checkout::here()?;
    let (path, revision) = (checkout.top().join(FILE_NAME), checkout.current()?);
    if path.symlink_metadata().is_ok() {
        return Err(Failure::new(format!(
            "{} exists already, and is left as it is",
            path.display()
        )));
    }
    let base = args.base.or_else(|| checkout.default_branch()).ok_or_else(|| {
        Failure::usage(
            "the repository has no default branch; name the one to test against with --base",
        )
    })?;
    checkout.find(&base)?;
    let mut builds = builds(&checkout, args.program.given)?;
    let (engine, trial) = if args.no_build {
        (builds.swap_remove(0), Trial { hash_mb: Some([1, i64::MAX]), ..Trial::default() })
    } else {
        first_that_works(context, &revision, builds).await?
    };
    let engine = engine.into_iter().map(|it| it.led_from(checkout.top())).collect();
    let Trial { bench, hash_mb, soft_nodes_option } = trial;
    let outline = Outline { name: checkout.name(), base, engine, hash_mb, soft_nodes_option };
    let write = || std::fs::File::create_new(&path)?.write_all(outline.text().as_bytes());
    write().map_err(|error| Failure::new(format!("cannot write {}: {error}", path.display())))?;

    let Outline { name, base, engine, .. } = &outline;
    let folder = value(engine, "build-folder");
    context.output.emit(
        || json!({"file": path.display().to_string(), "name": name, "base": base, "build_folder": folder, "bench": bench}),
        || format!("Wrote {}. On a branch, `rokade test` now tests it against {base}.", path.display()),
    )
}

/// The settings to try, the likeliest first. There is at least one.
fn builds(checkout: &Checkout, typed: Vec<Given>) -> Result<Vec<Vec<Given>>> {
    let has_no_recipe =
        |command: &str| !matches!(command.split(' ').next(), Some("make" | "cargo"));
    if value(&typed, "build-folder").is_some()
        || value(&typed, "build-command").is_some_and(has_no_recipe)
    {
        return Ok(vec![typed]);
    }
    let folders = build_folders(&checkout.files()?);
    if folders.is_empty() {
        return Err(Failure::new(
            "the commit has no Makefile and no Cargo.toml; give a --build-command that makes the file $EXE",
        ));
    }
    let setting = |folder: String| (!folder.is_empty()).then(|| given("build-folder", folder));
    Ok(folders.into_iter().map(|it| typed.iter().cloned().chain(setting(it)).collect()).collect())
}

/// If none works, the fault is that of the likeliest.
async fn first_that_works(
    context: &Context,
    revision: &str,
    builds: Vec<Vec<Given>>,
) -> Result<(Vec<Given>, Trial)> {
    let mut first_fault = None;
    for settings in builds {
        let place =
            value(&settings, "build-folder").map(|it| format!(" in {it}")).unwrap_or_default();
        terminal::note(&format!("Building {revision}{place}"));
        match try_build(context, revision, &settings).await {
            Ok(trial) => return Ok((settings, trial)),
            Err(fault) if fault.status == 1 => first_fault = first_fault.or(Some(fault)),
            Err(other) => return Err(other),
        }
    }
    let fault = first_fault.unwrap_or_else(|| Failure::new("there is no build"));
    let advice = "No file is written; give --build-folder, --build-command or --no-build";
    Err(Failure { message: format!("{}. {advice}", fault.message), ..fault })
}

async fn try_build(context: &Context, revision: &str, settings: &[Given]) -> Result<Trial> {
    let mut draft = Draft::new(Goal::Datagen(DatagenGoal::new(1)), context.host());
    fill_duel(
        &mut draft,
        layered(&[settings.to_vec(), vec![given("dev", presets::player(revision))]])?,
    )?;
    let player = &draft.request.players[0];
    let mut engine =
        player.external().cloned().ok_or_else(|| Failure::new("there is no engine"))?;
    // A wrong bench is worth a warning, but is no reason to go without a file.
    let declared = match &mut engine.program {
        Program::Source(source) => source.bench.take(),
        Program::Binary(_) => None,
    };
    let local = installer::for_draft(context, &draft).await?;
    let installed = local.install(&engine).await?;
    let info = local.try_out(installed.player(player), true).await?.info;
    let bench = match local.bench(&installed, BENCH_TIME).await {
        Err(error) if error.is_interruption() => return Err(error.into()),
        outcome => outcome.ok(),
    };
    let name = &info.name;
    match (bench, declared) {
        (Some(nodes), Some(declared)) if nodes != declared => terminal::warn(&[format!(
            "the bench of {name} is {nodes} here, and its commit says {declared}; a test of that commit would stop"
        )]),
        (None, Some(_)) => terminal::warn(&[format!(
            "the commit states a bench, but `bench` of {name} gives none; set bench = \"off\" under [engine]"
        )]),
        (Some(nodes), Some(_)) => {
            terminal::note(&format!("{name} works, and its bench is {nodes}, as its commit says."))
        }
        (Some(nodes), None) => terminal::note(&format!(
            "{name} works, and its bench is {nodes}. With \"Bench: {nodes}\" in a commit's message, each build is checked."
        )),
        (None, None) => terminal::note(&format!(
            "{name} works. It has no `bench`, so its builds are not checked."
        )),
    }
    let hash_mb = info.option("Hash").and_then(|option| match option.kind {
        OptionKind::Spin { min, max, .. } => Some([min, max]),
        _ => None,
    });
    let is_soft_nodes = |option: &&UciOption| {
        let name = option.name.to_lowercase().replace([' ', '_'], "");
        option.kind == OptionKind::Check && name.contains("softnode")
    };
    let soft_nodes_option = info.options.iter().find(is_soft_nodes).map(|it| it.name.clone());
    Ok(Trial { bench, hash_mb, soft_nodes_option })
}
