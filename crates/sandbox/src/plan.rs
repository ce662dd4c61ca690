//! The sandbox of one program, and how it reaches the process that makes it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::reach::Role;
use crate::{Policy, Reach, system};

/// Starts what the sandbox writes among a program's errors.
pub(crate) const SPEAKER: &str = "sandbox: ";
#[cfg(unix)]
const NAME: &str = "rokade-sandbox";
const PLAN: &str = "ROKADE_SANDBOX_PLAN";
/// Starts the name of each of the program's variables. One such as `LD_PRELOAD` would otherwise act
/// before the sandbox is made.
const INSIDE: &str = "ROKADE_INSIDE_";
/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// All that the program sees. No path has a link before its last name, and folders come first.
    pub files: BTreeMap<PathBuf, Entry>,
    pub start_in: PathBuf,
    pub network: bool,
    pub memory_mb: u64,
    pub disk_mb: u64,
    pub tasks: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Readable,
    /// Empty, though it lies in a readable folder.
    Hidden,
    Device,
    Link(PathBuf),
    /// Its writes go to the disk.
    Writable,
    /// Its writes go to memory.
    Overlaid,
    /// An empty folder in memory.
    Scratch,
    Processes,
}

pub(crate) fn wrap(command: &Command, reach: &Reach, policy: &Policy) -> io::Result<Command> {
    let start_in = path::absolute(command.get_current_dir().unwrap_or(&reach.folder))?;
    let plan = serde_json::to_string(&Plan::new(start_in, reach, policy))?;
    let mut wrapped = Command::new("/proc/self/exe");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut wrapped, NAME);
    wrapped.arg(command.get_program()).args(command.get_args()).current_dir("/");
    wrapped
        .env_clear()
        .env(PLAN, plan)
        .envs(env::var_os("LD_LIBRARY_PATH").map(|it| ("LD_LIBRARY_PATH", it)));
    for (name, value) in command.get_envs().filter_map(|(name, value)| Some((name, value?))) {
        wrapped.env([INSIDE.as_ref(), name].into_iter().collect::<OsString>(), value);
    }
    // A build's temporary files may be larger than memory.
    let scratch =
        if let Role::Engine { .. } = reach.role { Path::new("/tmp") } else { &reach.folder };
    wrapped.envs(["HOME", "TMPDIR"].map(|name| (format!("{INSIDE}{name}"), scratch)));
    Ok(wrapped)
}

pub(crate) fn hides(path: &Path, reach: &Reach, policy: &Policy) -> bool {
    let (Plan { files, .. }, mut way) = (Plan::new(PathBuf::new(), reach, policy), BTreeMap::new());
    add(&mut way, path, Entry::Readable);
    way.keys().any(|step| match step.ancestors().find_map(|it| files.get_key_value(it)) {
        Some((_, Entry::Hidden)) | None => true,
        Some((folder, Entry::Scratch)) => folder != step,
        Some(_) => false,
    })
}

/// What [`wrap`] gave to this process, if that started it.
#[cfg(target_os = "linux")]
pub(crate) fn unwrap() -> Option<(Plan, Command)> {
    let mut words = env::args_os();
    words.next().filter(|name| name == NAME)?;
    let plan: Plan = serde_json::from_str(&env::var(PLAN).ok()?).ok()?;
    let mut command = Command::new(words.next()?);
    let inside = |(name, value): (OsString, _)| {
        Some((name.to_str()?.strip_prefix(INSIDE)?.to_owned(), value))
    };
    command
        .args(words)
        .current_dir(&plan.start_in)
        .env_clear()
        .envs(env::vars_os().filter_map(inside));
    Some((plan, command))
}

