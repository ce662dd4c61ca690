//! Cuts a line at its separators, as a person or a spreadsheet has put them.
//!
//! A reader of CSV will not do: a line may mix its separators, and quote a value after its `=`.

use std::borrow::Cow;

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Any of a kind closes what any of that kind has opened.
const QUOTES: [&[char]; 3] = [&['"', '“', '”', '„'], &['\'', '‘', '’'], &['`']];

/// Each cell, with the separator that ends it. A `#` after a space or a separator starts a comment,
/// if there may be `comments`.
pub(super) fn cut(line: &str, comments: bool) -> Vec<(&str, &str)> {
    let (mut cells, mut start, mut at) = (Vec::new(), 0, 0);
    let (mut may_open, mut may_comment) = (true, comments);
    while let Some(c) = line[at..].chars().next() {
        if c == '#' && may_comment {
            break;
        }
        let is_separator = SEPARATORS.contains(&c);
        let quoted = if may_open { quoted_bytes(&line[at..]) } else { None };
        if is_separator {
            cells.push((&line[start..at], &line[at..=at]));
            start = at + 1;
        }
        at += quoted.unwrap_or(c.len_utf8());
        may_open = is_separator || c == '=' || may_open && c == ' ';
        may_comment = comments && (is_separator || c == ' ');
    }
    cells.push((&line[start..at], ""));
    cells
}

/// What is within the quotes, if all of the text is in a pair of them.
pub(super) fn within_quotes(text: &str) -> Option<Cow<'_, str>> {
    let text = text.trim();
    let mut inner = text.chars();
    let (_, quote) = (quoted_bytes(text).filter(|&it| it == text.len())?, inner.next()?);
    inner.next_back();
    Some(match inner.as_str() {
        inner if quote == '"' && inner.contains('"') => inner.replace("\"\"", "\"").into(),
        inner => inner.into(),
    })
}

/// The text without the spaces and the quotes around it.
pub(super) fn unquoted(text: &str) -> String {
    within_quotes(text).as_deref().unwrap_or(text).trim().to_owned()
}

/// The length of the quotation with which the text starts, if that is a whole name, value or cell.
fn quoted_bytes(text: &str) -> Option<usize> {
    let kind = *QUOTES.iter().find(|&&kind| text.starts_with(kind))?;
    let mut rest = text.strip_prefix(kind)?;
    loop {
        let quote = &rest[rest.find(kind)?..];
        // A spreadsheet doubles a quote that is within quotes.
        if let Some(after) = quote.strip_prefix("\"\"") {
            rest = after;
            continue;
        }
        let after = quote.strip_prefix(kind)?;
        let next = after.trim_start_matches(' ').chars().next();
        let is_whole = next.is_none_or(|c| SEPARATORS.contains(&c) || "=#".contains(c));
        return is_whole.then(|| text.len() - after.len());
    }
}
