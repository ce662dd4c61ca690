//! Times a command, again and again.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::programs::Running;

/// A shell runs the command. A child of this process would first have to close the fleet's
/// thousands of sockets, and be timed for it.
pub struct Probe(Running);

impl Probe {
    pub fn new(command: &Command) -> Result<Self> {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            r#"while read -r _; do "$@" >/dev/null </dev/null; echo $?; done"#,
            "sh",
        ]);
        shell.arg(command.get_program()).args(command.get_args());
        Ok(Self(Running(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)))
    }

    pub fn time(&mut self) -> Result<Duration> {
        let (shell, mut status, started) = (&mut self.0.0, String::new(), Instant::now());
        shell.stdin.as_mut().context("no stdin")?.write_all(b"\n")?;
        BufReader::new(shell.stdout.as_mut().context("no stdout")?).read_line(&mut status)?;
        ensure!(status.trim() == "0", "the command ended with status {status}");
        Ok(started.elapsed())
    }
}
