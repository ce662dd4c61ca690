//! Internal to Rokade: confines the engines and the builds that runs bring.
//!
//! The sandbox is [turned on](enable) for the whole process, so that no caller can forget to hand it
//! on. [`confine`] then turns a command into one that starts this program again, which
//! [takes over](take_over), makes the sandbox, and watches the command in it.

#[cfg(target_os = "linux")]
mod linux;
mod plan;
mod reach;
mod system;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

pub use self::reach::{Loan, Reach};

static POLICY: OnceLock<Policy> = OnceLock::new();

/// What the machine's owner allows.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// What every program may read, beside the system and the toolchain.
    pub readable: Vec<PathBuf>,
    /// What none may read, even if it lies in a folder that is readable.
    pub hidden: Vec<PathBuf>,
    /// Engines may use the graphics cards.
    pub gpu: bool,
    /// The memory of a build, and of an engine beside its hash, in place of the usual limits.
    pub memory_mb: Option<u64>,
    /// What a build or an engine may write, in place of the usual limits.
    pub disk_mb: Option<u64>,
    /// The memory that the machine can spare, from which the usual limits follow.
    pub spare_mb: u64,
    /// The machine's cores.
    pub cores: u64,
}

/// Confines every later program, or says what this system lacks for that.
pub fn enable(mut policy: Policy) -> Result<(), String> {
    if !cfg!(target_os = "linux") {
        return Err("it needs Linux, with user namespaces and Landlock".to_owned());
    }
    policy.readable.extend(system::readable(&policy.hidden));
    let folder =
        tempfile::tempdir().map_err(|error| format!("it needs a temporary folder: {error}"))?;
    let mut trial = Command::new("/bin/sh");
    trial.args(["-c", ": >written"]).current_dir(folder.path());
    let ran = plan::wrap(&trial, &Reach::engine(folder.path(), 0, 1), &policy)
        .and_then(|mut trial| trial.stdin(Stdio::null()).output())
        .map_err(|error| format!("it cannot start itself: {error}"))?;
    if !ran.status.success() {
        let said = String::from_utf8_lossy(&ran.stderr);
        let cause = said.trim().trim_start_matches(plan::SPEAKER);
        return Err(if cause.is_empty() {
            format!("its trial ended with {}", ran.status)
        } else {
            cause.to_owned()
        });
    }
    POLICY.set(policy).map_err(|_| "it is on already".to_owned())
}

/// Whether programs are confined.
pub fn is_on() -> bool {
    POLICY.get().is_some()
}

/// A sentence to follow the advice for a program that does not start, if it was confined.
pub fn advice() -> &'static str {
    if is_on() {
        ". It was in the sandbox, where --sandbox-read grants more files and --sandbox-memory more memory"
    } else {
        ""
    }
}

/// Whether this path exists on the machine, but not for such a program.
pub fn hides(path: &Path, reach: &Reach) -> bool {
    POLICY.get().is_some_and(|policy| plan::hides(path, reach, policy))
}

/// The command itself unless the sandbox is on. Its program, its arguments, its folder and the
/// variables that it sets carry over, and nothing else does.
pub fn confine(command: Command, reach: &Reach) -> io::Result<Command> {
    match POLICY.get() {
        Some(policy) => plan::wrap(&command, reach, policy),
        None => Ok(command),
    }
}

/// Never returns in a process that [`confine`] started. Call it before any other thread starts.
pub fn take_over() {
    #[cfg(target_os = "linux")]
    if let Some((plan, command)) = plan::unwrap() {
        linux::run(&plan, command)
    }
}
