//! A file with a change on each line.

use rokade_input::pasted::spaced;

use super::Wording;
use super::cells::{cut, unquoted};

/// Lines that a spreadsheet, a chat or a programmer puts among the changes.
const NO_CHANGE: [&str; 3] = ["//", "```", "sep="];
const BULLETS: [&str; 3] = ["- ", "* ", "• "];
/// The headings of a column of changes or of their names, in the order in which they are preferred.
const HEADINGS: [&str; 5] = ["change", "setting", "parameter", "option", "name"];

/// Each change, with the number of its line. Blank lines, comments and a header are passed over.
pub fn lines(text: &str) -> Vec<(usize, Wording)> {
    let (mut all, mut header) = (Vec::new(), None::<Header>);
    for (number, line) in (1..).zip(spaced(text).lines()) {
        let item = BULLETS.iter().find_map(|bullet| line.trim().strip_prefix(bullet));
        let wording = Wording::of_line(item.unwrap_or(line));
        if wording.label.is_empty() || NO_CHANGE.iter().any(|mark| line.trim().starts_with(mark)) {
            continue;
        }
        // Any other title cannot be told from a change that is misspelt.
        if all.is_empty() && header.is_none() && wording.settings.is_none() {
            header = Header::of(line);
            if header.is_some() || wording.label.ends_with(':') {
                continue;
            }
        }
        all.push((number, header.as_ref().and_then(|header| header.read(line)).unwrap_or(wording)));
    }
    all
}

/// Which columns of a table count. The others have notes.
struct Header {
    separator: String,
    columns: usize,
    change: usize,
    value: Option<usize>,
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        let cells = cut(line, true);
        let mut headings: Vec<_> = cells.iter().map(|it| unquoted(it.0).to_lowercase()).collect();
        headings.truncate(headings.iter().rposition(|heading| !heading.is_empty())? + 1);
        let place = |word: &str| headings.iter().position(|it| it.trim_end_matches('s') == word);
        let (change, value) = (HEADINGS.into_iter().find_map(place)?, place("value"));
        Some(Self { separator: cells[0].1.to_owned(), columns: headings.len(), change, value })
    }

    /// `None` if the line is not a row of this table, and so is read as a whole.
    fn read(&self, line: &str) -> Option<Wording> {
        let mut cells = vec![String::new()];
        for (cell, separator) in cut(line, false) {
            let ends_cell = separator == self.separator;
            cells.last_mut()?.extend([cell, if ends_cell { "" } else { separator }]);
            cells.extend(ends_cell.then(String::new));
        }
        let (own, beyond) = cells.split_at_checked(self.columns).filter(|_| self.columns > 1)?;
        let is_note = |at: usize| at != self.change && Some(at) != self.value;
        // What has a `=` may be the rest of a change that was not put in quotes.
        if beyond.iter().any(|cell| !unquoted(cell).is_empty())
            || (0..self.columns).any(|at| is_note(at) && own[at].contains('='))
        {
            return None;
        }
        match self.value.map(|at| own[at].trim()).filter(|value| !value.is_empty()) {
            Some(_) if own[self.change].contains('=') => None,
            Some(value) => Some(Wording::of_line(&format!("{}={value}", own[self.change]))),
            None => Some(Wording::of_line(&own[self.change])),
        }
    }
}
