//! Ends a program and all that it started, by a process group and a shell that outlives us.

use std::io::{self, Write as _};
use std::os::unix::process::CommandExt as _;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use super::family::Family;

/// The second `read` ends when the kernel closes our end of the pipe, however we die. The
/// child's id is a group too if a wrapper such as `timeout` has made it one. `$1` is the
/// family's mark, which is looked for again since a member may start another meanwhile.
const SCRIPT: &str = r#"trap '' HUP INT QUIT TERM
    read child && { read end; kill -s KILL -- "-$child"; }
    for round in 1 2 3; do
        for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
            file=${file#/proc/}
            kill -s KILL "${file%/*}"
        done
    done
    kill -s KILL 0"#;

/// A shell that leads the child's process group, and kills it when this process is gone.
/// Linux's parent-death signal would not do: it follows a thread, and spares grandchildren.
#[derive(Debug)]
pub(super) struct Guardian {
    shell: Option<Child>,
    child: Option<Pid>,
    family: Family,
}

impl Guardian {
    /// Starts before `command`, so that there is no unguarded moment.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let family = Family::of(command);
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "rokade-guardian", &family.mark])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh does not start: {error}")))?;
        command.process_group(shell.id().cast_signed());
        Ok(Self { shell: Some(shell), child: None, family })
    }

    pub fn watch(&mut self, child: &Child) -> io::Result<()> {
        self.child = Some(Pid::from_child(child));
        if let Some(pipe) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            // This fails only if the group has been killed already.
            let _ = pipe.write_all(format!("{}\n", child.id()).as_bytes());
        }
        Ok(())
    }

    pub fn resident_mb(&self) -> usize {
        self.child.map_or(0, |child| self.family.resident_mb(child))
    }

    /// Acts only once, since the ids may later belong to others.
    pub fn kill_all(&mut self) {
        let Some(mut shell) = self.shell.take() else { return };
        for group in self.child.into_iter().chain([Pid::from_child(&shell)]) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.family.kill();
        let _ = shell.wait();
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        self.kill_all();
    }
}
