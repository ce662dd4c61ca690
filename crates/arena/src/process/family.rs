//! All the processes that a program starts, even those that leave its process group.
//!
//! They are known by a variable that they inherit. Only Linux shows that, under `/proc`.

use std::collections::HashSet;
use std::process::{self, Command};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

const VARIABLE: &str = "PROCESS_FAMILY";
/// The most looks for processes that were started while others were being killed.
const MAX_ROUNDS: usize = 100;

#[derive(Debug)]
pub(super) struct Family {
    /// The variable with its value. No mark is the start of another.
    pub mark: String,
}

impl Family {
    /// That of the program which `command` will start.
    pub fn of(command: &mut Command) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let value = format!("{:x}-{now:x}-{:016x}", process::id(), COUNT.fetch_add(1, Relaxed));
        command.env(VARIABLE, &value);
        Self { mark: format!("{VARIABLE}={value}") }
    }

    pub fn kill(&self) {
        let mut killed = HashSet::new();
        for _ in 0..MAX_ROUNDS {
            let (members, is_sure) = self.members();
            let known = killed.len();
            for member in members.into_iter().filter(|&member| killed.insert(member)) {
                let _ = kill_process(member, Signal::KILL);
            }
            if !is_sure {
                thread::sleep(Duration::from_millis(1));
            } else if killed.len() == known {
                break;
            }
        }
    }

    /// The memory that they and `first`, which may have shed its mark, have in use.
    pub fn resident_mb(&self, first: Pid) -> usize {
        let kilobytes = |member: Pid| {
            let status =
                fs::read_to_string(format!("/proc/{}/status", member.as_raw_pid())).ok()?;
            status.split_once("\nVmRSS:")?.1.split_whitespace().next()?.parse::<usize>().ok()
        };
        let all: HashSet<_> = self.members().0.into_iter().chain([first]).collect();
        all.into_iter().filter_map(kilobytes).sum::<usize>().div_ceil(1024)
    }

    /// Those that can be seen now, and whether no other may be hidden.
    fn members(&self) -> (Vec<Pid>, bool) {
        let (mut members, mut is_sure) = (Vec::new(), true);
        let id = |entry: fs::DirEntry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        for process in fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(id) {
            let read = |name| fs::read(format!("/proc/{}/{name}", process.as_raw_pid()));
            let Ok(mut variables) = read("environ") else { continue };
            if variables.is_empty() {
                is_sure &= !read("stat").is_ok_and(|stat| is_in_exec(&stat));
                variables = read("environ").unwrap_or_default();
            }
            if variables.split(|&byte| byte == 0).any(|it| it == self.mark.as_bytes()) {
                members.push(process);
            }
        }
        (members, is_sure)
    }
}

/// For a moment in `exec`, a process has memory but no environment. These are the fields `vsize`
/// and `env_end` of proc(5), counted from the end of the name.
fn is_in_exec(stat: &[u8]) -> bool {
    let stat = String::from_utf8_lossy(stat);
    let fields: Vec<_> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
    fields.get(20) != Some(&"0") && fields.get(48) == Some(&"0")
}
