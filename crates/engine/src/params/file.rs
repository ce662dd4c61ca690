//! Parameter sets as TOML files.

use std::{collections::HashSet, fmt::Write};

use toml::de::{DeTable, DeValue};

use super::{ParamError, ParamSet, RETIRED, excerpt};

/// The size of the largest parameter file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 20;

const FORMAT_KEY: &str = "format";
const FORMAT: i64 = 1;

impl ParamSet {
    /// Reads a TOML file in UTF-8 or UTF-16, and gives a warning for each retired name in it.
    /// Keys may be dotted, quoted or nested in tables. Parameters left out take their defaults.
    ///
    /// ```
    /// use rokade_engine::ParamSet;
    ///
    /// let (params, _warnings) = ParamSet::from_toml(b"[material.knight]\nmg = 320.0")?;
    /// assert_eq!(params.get("material.knight.mg"), Some(320));
    /// # Ok::<(), rokade_engine::ParamError>(())
    /// ```
    pub fn from_toml(bytes: &[u8]) -> Result<(Self, Vec<String>), ParamError> {
        let (values, warnings) = read_toml(bytes)?;
        Ok((Self::from_stored(values)?.0, warnings))
    }

    /// A TOML file with every parameter, one on a line.
    pub fn to_toml(&self) -> String {
        let mut text = format!("{FORMAT_KEY} = {FORMAT}\n");
        let mut last_group = None;
        for (name, value) in self.iter() {
            let group = name.split('.').next();
            if std::mem::replace(&mut last_group, group) != group {
                text.push('\n');
            }
            let _ = writeln!(text, "{name} = {value}");
        }
        text
    }
}

/// Names with their values.
type Values = Vec<(String, i32)>;

/// Like [`ParamSet::from_toml`], but it gives only the values that the file has.
pub fn read_toml(bytes: &[u8]) -> Result<(Values, Vec<String>), ParamError> {
    read(bytes, RETIRED)
}

/// A key and its value, wherever the file nests them.
struct Assignment {
    name: String,
    value: Option<i64>,
    offset: usize,
}

fn read(bytes: &[u8], retired: &[&str]) -> Result<(Values, Vec<String>), ParamError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ParamError::TooLarge);
    }
    let text = &rokade_input::pasted::plain_toml(&rokade_input::decode(bytes));
    let at = |offset: usize, error| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        ParamError::AtLine { line, error: Box::new(error) }
    };
    let table = DeTable::parse(text).map_err(|error| {
        let message = error.message().replace(char::is_control, " ");
        at(error.span().map_or(0, |span| span.start), ParamError::Syntax(message))
    })?;
    let mut assignments = Vec::new();
    flatten(table.get_ref(), "", &mut assignments);
    // The format comes first: a newer file should be refused for that, not for its new names.
    assignments.sort_by_key(|assignment| (assignment.name != FORMAT_KEY, assignment.offset));

    let (mut set, mut warnings, mut seen) = (ParamSet::default(), Vec::new(), HashSet::new());
    for Assignment { name, value, offset } in &assignments {
        let outcome = match *value {
            None => Err(ParamError::NotWhole(excerpt(name))),
            Some(FORMAT) if name == FORMAT_KEY => Ok(None),
            Some(other) if name == FORMAT_KEY => Err(ParamError::Format(other)),
            Some(_) if !seen.insert(name) => Err(ParamError::Duplicate(excerpt(name))),
            Some(value) => set.restore(name, value, retired),
        };
        warnings.extend(outcome.map_err(|error| at(*offset, error))?);
    }
    let known =
        assignments.into_iter().filter_map(|it| set.get(&it.name).map(|value| (it.name, value)));
    Ok((known.collect(), warnings))
}

/// The parser bounds the nesting, and so this recursion.
fn flatten(table: &DeTable<'_>, prefix: &str, assignments: &mut Vec<Assignment>) {
    /// Longer than any parameter's name. The cut keeps a huge table name from being copied into
    /// each of its keys.
    const LONGEST_NAME: usize = 100;
    for (key, value) in table {
        let name: String = prefix.chars().chain(key.get_ref().chars()).take(LONGEST_NAME).collect();
        match value.get_ref() {
            DeValue::Table(inner) => flatten(inner, &(name + "."), assignments),
            other => {
                assignments.push(Assignment {
                    name,
                    value: whole(other),
                    offset: key.span().start,
                });
            }
        }
    }
}

fn whole(value: &DeValue<'_>) -> Option<i64> {
    match value {
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok(),
        DeValue::Float(number) => {
            number.as_str().parse::<f64>().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retired_name_is_ignored_with_a_warning() {
        let file = b"search.old_margin = 7\ntempo.mg = 3";
        let (values, warnings) = read(file, &["search.old_margin"]).unwrap();
        assert_eq!(values, [("tempo.mg".to_owned(), 3)]);
        assert_eq!(warnings, ["`search.old_margin` is no longer a parameter, and is ignored"]);
        assert!(read(file, &[]).is_err());
    }

    #[test]
    fn text_from_a_web_page_is_read_as_it_was_typed() {
        let file = "tempo.mg\u{A0}=\u{202F}3\u{200B}\n“tempo.eg” = −0";
        let (set, _) = ParamSet::from_toml(file.as_bytes()).unwrap();
        assert_eq!([set.get("tempo.mg"), set.get("tempo.eg")], [Some(3), Some(0)]);
    }

    #[test]
    fn retired_names_are_not_in_use() {
        assert!(RETIRED.iter().all(|name| ParamSet::default().get(name).is_none()));
    }
}
