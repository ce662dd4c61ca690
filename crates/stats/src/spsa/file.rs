//! Lists of parameters in Fishtest's and OpenBench's forms.

use std::collections::HashMap;

use thiserror::Error;

use super::text::{self, Fields};
use super::{MAX_PARAMETERS, Parameter};

/// The size of the largest list that [`parse`] reads.
pub const MAX_FILE_BYTES: usize = 4 << 20;

const FORM: &str = "write `name, start, min, max, c_end, r_end`, \
    with `int` or `float` after the name if you like";
const COLUMNS: [&str; 5] = ["start", "min", "max", "c_end", "r_end"];

/// Why a list of parameters is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// It has more than [`MAX_FILE_BYTES`].
    #[error("a list of parameters may have at most {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// It has no parameter.
    #[error("no parameters are listed: on each line, {FORM}")]
    Empty,
    /// One of its lines is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
}

/// Reads lines of `name, start, min, max, c_end, r_end`, and checks each parameter.
///
/// `int` or `float` may follow the name; without either, the engine is given whole numbers. Blank
/// lines and comments are skipped, and so are a header and an engine's banner before the list.
pub fn parse(bytes: &[u8]) -> Result<Vec<Parameter>, ParseError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ParseError::TooLarge);
    }
    let mut parameters = Vec::new();
    let mut lines = HashMap::new();
    for (line, text) in (1..).zip(text::visible(bytes).lines()) {
        let wrong = |problem| ParseError::Line { line, problem };
        let fields = Fields::of(text);
        if fields.fields.is_empty()
            || parameters.is_empty() && is_preamble(text, &fields).map_err(wrong)?
        {
            continue;
        }
        let parameter = parameter(&fields).map_err(wrong)?;
        if let Some(first) = lines.insert(parameter.name.to_ascii_lowercase(), line) {
            return Err(wrong(format!("{} is also on line {first}: remove one", parameter.name)));
        }
        if parameters.len() == MAX_PARAMETERS {
            return Err(wrong(format!("a tune may have at most {MAX_PARAMETERS} parameters")));
        }
        parameters.push(parameter);
    }
    if parameters.is_empty() { Err(ParseError::Empty) } else { Ok(parameters) }
}

/// Whether this is a header, or what an engine prints before its list.
fn is_preamble(text: &str, line: &Fields) -> Result<bool, String> {
    // A banner has a version or two, but a faulty parameter has more numbers.
    let numbers = line.fields.iter().filter(|field| line.number(field).is_some()).count();
    if numbers > 2 {
        return Ok(false);
    }
    let ends_in_words = line.fields.last().is_some_and(|last| line.number(last).is_none());
    if text.contains(" by ") && ends_in_words || text.starts_with("info string") {
        return Ok(true);
    }
    let titles: Vec<_> = line.fields.iter().map(|field| field.to_ascii_lowercase()).collect();
    let place = |title| titles.iter().rposition(|field| field.starts_with(title));
    let (0, Some(min), Some(max)) = (numbers, place("min"), place("max")) else { return Ok(false) };
    let swapped = titles.last().is_some_and(|last| last.starts_with('c'));
    if max != min + 1 || max + 3 != titles.len() || swapped {
        return Err(format!("these are not the columns that are read: {FORM}"));
    }
    Ok(true)
}

fn parameter(line: &Fields) -> Result<Parameter, String> {
    let (name, fractional, fields) = match line.fields[..] {
        [name, kind, ref rest @ ..] if text::fractional(kind).is_some() => {
            (name, text::fractional(kind) == Some(true), rest)
        }
        [_, kind, _, _, _, _, _] if line.number(kind).is_none() => {
            return Err(format!("{:?} is not a type: {FORM}", excerpt(kind)));
        }
        [name, ref rest @ ..] => (name, false, rest),
        [] => return Err(FORM.into()),
    };
    if fields.len() != COLUMNS.len() {
        let (name, count) = (excerpt(name), fields.len());
        let plural = if count == 1 { "" } else { "s" };
        return Err(format!("{name:?} is followed by {count} value{plural}, not 5: {FORM}"));
    }
    let mut numbers = [0.0; 5];
    for ((number, field), column) in numbers.iter_mut().zip(fields).zip(COLUMNS) {
        *number = line.number(field).ok_or_else(|| {
            format!("{column} must be a number such as 1500 or 0.25, not {:?}", excerpt(field))
        })?;
    }
    let [start, min, max, c_end, r_end] = numbers;
    let parameter = Parameter { name: name.into(), start, min, max, c_end, r_end, fractional };
    parameter.validate().map_err(|error| error.to_string())?;
    Ok(parameter)
}

fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}
