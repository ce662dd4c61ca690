//! Limits on the text that callers send.

use crate::error::{Error, Result};

const MAX_NAME: usize = 64;
const MAX_TEXT: usize = 200;
const MAX_REPORT: usize = 2000;
const MAX_LOG_BYTES: usize = 16 << 10;

/// Checks the name of a token, a user or a set: one that needs no quoting anywhere.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphanumeric());
    if plain && starts_well && name.len() <= MAX_NAME {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{what} must be 1 to {MAX_NAME} letters, digits, '-', '_' or '.', and start with a letter or digit"
    )))
}

/// Checks free text. It is stored as it is, and escaped wherever it is shown.
pub(crate) fn check_text(what: &str, text: &str) -> Result<()> {
    if text.chars().count() > MAX_TEXT {
        return Err(Error::invalid(format!("{what} is longer than {MAX_TEXT} characters")));
    }
    Ok(())
}

/// A worker's words, cut to length and made safe for a log line.
pub(crate) fn one_line(text: &str) -> String {
    text.chars().take(MAX_REPORT).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The end of a log. It is escaped wherever it is shown.
pub(crate) fn tail(log: &str) -> String {
    let start = (log.len().saturating_sub(MAX_LOG_BYTES)..).find(|&at| log.is_char_boundary(at));
    log[start.unwrap_or(0)..].to_owned()
}
