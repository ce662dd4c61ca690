//! All that is written to stdout and stderr passes through here, so that users' text stays text.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rokade_client::Notice;
use rokade_report::text::{plain, quoted, steers};
use serde_json::{Value, json};
use tracing::Level;

use crate::failure::{Failure, Result};

/// Of what an engine or a tool said about a failure.
const LOG_LINES: usize = 20;

/// Writes a command's result in the form that was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub json: bool,
}

impl Output {
    pub fn emit(self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result {
        if self.json { print_document(&format!("{:#}\n", json())) } else { print_lines(&text()) }
    }
}

pub(crate) fn print_lines(text: &str) -> Result {
    print(&text.lines().map(|line| plain(line.trim_end()) + "\n").collect::<String>())
}

/// Writes JSON or TOML.
pub(crate) fn print_document(text: &str) -> Result {
    print(&safe_document(text))
}

/// The writers of JSON and TOML leave some characters that steer a terminal as they are.
fn safe_document(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) && c != '\n' { safe += &format!("\\u{:04x}", c as u32) } else { safe.push(c) }
    }
    safe
}

/// Writes text that is escaped already.
pub(crate) fn print(text: &str) -> Result {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
        match error.kind() {
            ErrorKind::BrokenPipe => Failure::OUTPUT_CLOSED,
            _ => Failure::new(format!("cannot write the output: {error}")),
        }
    })
}

static JSON_NOTES: AtomicBool = AtomicBool::new(false);
static STDERR_MUTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn write_notes_as_json() {
    JSON_NOTES.store(true, Relaxed);
}

pub(crate) fn notes_are_json() -> bool {
    JSON_NOTES.load(Relaxed)
}

/// For as long as the dashboard has the screen that stderr would write on.
pub(crate) fn mute_stderr(muted: bool) {
    STDERR_MUTED.store(muted, Relaxed);
}

/// Standard error, unless it is muted. Each write is one line of the log, whatever a user or a peer
/// has put into it.
pub(crate) struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !STDERR_MUTED.load(Relaxed) {
            let text = String::from_utf8_lossy(bytes);
            let line = text.strip_suffix('\n').unwrap_or(&text);
            let safe = if notes_are_json() { safe_document(line) } else { plain(line) };
            io::stderr().write_all((safe + "\n").as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One line on stderr.
pub(crate) fn note(text: &str) {
    say(Level::INFO, "", text);
}

fn say(level: Level, prefix: &str, text: &str) {
    let line = if notes_are_json() {
        let now = jiff::Timestamp::now().to_string();
        json!({"timestamp": now, "level": level.as_str(), "message": plain(text), "target": "rokade"})
            .to_string()
    } else {
        format!("{prefix}{text}")
    };
    let _ = Stderr.write_all((line + "\n").as_bytes());
}

pub(crate) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(Level::WARN, "warning: ", warning));
}

/// Shows what the client has to say.
pub(crate) fn tell(notice: Notice) {
    match notice {
        Notice::Note(text) => note(&text),
        Notice::Warning(text) => warn(&[text]),
    }
}

/// Says why a command failed, and gives its exit status.
pub(crate) fn fail(failure: Failure) -> ExitCode {
    if !failure.message.is_empty() {
        say(Level::ERROR, "error: ", &failure.message);
    }
    quoted(&failure.log, LOG_LINES).iter().for_each(|line| note(line));
    ExitCode::from(failure.status)
}
