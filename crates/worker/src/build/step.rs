//! Runs the commands of a build: guarded, within a deadline, and with the end of their output kept.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rokade_arena::GuardedChild;
use rokade_engine::Control;
use rokade_sandbox::{Reach, confine};

use crate::background::go_on;
use crate::failure::{Context, JobFailure};

/// As much as a coordinator keeps.
const LOG_BYTES: usize = 16 << 10;
const ANSWER_BYTES: usize = 16 << 20;
const POLL: Duration = Duration::from_millis(5);
/// A daemon that the build started, such as a compiler cache, may hold a pipe open for good.
const DRAIN: Duration = Duration::from_secs(2);

/// Commands that share one deadline.
pub(super) struct Steps<'a> {
    started: Instant,
    allowed: Duration,
    control: &'a Control,
    /// Absent for the machine's own tools, when they read nothing of a run's.
    reach: Option<Reach>,
}

pub(super) struct Ran {
    pub status: ExitStatus,
    pub log: String,
}

impl<'a> Steps<'a> {
    pub fn new(reach: Reach, allowed: Duration, control: &'a Control) -> Self {
        Self::trusted(allowed, control).within(reach)
    }

    /// Commands that no sandbox confines.
    pub fn trusted(allowed: Duration, control: &'a Control) -> Self {
        Self { started: Instant::now(), allowed, control, reach: None }
    }

    /// Others with the same deadline.
    pub fn within(&self, reach: Reach) -> Self {
        Self { reach: Some(reach), ..*self }
    }

    /// Runs a command that must succeed. Both of its outputs are in the log.
    pub fn run(&self, label: &str, command: Command) -> Result<Ran, JobFailure> {
        succeeded(label, self.attempt(label, command)?)
    }

    /// The same for a command that may fail.
    pub fn attempt(&self, label: &str, command: Command) -> Result<Ran, JobFailure> {
        self.watch(label, command, None)
    }

    /// Runs a command that must succeed, and gives its stderr and its stdout.
    pub fn query(&self, label: &str, command: Command) -> Result<(String, String), JobFailure> {
        let (answer, pipe) = Tail::start(ANSWER_BYTES).context("cannot make a pipe")?;
        let ran = succeeded(label, self.watch(label, command, Some(pipe))?)?;
        Ok((ran.log, answer.finish()))
    }

    fn watch(
        &self,
        label: &str,
        mut command: Command,
        stdout: Option<io::PipeWriter>,
    ) -> Result<Ran, JobFailure> {
        go_on(self.control)?;
        if let Some(reach) = &self.reach {
            command = confine(command, reach).context(format_args!("cannot confine {label}"))?;
        }
        let (log, stderr) = Tail::start(LOG_BYTES).context("cannot make a pipe")?;
        let stdout = stdout.map_or_else(|| stderr.try_clone(), Ok).context("cannot make a pipe")?;
        let child = GuardedChild::spawn(command.stdin(Stdio::null()).stdout(stdout).stderr(stderr));
        // It holds our ends of the pipes.
        drop(command);
        let mut child = child.context(format_args!("cannot start {label}"))?;
        loop {
            if let Some(status) = child.try_wait().context(label)? {
                return Ok(Ran { status, log: log.finish() });
            }
            go_on(self.control)?;
            if self.started.elapsed() > self.allowed {
                child.kill();
                let error = format!("{label} took more than {} s", self.allowed.as_secs());
                return Err(JobFailure::with_log(error, log.finish()));
            }
            thread::sleep(POLL);
        }
    }
}

fn succeeded(label: &str, ran: Ran) -> Result<Ran, JobFailure> {
    match ran.status.success() {
        true => Ok(ran),
        false => Err(JobFailure::with_log(format!("{label} ended with {}", ran.status), ran.log)),
    }
}

/// The last bytes that came through a pipe.
struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    reader: JoinHandle<()>,
}

impl Tail {
    fn start(limit: usize) -> io::Result<(Self, io::PipeWriter)> {
        let ((pipe, writer), bytes) = (io::pipe()?, Arc::default());
        let kept = Arc::clone(&bytes);
        let reader = thread::Builder::new().spawn(move || Self::read(pipe, &kept, limit))?;
        Ok((Self { bytes, reader }, writer))
    }

    fn read(mut pipe: PipeReader, kept: &Mutex<VecDeque<u8>>, limit: usize) {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            let mut kept = kept.lock();
            kept.extend(&buffer[..count]);
            let excess = kept.len().saturating_sub(limit);
            kept.drain(..excess);
        }
    }

    fn finish(self) -> String {
        let ended = Instant::now();
        while !self.reader.is_finished() && ended.elapsed() < DRAIN {
            thread::sleep(Duration::from_millis(1));
        }
        String::from_utf8_lossy(self.bytes.lock().make_contiguous()).into_owned()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        shell
    }

    #[test]
    fn a_failure_has_the_end_of_both_outputs() {
        let script = shell("yes | head -c 1000000; echo out; echo err >&2; exit 3");
        let failure =
            Steps::trusted(Duration::MAX, &Control::default()).run("it", script).err().unwrap();
        assert_eq!(failure.error, "it ended with exit status: 3");
        assert!(failure.log.ends_with("y\nout\nerr\n") && failure.log.len() == LOG_BYTES);
    }

    #[test]
    fn a_command_that_never_ends_meets_its_deadline() {
        let control = Control::default();
        let failure = Steps::trusted(POLL, &control).run("it", shell("sleep 1000")).err().unwrap();
        assert_eq!(failure.error, "it took more than 0 s");
    }
}
