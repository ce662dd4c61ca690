//! One change, as it is written.

use rokade_input::pasted::{plain, spaced};

use super::cells::{cut, unquoted, within_quotes};
use crate::settings::retyped_setting;

/// A line in a cell may have cells in quotes of its own.
const MAX_NESTING: usize = 2;

/// `NAME=VALUE[,NAME=VALUE…]`, or a player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    /// Its settings without the spaces and quotes around them, or else all of its text.
    pub label: String,
    /// `None` if it has no `=`, and so can only be a player.
    pub settings: Option<Vec<(String, String)>>,
}

impl Wording {
    pub(crate) fn of(text: &str) -> Self {
        Self::of_parts(parts(&spaced(text), false, 0))
    }

    /// The same for a line of a file, which may have a comment, or a name and a number in two cells.
    pub(super) fn of_line(line: &str) -> Self {
        let wording = Self::of_parts(parts(line, true, 0));
        let cells: Vec<_> = cut(&wording.label, false).iter().map(|it| unquoted(it.0)).collect();
        match &cells[..] {
            [name, value] if wording.settings.is_none() && plain(value).parse::<i64>().is_ok() => {
                Self::of_settings(vec![setting(name, value)])
            }
            _ => wording,
        }
    }

    /// One for each value of a `NAME=A,B,C`.
    pub(super) fn sweep(text: &str) -> Option<Vec<Self>> {
        let text = unquoted(&spaced(text));
        let (name, values) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
        let values = cut(values.trim_end_matches([',', ';', ' ']), false);
        let one = |(value, _): (&str, &str)| match value.trim() {
            "" => Self::of_parts(Vec::new()),
            value => Self::of_settings(vec![setting(name, value)]),
        };
        Some(values.into_iter().map(one).collect())
    }

    fn of_parts(parts: Vec<String>) -> Self {
        let settings = parts.iter().map(|part| part.split_once('=').map(|(a, b)| setting(a, b)));
        match settings.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
            Some(settings) => Self::of_settings(settings),
            None => Self { label: parts.join(",").trim().to_owned(), settings: None },
        }
    }

    pub(crate) fn of_settings(settings: Vec<(String, String)>) -> Self {
        let each: Vec<_> = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        Self { label: each.join(","), settings: Some(settings) }
    }
}

fn setting(name: &str, value: &str) -> (String, String) {
    let retyped = retyped_setting(&format!("={}", unquoted(value)));
    (unquoted(name), retyped[1..].trim().to_owned())
}

/// Each `NAME=VALUE`. A cell with no `=` is the rest of the value before it, or the start of a name.
fn parts(text: &str, comments: bool, nesting: usize) -> Vec<String> {
    let (mut all, mut gap, mut is_set) = (Vec::<String>::new(), String::new(), false);
    for (cell, separator) in cut(text, comments) {
        let inner = within_quotes(cell).filter(|_| nesting < MAX_NESTING);
        let pieces = match inner {
            Some(inner) => parts(&inner, comments, nesting + 1),
            None if cell.trim().is_empty() => Vec::new(),
            None => vec![cell.to_owned()],
        };
        for piece in pieces {
            let (sets, gap) = (piece.contains('='), std::mem::take(&mut gap));
            match all.last_mut() {
                Some(last) if !(sets && is_set) => last.extend([gap, piece]),
                _ => all.push(piece),
            }
            is_set |= sets;
        }
        gap += separator;
    }
    all
}
