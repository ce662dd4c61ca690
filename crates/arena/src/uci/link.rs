//! An engine's process, as lines in and out.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rokade_engine::Control;
use rokade_sandbox::{Reach, confine};

use super::Transcript;
use super::output::{Lines, Tail};
use crate::process::{Pipes, Stream};
use crate::{GuardedChild, UciEngine, scrubbed};

/// The longest wait between two looks at the `Control` and at whether the process lives.
const TICK: Duration = Duration::from_millis(20);
/// How long a process that has closed its output gets to exit, so that we can say how it did.
const EXIT_WAIT: Duration = Duration::from_secs(1);
/// The most reads that go to clearing out earlier output, which may be endless.
const MAX_STALE_READS: usize = 64;

/// The megabytes of hash and the threads for which a sandbox leaves room.
pub(super) type Size = [usize; 2];

/// Why no more output will be read.
pub(super) enum Hangup {
    Cancelled,
    /// The process is gone. The text says how, as in "ended (exit status: 1)".
    Ended(String),
}

pub(super) struct Link {
    child: GuardedChild,
    pipes: Pipes,
    lines: Lines,
    /// Those of the error output, if they are wanted.
    pub error_lines: Option<Lines>,
    /// The ends of the standard and the error output, kept apart so that neither crowds the other out.
    tails: [Tail; 2],
    pub transcript: Option<Transcript>,
}

impl Link {
    pub fn start(engine: &UciEngine, [hash_mb, threads]: Size) -> io::Result<Self> {
        let mut command = Command::new(&engine.program);
        scrubbed(&mut command).envs(engine.env.iter().cloned()).args(&engine.args);
        if !engine.folder.as_os_str().is_empty() {
            command.current_dir(&engine.folder);
        }
        let mut command = confine(command, &Reach::engine(&engine.folder, hash_mb, threads))?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = GuardedChild::spawn(&mut command)?;
        let ((stdin, stdout), stderr) = (child.stdin.take().zip(child.stdout.take()))
            .zip(child.stderr.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let pipes = Pipes::new(stdin, stdout, stderr)?;
        let (lines, tails) = Default::default();
        Ok(Self { child, pipes, lines, error_lines: None, tails, transcript: None })
    }

    /// Sends whole lines, in one write.
    pub fn send(&mut self, commands: &str) {
        self.transcribe(|transcript| transcript.sent(commands));
        self.pipes.send(commands.as_bytes());
    }

    /// The next line that has already been received.
    pub fn line(&mut self) -> Option<&[u8]> {
        self.lines.next().or_else(|| self.error_lines.as_mut()?.next())
    }

    /// Takes what is left of the output as lines, whether or not it ends in a line break.
    pub fn end_lines(&mut self) {
        for _ in 0..MAX_STALE_READS {
            if !self.receive(Duration::ZERO) {
                break;
            }
        }
        self.lines.push(b"\n");
        self.error_lines.iter_mut().for_each(|lines| lines.push(b"\n"));
    }

    /// Waits for more output, but no longer than `timeout` or a tick. Each call counts as progress
    /// in `control`, as the caller bounds the whole wait.
    pub fn wait(&mut self, timeout: Duration, control: &Control) -> Result<(), Hangup> {
        if control.is_stopped() {
            return Err(Hangup::Cancelled);
        }
        control.add_nodes(1);
        // Something that the engine started may hold its output open after it has gone.
        let ended = self.pipes.is_closed()
            || !self.receive(timeout.min(TICK))
                && self.has_exited()
                && !self.receive(Duration::ZERO);
        if ended { Err(Hangup::Ended(self.how_it_ended())) } else { Ok(()) }
    }

    /// Drops what the engine has said so far, so that it is not taken for the next answer.
    pub fn skip_output(&mut self) {
        for _ in 0..MAX_STALE_READS {
            while self.line().is_some() {}
            if !self.receive(Duration::ZERO) {
                break;
            }
        }
    }

    /// The end of the engine's output and then of its error output, in at most `limit` bytes.
    pub fn last_output(&mut self, limit: usize) -> String {
        self.skip_output();
        let [stdout, stderr] = &self.tails;
        let errors = stderr.text(limit * 2 / 3);
        let output = stdout.text(limit.saturating_sub(errors.len() + 1));
        format!("{output}\n{errors}").trim_matches('\n').to_owned()
    }

    pub fn memory_mb(&self) -> usize {
        self.child.resident_mb()
    }

    pub fn transcribe(&mut self, write: impl FnOnce(&mut Transcript)) {
        self.transcript.as_mut().map(write);
    }

    fn receive(&mut self, timeout: Duration) -> bool {
        self.pipes.receive(timeout, |stream, piece| {
            self.tails[stream as usize].push(piece);
            if let Some(transcript) = &mut self.transcript {
                transcript.received(stream, piece);
            }
            if stream == Stream::Stdout {
                self.lines.push(piece);
            } else if let Some(lines) = &mut self.error_lines {
                lines.push(piece);
            }
        })
    }

    fn has_exited(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(_)))
    }

    fn how_it_ended(&mut self) -> String {
        let started = Instant::now();
        while started.elapsed() < EXIT_WAIT {
            if let Ok(Some(status)) = self.child.try_wait() {
                return format!("ended ({status})");
            }
            self.receive(Duration::from_millis(1));
        }
        "closed its output".to_owned()
    }
}
