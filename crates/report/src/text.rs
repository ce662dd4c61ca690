//! Users' text made safe to show, and rows of it in columns.

use unicode_width::UnicodeWidthStr;

/// A heading, and the text under it.
pub type Row = [String; 2];

/// Text on one line, with whatever could steer a terminal spelt out.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// Whether a character moves the cursor, or changes the direction of the text after it.
pub fn steers(c: char) -> bool {
    // Unicode's Bidi_Control, and its separators of lines and of paragraphs.
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The last lines of what a program wrote, set off from our own.
pub fn quoted(log: &str, most: usize) -> Vec<String> {
    let lines: Vec<_> = log.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let quote =
        |line: &&str| format!("| {}", plain(&format!("{:.300}", line.replace('\t', "    "))));
    lines[lines.len().saturating_sub(most)..].iter().map(quote).collect()
}

/// Rows in aligned columns.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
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
pub fn listing<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table([headings.map(String::from)].into_iter().chain(rows))
}

/// The parts that are not empty.
pub fn join<S: AsRef<str>>(parts: impl IntoIterator<Item = S>, between: &str) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.as_ref().is_empty()).collect();
    parts.iter().map(S::as_ref).collect::<Vec<_>>().join(between)
}

/// Such as `3 workers`.
pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Seconds since 1970 in RFC 3339.
pub fn timestamp(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// The same to the minute, for people.
pub fn minute(seconds: i64) -> String {
    format!("{:.16} UTC", timestamp(seconds)).replacen('T', " ", 1)
}

pub(crate) fn row(heading: &str, text: String) -> Row {
    [heading.to_owned(), text]
}

/// Rows of which only the first has the heading.
pub(crate) fn rows_under(heading: &str, texts: impl IntoIterator<Item = String>) -> Vec<Row> {
    let headings = [heading].into_iter().chain(std::iter::repeat(""));
    headings.zip(texts).map(|(heading, text)| row(heading, text)).collect()
}

/// The items of a list that a result block has room for.
pub(crate) const FEW: usize = 6;

/// At most so many items, and then a count of the rest.
pub(crate) fn first(most: usize, mut items: Vec<String>) -> Vec<String> {
    if items.len() > most {
        let more = items.drain(most..).count();
        items.push(format!("and {more} more"));
    }
    items
}
