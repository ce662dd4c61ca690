use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::thread;
use std::time::Duration;

use guardian::Guardian;

/// A program that was just written is busy while a fork by another thread still holds it open.
const BUSY_RETRIES: u32 = 100;
const BUSY_PAUSE: Duration = Duration::from_millis(20);

/// A child process that cannot outlive its owner.
///
/// On Unix it runs in a process group of its own, and the whole group is killed when this value is
/// dropped or this process ends, even by `SIGKILL`. On Linux so are the processes that have left the
/// group, unless they also cleared their environment. Elsewhere the child alone is killed, on drop.
#[derive(Debug)]
pub struct GuardedChild {
    /// The child's input, if that is piped.
    pub stdin: Option<ChildStdin>,
    /// The child's output, if that is piped.
    pub stdout: Option<ChildStdout>,
    /// The child's error output, if that is piped.
    pub stderr: Option<ChildStderr>,
    child: Child,
    guardian: Guardian,
}

impl GuardedChild {
    /// Starts `command`. On Unix this needs `/bin/sh`.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut guardian = Guardian::start(command)?;
        let mut child = spawn_when_free(command)?;
        guardian.watch(&child);
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok(Self { stdin, stdout, stderr, child, guardian })
    }

    /// The child's process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The memory that it and all that it started have in use. 0 where that cannot be seen.
    pub(crate) fn resident_mb(&self) -> usize {
        self.guardian.resident_mb()
    }

    /// How the child ended, if it has. Whatever it left running is then killed.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?.inspect(|_| self.guardian.kill_all()))
    }

    /// Closes the child's input, waits for it to end, and kills whatever it left running.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.stdin = None;
        self.child.wait().inspect(|_| self.guardian.kill_all())
    }

    /// Kills the child and all that it started, and waits for the child to be gone.
    pub fn kill(&mut self) {
        self.guardian.kill_all();
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

impl Drop for GuardedChild {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn_when_free(command: &mut Command) -> io::Result<Child> {
    for _ in 0..BUSY_RETRIES {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(BUSY_PAUSE);
            }
            outcome => return outcome,
        }
    }
    command.spawn()
}

#[cfg(unix)]
mod guardian {
    use std::io::{self, Write as _};
    use std::os::unix::process::CommandExt as _;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};

    use crate::process::family::Family;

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
    pub struct Guardian {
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

        pub fn watch(&mut self, child: &Child) {
            self.child = Some(Pid::from_child(child));
            if let Some(pipe) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
                // This fails only if the group has been killed already.
                let _ = pipe.write_all(format!("{}\n", child.id()).as_bytes());
            }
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
}

#[cfg(not(unix))]
mod guardian {
    use std::io;
    use std::process::{Child, Command};

    /// There are no process groups to guard here.
    #[derive(Debug)]
    pub struct Guardian;

    impl Guardian {
        pub fn start(_: &mut Command) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn watch(&mut self, _: &Child) {}

        pub fn resident_mb(&self) -> usize {
            0
        }

        pub fn kill_all(&mut self) {}
    }
}
