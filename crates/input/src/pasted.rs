//! Text that was copied from a web page, a chat or a word processor.
//!
//! These put characters in place of those that were typed, which look the same but mean nothing to
//! a parser. Unicode's normal forms do not undo that: they keep the dashes and the curly quotes.

use std::borrow::Cow;

/// The name of the kind of character that pasting brings, if this is one.
pub fn kind(c: char) -> Option<&'static str> {
    Some(match typed(c) {
        Some(same) if same == c => return None,
        None => "an invisible mark",
        Some(' ') => "a no-break or other special space",
        Some('\n') => "a line separator",
        Some('-') => "a typographic dash",
        Some(_) => "a curly quote",
    })
}

/// The text with plain spaces, hyphens and quotes, and without invisible marks.
pub fn plain(text: &str) -> Cow<'_, str> {
    replaced(text, typed)
}

/// The text with plain spaces and without invisible marks. This suits a name, whose dashes and
/// quotes may be meant.
pub fn spaced(text: &str) -> Cow<'_, str> {
    replaced(text, space)
}

/// [`plain`] for TOML, whose strings and comments stay as they are. So a valid file is unchanged.
/// The fences of a Markdown block are dropped.
pub fn plain_toml(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        rest = match (first, typed(first)) {
            ('#' | '"' | '\'', _) => {
                let (kept, after) = rest.split_at(kept_bytes(rest));
                out.push_str(kept);
                after
            }
            ('`', _) if rest.starts_with("```") && ends_in_indent(&out) => {
                &rest[rest.find('\n').unwrap_or(rest.len())..]
            }
            (_, Some(quote @ ('"' | '\''))) => {
                let end = after.find(|c| c == '\n' || typed(c) == Some(quote));
                let (inner, after) = after.split_at(end.unwrap_or(after.len()));
                let mut after = after.chars();
                out.push(quote);
                out.push_str(inner);
                out.extend(after.next().and_then(typed));
                after.as_str()
            }
            (_, other) => {
                out.extend(other);
                after
            }
        };
    }
    out
}

fn ends_in_indent(text: &str) -> bool {
    text.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n')
}

/// The length of the comment or the string with which TOML starts.
fn kept_bytes(toml: &str) -> usize {
    let bytes = toml.as_bytes();
    let quote = bytes[0];
    let is_long = quote != b'#' && bytes.starts_with(&[quote; 3]);
    let mut at = if is_long { 3 } else { 1 };
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' if !is_long => return at,
            b'\\' if quote == b'"' => at += 1,
            _ if byte != quote || quote == b'#' => {}
            _ if !is_long => return at + 1,
            // A long string's own text may end in quotes.
            _ if bytes[at..].starts_with(&[quote; 3]) => {
                return at + bytes[at..].iter().take_while(|&&next| next == quote).count();
            }
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

fn replaced(text: &str, replace: fn(char) -> Option<char>) -> Cow<'_, str> {
    // A book may have hundreds of megabytes, so it is copied only if it must be.
    if text.is_ascii() || text.chars().all(|c| replace(c) == Some(c)) {
        return Cow::Borrowed(text);
    }
    text.chars().filter_map(replace).collect()
}

fn typed(c: char) -> Option<char> {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => Some('-'),
        '‘' | '’' | '‚' | '‛' => Some('\''),
        '“' | '”' | '„' | '‟' => Some('"'),
        _ => space(c),
    }
}

fn space(c: char) -> Option<char> {
    match c {
        // The soft hyphen, the spaces of no width, and the marks of direction.
        '\u{ad}' | '\u{feff}' | '\u{2060}' | '\u{200b}'..='\u{200f}' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_become_what_was_typed() {
        let text = "\u{feff}“a\u{a0}b”\u{202f}−1\u{200b}–2\u{2028}King’s Ré\u{ad}ti";
        assert_eq!(plain(text), "\"a b\" -1-2\nKing's Réti");
        assert_eq!(spaced(text), "“a b” −1–2\nKing’s Réti");
        assert_eq!(['a', 'é', '-', '−'].map(kind), [None, None, None, Some("a typographic dash")]);
    }

    #[test]
    fn valid_toml_is_unchanged() {
        for text in [
            "a = \"1\u{a0}– “2”\" # it's – so\nb = '“\\' # \"−\nc = \"\\\"−\\\\\"",
            "a = \"\"\"\n“x” \"−\"\"\"\"\nb = '''’\n'−'''''\nc = [\"\", '', \"−\"]",
        ] {
            assert_eq!(plain_toml(text), text);
            assert_eq!(plain_toml(&format!("{text}\nz\u{a0}= −1")), format!("{text}\nz = -1"));
        }
    }

    #[test]
    fn a_markdown_fence_leaves_an_empty_line_unless_it_is_in_a_string() {
        assert_eq!(plain_toml("```toml\na = '''\n```\n'''\n```"), "\na = '''\n```\n'''\n");
        assert_eq!(plain_toml("  ```toml\n  a = 1\n\t```\nb = ```"), "  \n  a = 1\n\t\nb = ```");
    }

    #[test]
    fn curly_quotes_make_a_toml_string() {
        assert_eq!(
            plain_toml("a = “it’s #1 – x” \u{200b}\nb = ‘y’"),
            "a = \"it’s #1 – x\" \nb = 'y'"
        );
        assert_eq!(plain_toml("a = “open\nb = −1"), "a = \"open\nb = -1");
    }
}
