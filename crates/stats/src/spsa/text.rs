//! From the bytes of a pasted or exported list to the fields of its lines.

use rokade_input::pasted;

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];
/// A name and five numbers.
const FIELDS: usize = 6;

/// The text, without the invisible marks that pasting brings.
pub(super) fn visible(bytes: &[u8]) -> String {
    pasted::spaced(&rokade_input::decode(bytes)).replace('\u{1a}', "")
}

/// The fields of one line.
pub(super) struct Fields<'a> {
    /// Empty if the line is blank or a comment.
    pub fields: Vec<&'a str>,
    separator: char,
}

impl<'a> Fields<'a> {
    pub fn of(line: &'a str) -> Self {
        let outer = Self::split(line);
        match outer.fields[..] {
            // A spreadsheet that holds a whole line in one cell puts it in quotes.
            [only] => Self::split(only),
            _ => outer,
        }
    }

    fn split(line: &'a str) -> Self {
        let line = uncommented(line.trim());
        let line = line.trim_end_matches(|c: char| c == ',' || c == ';' || c.is_whitespace());
        let cells = line.split('\t').map(str::trim).filter(|cell| !cell.is_empty());
        let padded = |cell: &str| cell.starts_with(',') || cell.ends_with(',');
        let separator = if line.matches(';').count() >= FIELDS - 2 {
            ';'
        } else if cells.clone().count() >= FIELDS && !cells.clone().any(padded) {
            '\t'
        } else if line.contains(',') {
            ','
        } else {
            return Self { fields: words(line), separator: ' ' };
        };
        let mut fields = cut(line, separator);
        // Tabs may be doubled to align columns.
        fields.retain(|field| separator != '\t' || !field.is_empty());
        while fields.last() == Some(&"") {
            fields.pop();
        }
        Self { fields, separator }
    }

    /// Reads one of the fields as a number.
    pub fn number(&self, field: &str) -> Option<f64> {
        // Between tabs, 1,500 may be one and a half or fifteen hundred.
        let ambiguous = field.split_once(',').is_some_and(|(whole, rest)| {
            rest.len() == 3 && whole.contains(|c| ('1'..='9').contains(&c))
        });
        if ambiguous && self.separator != ';' {
            return None;
        }
        pasted::plain(field).replace(',', ".").parse().ok()
    }
}

/// Cuts off a comment that is the whole line or that follows its fields. A name may have a `#`.
fn uncommented(line: &str) -> &str {
    if ["#", "//", ";", "```", "sep="].iter().any(|mark| line.starts_with(mark)) {
        return "";
    }
    let (mut words, mut in_word) = (0, false);
    for (at, c) in line.char_indices() {
        if words >= FIELDS && (c == '#' || line[at..].starts_with("//")) {
            return &line[..at];
        }
        let was_in_word = in_word;
        in_word = !(c == ',' || c == ';' || c.is_whitespace());
        words += usize::from(in_word && !was_in_word);
    }
    line
}

/// Splits at each separator that is outside quotes and brackets.
fn cut(line: &str, separator: char) -> Vec<&str> {
    let mut fields = Vec::new();
    let (mut start, mut quoted, mut depth) = (0, false, 0usize);
    let balanced = line.matches(['[', '(']).count() == line.matches([']', ')']).count();
    for (at, c) in line.char_indices() {
        match c {
            '"' | '“' | '”' | '„' => quoted = !quoted,
            '[' | '(' if balanced => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ if c == separator && !quoted && depth == 0 => {
                fields.push(unquoted(&line[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    fields.push(unquoted(&line[start..]));
    fields
}

/// Splits at spaces, from the right, since a name may have some.
fn words(line: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    let mut name = line;
    while let Some((rest, last)) = name.rsplit_once(char::is_whitespace) {
        if fields.len() >= FIELDS - 1 && (fields.len() >= FIELDS || fractional(last).is_none()) {
            break;
        }
        fields.push(unquoted(last));
        name = rest.trim_end();
    }
    fields.extend(Some(unquoted(name)).filter(|name| !name.is_empty()));
    fields.reverse();
    fields
}

/// Whether the type that this word names has fractions, if it names one.
pub(super) fn fractional(word: &str) -> Option<bool> {
    ["int", "float"].iter().position(|kind| word.eq_ignore_ascii_case(kind)).map(|i| i == 1)
}

fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)).unwrap_or(field).trim()
}