impl Plan {
    fn new(start_in: PathBuf, reach: &Reach, policy: &Policy) -> Self {
        let (role, mut files) = (reach.role, BTreeMap::new());
        let (is_engine, network) = (matches!(role, Role::Engine { .. }), role == Role::Download);
        let gpu = policy.gpu && is_engine;
        let extra = system::paths(if network {
            system::NETWORK
        } else if gpu {
            "/sys"
        } else {
            ""
        });
        for path in policy.readable.iter().chain(&reach.readable).cloned().chain(extra) {
            add(&mut files, &path, Entry::Readable);
        }
        files.extend(
            policy.hidden.iter().filter_map(|it| Some((it.canonicalize().ok()?, Entry::Hidden))),
        );
        system::devices(gpu).iter().for_each(|device| add(&mut files, device, Entry::Device));
        files.extend(["/tmp", "/dev/shm"].map(|folder| (folder.into(), Entry::Scratch)));
        files.insert("/proc".into(), Entry::Processes);
        for (name, target) in [("fd", ""), ("stdin", "0"), ("stdout", "1"), ("stderr", "2")] {
            files.insert(
                Path::new("/dev").join(name),
                Entry::Link(Path::new("/proc/self/fd").join(target)),
            );
        }
        add(&mut files, &reach.folder, if is_engine { Entry::Overlaid } else { Entry::Writable });
        let (memory_mb, disk_mb, tasks) =
            (role.memory_mb(policy), role.disk_mb(policy), role.tasks(policy));
        Self { files: needed(files), start_in, network, memory_mb, disk_mb, tasks }
    }
}

/// Adds what a path leads to, if it exists, and each link on the way.
fn add(files: &mut BTreeMap<PathBuf, Entry>, path: &Path, entry: Entry) {
    let Ok(mut path) = path::absolute(path) else { return };
    if !path.exists() {
        return;
    }
    'anew: for _ in 0..=MAX_LINKS {
        let (mut real, mut rest) = (PathBuf::new(), path.components());
        while let Some(part) = rest.next() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            if let Ok(target) = fs::read_link(&next) {
                let further = real.join(&target).join(rest.as_path());
                files.insert(next, Entry::Link(target));
                path = further;
                continue 'anew;
            }
            real = next;
        }
        files.insert(real, entry);
        return;
    }
}

/// Without what a folder around it shows already, or does not show anyway.
fn needed(all: BTreeMap<PathBuf, Entry>) -> BTreeMap<PathBuf, Entry> {
    let mut kept = BTreeMap::new();
    for (path, entry) in all {
        let around = path.ancestors().skip(1).find_map(|folder| kept.get(folder));
        let is_shown = around.is_some_and(|it| !matches!(it, Entry::Hidden | Entry::Scratch));
        let is_needed = match entry {
            Entry::Readable | Entry::Link(_) => !is_shown,
            Entry::Hidden => is_shown,
            _ => true,
        };
        if is_needed {
            kept.insert(path, entry);
        }
    }
    kept
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_secret_in_a_readable_folder_is_hidden_and_an_engines_folder_in_it_is_not() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("real/data/engine")).unwrap();
        fs::create_dir(top.join("real/bin")).unwrap();
        std::os::unix::fs::symlink("real/bin/..", top.join("link")).unwrap();
        let policy = Policy {
            readable: ["link", "link/bin", "missing"].map(|it| top.join(it)).into(),
            hidden: vec![top.join("link/data")],
            ..Policy::default()
        };
        let plan =
            Plan::new("/".into(), &Reach::engine(&top.join("link/data/engine"), 16, 2), &policy);
        let own = plan
            .files
            .iter()
            .filter_map(|(path, it)| Some((path.strip_prefix(&top).ok()?.to_str()?, it.clone())));
        let expected = [
            ("link", Entry::Link("real/bin/..".into())),
            ("real", Entry::Readable),
            ("real/data", Entry::Hidden),
            ("real/data/engine", Entry::Overlaid),
        ];
        assert_eq!(own.collect::<Vec<_>>(), expected);
        assert_eq!(plan.memory_mb, 16 + 2 * 1024);
    }
}
