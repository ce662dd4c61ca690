//! All that is written to stdout and stderr passes through here, so that users' text stays text.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};
use tracing::Level;
use unicode_width::UnicodeWidthStr;

use crate::failure::{Failure, Result};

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

/// Writes JSON or TOML, whose writers leave some characters that steer a terminal as they are.
pub(crate) fn print_document(text: &str) -> Result {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) && c != '\n' { safe += &format!("\\u{:04x}", c as u32) } else { safe.push(c) }
    }
    print(&safe)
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

/// Standard error, unless it is muted.
pub(crate) struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if STDERR_MUTED.load(Relaxed) { Ok(bytes.len()) } else { io::stderr().write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One line on stderr.
pub(crate) fn note(text: &str) {
    say(Level::INFO, "", text);
}

pub(crate) fn error(text: &str) {
    say(Level::ERROR, "error: ", text);
}

fn say(level: Level, prefix: &str, text: &str) {
    let line = if notes_are_json() {
        let now = jiff::Timestamp::now().to_string();
        json!({"timestamp": now, "level": level.as_str(), "message": plain(text), "target": "rokade"})
            .to_string()
    } else {
        format!("{prefix}{}", plain(text))
    };
    let _ = Stderr.write_all((line + "\n").as_bytes());
}

pub(crate) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(Level::WARN, "warning: ", warning));
}

/// Text on one line, with whatever could steer a terminal spelt out.
pub(crate) fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// The last lines of what a program wrote, set off from our own.
pub(crate) fn quoted(log: &str, most: usize) -> Vec<String> {
    let lines: Vec<_> = log.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let quote =
        |line: &&str| format!("| {}", plain(&format!("{:.300}", line.replace('\t', "    "))));
    lines[lines.len().saturating_sub(most)..].iter().map(quote).collect()
}

fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Rows in aligned columns.
pub(crate) fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| plain(&cell))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let mut text = String::new();
    for row in &rows {
        for (cell, width) in row.iter().zip(widths) {
            text += cell;
            text += &" ".repeat(width + 2 - cell.width());
        }
        text.push('\n');
    }
    text
}

/// A table under a row of headings.
pub(crate) fn listing<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table([headings.map(String::from)].into_iter().chain(rows))
}
