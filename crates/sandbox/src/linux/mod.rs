//! Three processes: the one that was started stays outside, and ends as the program does. Its child
//! is the first of the new namespaces, whose end is that of all in them. The third is the program.

mod mounts;
mod rules;
mod watch;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, exit};

use nix::sched::{CloneFlags, unshare};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::sys::wait::waitpid;
use nix::unistd::{ForkResult, Pid, dup2_stdin, dup2_stdout, fork, setsid};

use crate::plan::{Plan, SPEAKER};

/// The kernel's limit of tasks is so far above ours, so that the watch sees ours broken.
const SPARE_TASKS: u64 = 64;

type Result<T = ()> = std::result::Result<T, String>;

trait Context<T> {
    fn context(self, failure: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn context(self, failure: impl Display) -> Result<T> {
        self.map_err(|error| format!("{failure} ({error})"))
    }
}

pub(crate) fn run(plan: &Plan, command: Command) -> ! {
    let status = outside(plan, command).unwrap_or_else(|cause| fail(&cause));
    if libc::WIFSIGNALED(status) {
        // SAFETY: these only end this process.
        unsafe {
            libc::signal(libc::WTERMSIG(status), libc::SIG_DFL);
            libc::raise(libc::WTERMSIG(status));
        }
    }
    exit(libc::WEXITSTATUS(status))
}

fn fail(cause: &str) -> ! {
    tell(cause);
    exit(126)
}

fn tell(cause: &str) {
    let _ = io::stderr().write_all(format!("{SPEAKER}{cause}\n").as_bytes());
}

/// Gives the program's wait status.
fn outside(plan: &Plan, command: Command) -> Result<i32> {
    // SAFETY: this process has opened no file. Those that it inherited are nobody's here.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    setrlimit(Resource::RLIMIT_CORE, 0, 0).context("it cannot turn core files off")?;
    // The first process changes the root of this one too.
    let null = File::open("/dev/null").context("it cannot open /dev/null")?;
    // SAFETY: these two cannot fail.
    let (user, group) = unsafe { (libc::getuid(), libc::getgid()) };
    enter_namespaces(plan, user, group).context(
        "this account may not make user namespaces; a container's settings, AppArmor or the \
         sysctl user.max_user_namespaces may forbid them",
    )?;
    let (mut status, report) = io::pipe().context("it cannot make a pipe")?;
    let Some(first) = split()? else { inside(plan, command, user == 0, &null, report) };
    drop(report);
    let_go_of_pipes(&null)?;
    waitpid(first, None).context("it lost its first process")?;
    let mut bytes = [0; 4];
    Ok(status.read_exact(&mut bytes).map_or(126 << 8, |()| i32::from_ne_bytes(bytes)))
}

fn enter_namespaces(plan: &Plan, user: u32, group: u32) -> io::Result<()> {
    let mut kinds = CloneFlags::CLONE_NEWUSER
        | CloneFlags::CLONE_NEWNS
        | CloneFlags::CLONE_NEWPID
        | CloneFlags::CLONE_NEWIPC;
    kinds.set(CloneFlags::CLONE_NEWNET, !plan.network);
    unshare(kinds)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

fn inside(
    plan: &Plan,
    mut command: Command,
    is_root: bool,
    null: &File,
    mut report: PipeWriter,
) -> ! {
    let watched = (|| {
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL).context("it cannot follow its parent")?;
        mounts::arrange(plan)?;
        limit(plan, is_root)?;
        mounts::make_read_only("/proc".as_ref(), true).context("it cannot seal /proc")?;
        let watch = watch::Watch::new(plan)?;
        let Some(program) = split()? else {
            // A signal to its own process group would reach the processes outside.
            setsid().context("it cannot start a session")?;
            rules::impose(plan)?;
            let error = command.exec();
            return Err(format!("{} does not start: {error}", command.get_program().display()));
        };
        let_go_of_pipes(null)?;
        watch.until_the_end_of(program)
    })();
    let status = watched.unwrap_or_else(|cause| fail(&cause));
    let _ = report.write_all(&status.to_ne_bytes());
    exit(0)
}

/// The kernel's own limits, which hold between two looks of the watch.
fn limit(plan: &Plan, is_root: bool) -> Result {
    let set = |name, value: u64| {
        fs::write(format!("/proc/{name}"), value.to_string())
            .context(format!("it cannot set {name}"))
    };
    set("self/oom_score_adj", 1000)?;
    // In a namespace of its own, a program would have all capabilities again.
    set("sys/user/max_user_namespaces", 0)?;
    let tasks = plan.tasks + SPARE_TASKS;
    if is_root {
        // Root is exempt from the limit below. Before Linux 6.14, this one is the whole machine's.
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        let version: Vec<u32> =
            release.split(['.', '-']).map_while(|it| it.trim().parse().ok()).collect();
        if version < vec![6, 14] {
            return Err(
                "before Linux 6.14, it cannot limit root's processes; use another account".into()
            );
        }
        // Ids below 300 are used only once.
        set("sys/kernel/pid_max", tasks + 300)?;
    }
    let tasks = getrlimit(Resource::RLIMIT_NPROC).map_or(tasks, |(_, most)| tasks.min(most));
    setrlimit(Resource::RLIMIT_NPROC, tasks, tasks).context("it cannot limit processes")
}

/// Gives the child's id in the parent.
fn split() -> Result<Option<Pid>> {
    // SAFETY: none of the sandbox's processes has a second thread.
    Ok(match unsafe { fork() }.context("it cannot start a process")? {
        ForkResult::Parent { child } => Some(child),
        ForkResult::Child => None,
    })
}

/// The worker learns from its pipes that a program has closed them.
fn let_go_of_pipes(null: &File) -> Result {
    dup2_stdin(null).and_then(|()| dup2_stdout(null)).context("it cannot close its pipes")
}
