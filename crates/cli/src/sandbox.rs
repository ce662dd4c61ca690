//! Turns the sandbox on for a command, or says what its lack means.

use std::path::PathBuf;

use rokade_arena::Syzygy;
use rokade_coordinator::{DataFolder, LocalToken};
use rokade_sandbox::Policy;

use crate::args::sandbox::SandboxArgs;
use crate::args::{Command, Common};
use crate::failure::{Failure, Result};
use crate::{machine, terminal};

pub(crate) fn start(args: SandboxArgs, common: &Common, command: &Command) -> Result {
    let worker = if let Command::Worker(args) = command { Some(args) } else { None };
    let (folder, join_file) = (common.folder().ok(), worker.and_then(|it| it.join_file.clone()));
    if !args.sandbox {
        if worker.is_some_and(|it| it.allow_external) {
            let given =
                common.token.is_some().then(|| "the token that this worker was given".to_owned());
            let in_file = join_file.map(|path| format!("the token in {}", path.display()));
            warn_of(folder.as_ref().and_then(token_in).or(in_file).or(given));
        }
        return Ok(());
    }
    if let Some(missing) = args.sandbox_read.iter().find(|path| !path.exists()) {
        return Err(Failure::usage(format!("--sandbox-read: there is no {}", missing.display())));
    }
    let hidden: Vec<PathBuf> =
        folder.map(|it| it.path().to_owned()).into_iter().chain(join_file).collect();
    let policy = Policy {
        readable: [&args.sandbox_read, Syzygy::folders()].concat(),
        hidden,
        gpu: args.sandbox_gpu,
        memory_mb: args.sandbox_memory,
        disk_mb: args.sandbox_disk,
        spare_mb: machine::memory_for_hash_mb(),
        cores: machine::cores().into(),
    };
    let Err(lack) = rokade_sandbox::enable(policy) else { return Ok(()) };
    let refusal = format!("--sandbox is not possible here: {lack}");
    // The line that `serve` prints must work on any machine, and such a worker starts no program.
    if worker.is_some_and(|it| !it.allow_external) {
        terminal::warn(&[format!(
            "{refusal}. This worker plays only the embedded engine, so it goes on"
        )]);
        return Ok(());
    }
    Err(Failure::usage(refusal))
}

/// For a command that is about to run the programs of other people.
pub(crate) fn warn_unless_on(folder: &DataFolder) {
    if !rokade_sandbox::is_on() {
        warn_of(token_in(folder));
    }
}

fn token_in(folder: &DataFolder) -> Option<String> {
    let has_one =
        [LocalToken::Admin, LocalToken::Worker].into_iter().any(|it| folder.token(it).is_some());
    has_one.then(|| format!("the tokens in {}", folder.path().display()))
}

fn warn_of(token: Option<String>) {
    let advice = if cfg!(target_os = "linux") {
        "--sandbox confines them"
    } else {
        "only Linux has a sandbox"
    };
    terminal::warn(&Vec::from_iter(
        token.map(|token| format!("engines and builds can read {token}; {advice}")),
    ));
}
