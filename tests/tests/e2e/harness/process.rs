//! A child that dies with its test, and shows what it said if that fails.

use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::{assert_mentions, wait_for};

pub struct Process {
    pub child: Child,
    line: String,
    // Files, since a pipe that nobody reads would block the child.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

#[derive(Debug)]
pub struct Output {
    line: String,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::start_with(command, |_| {})
    }

    /// `redirect` has the last word on the child's streams.
    pub fn start_with(command: &mut Command, redirect: impl FnOnce(&mut Command)) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdin(Stdio::null());
        redirect(command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap()));
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let child = command.spawn().unwrap_or_else(|error| panic!("{line}: {error}"));
        Self { child, line, stdout, stderr }
    }

    pub fn stdout(&self) -> String {
        read(&self.stdout)
    }

    pub fn stderr(&self) -> String {
        read(&self.stderr)
    }

    /// Waits until `probe` gives something, and fails at once if the process ends without that.
    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut probe: impl FnMut(&Self) -> Option<T>) -> T {
        wait_for(what, || {
            let ended = self.child.try_wait().unwrap();
            let found = probe(self);
            assert!(found.is_some() || ended.is_none(), "it ended before {what}: {ended:?}");
            found
        })
    }

    #[track_caller]
    pub fn wait_for_log(&mut self, words: &str) {
        self.wait_for(words, |process| process.stderr().contains(words).then_some(()));
    }

    #[cfg(unix)]
    pub fn signal(&mut self, signal: libc::c_int) {
        assert_eq!(self.child.try_wait().unwrap(), None, "it has ended already");
        // SAFETY: `kill` touches no memory. The child is not reaped, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.child.id() as libc::pid_t, signal) }, 0);
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    #[track_caller]
    pub fn finish(mut self) -> Output {
        let status = wait_for(&self.line, || self.child.try_wait().unwrap());
        let (line, stdout, stderr) = (self.line.clone(), self.stdout(), self.stderr());
        assert!(!stderr.contains("panicked at"), "it panicked");
        Output { line, status, stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let stderr = self.stderr();
        let panicked = stderr.contains("panicked at");
        if std::thread::panicking() || panicked {
            let lines: Vec<_> = stderr.lines().collect();
            eprintln!("--- {}\n{}", self.line, lines[lines.len().saturating_sub(60)..].join("\n"));
        }
        assert!(std::thread::panicking() || !panicked, "it panicked");
    }
}

fn read(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned()
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let Self { line, status, stdout, stderr } = &self;
        assert_eq!(status.code(), Some(code), "{line}\n{stdout}\n{stderr}");
        self
    }

    /// It printed no result, and an error with all these parts.
    #[track_caller]
    pub fn fails(self, code: i32, parts: &[&str]) {
        let output = self.exits(code);
        assert_mentions(&output.stderr, parts);
        assert_eq!(output.stdout, "", "{}", output.line);
    }

    /// All of stdout, as one document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
