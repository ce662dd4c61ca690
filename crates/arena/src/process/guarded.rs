use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::thread;
use std::time::Duration;

use super::guardian::Guardian;

/// A program that was just written is busy while a fork by another thread still holds it open.
const BUSY_RETRIES: u32 = 100;
const BUSY_PAUSE: Duration = Duration::from_millis(20);

/// A child process that cannot outlive its owner.
///
/// On Unix it runs in a process group of its own, and the whole group is killed when this value is
/// dropped or this process ends, even by `SIGKILL`. On Linux so are the processes that have left the
/// group, unless they also cleared their environment. On Windows a job object does the same for all that it starts.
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
        guardian.watch(&child).inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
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
