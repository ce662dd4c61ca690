//! The text that goes with a forfeit.

/// The longest [`GameRecord::report`](super::GameRecord::report).
pub(crate) const MAX_REPORT_BYTES: usize = 2048;

const ILLEGAL_MOVE: &str = "illegal move ";

/// One line of somebody else's text, with nothing left in it that a terminal would act on.
pub(crate) fn printable(line: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let plain = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() || reorders(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    line.chars().map(plain).collect()
}

/// A report as it is stored: printable, and cut to size.
pub(super) fn storable(report: &str) -> String {
    let mut text = report.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    let end = (0..=MAX_REPORT_BYTES).rfind(|&end| text.is_char_boundary(end));
    text.truncate(end.unwrap_or(0));
    text
}

/// How the report of an illegal move starts.
pub(crate) fn illegal_move_headline(text: &str) -> String {
    format!("{ILLEGAL_MOVE}{}", if text.is_empty() { "(none)".to_owned() } else { move_text(text) })
}

/// The illegal move that a report names.
pub(super) fn illegal_move(report: &str) -> Option<String> {
    report.strip_prefix(ILLEGAL_MOVE)?.split_whitespace().next().map(move_text)
}

/// A short word with nothing in it that a PGN reader could take for a tag or a command.
fn move_text(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || "()-=+#".contains(c) { c } else { '?' };
    text.chars().take(16).map(plain).collect()
}
