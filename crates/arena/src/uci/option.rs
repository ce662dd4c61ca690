//! What an engine says in answer to `uci`.

use super::{EngineInfo, declaration, message};
use crate::record::printable;

/// The most characters kept of an engine's name.
const MAX_NAME_CHARS: usize = 100;

/// An option that an engine advertises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UciOption {
    /// Its name, which may have spaces. It is safe to print.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// The values that a [`UciOption`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`.
    Check,
    /// A whole number.
    Spin {
        /// The value that the engine starts with.
        default: i64,
        /// The least value.
        min: i64,
        /// The greatest value.
        max: i64,
    },
    /// One of a list.
    Combo {
        /// The list.
        choices: Vec<String>,
    },
    /// No value: it is pressed before each game.
    Button,
    /// Any text. What UCI does not have, such as a `float` or a spin with fractions, counts as this.
    Text,
}

impl EngineInfo {
    /// The option with this name, in any case and with any space between its words.
    pub fn option(&self, name: &str) -> Option<&UciOption> {
        let name = key(name);
        self.options.iter().find(|option| key(&option.name) == name)
    }

    /// Takes in an `id name` or `option` line, and ignores any other. Gives the name and the default
    /// of a string option.
    pub(super) fn read(&mut self, line: &[u8]) -> Option<(String, String)> {
        let (command, words) = message::split(line)?;
        let words: Vec<_> = words.map(|word| printable(&String::from_utf8_lossy(word))).collect();
        match (command, &words.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
            (b"id", ["name", name @ ..]) if !name.is_empty() => {
                self.name = name.join(" ").chars().take(MAX_NAME_CHARS).collect();
                None
            }
            (b"option", words) => {
                let (option, default) = declaration::parse(words)?;
                Some(self.options.push_mut(option).name.clone()).zip(default)
            }
            _ => None,
        }
    }
}

/// What is the same in all spellings of an option's name.
pub(super) fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl UciOption {
    /// The number nearest to `wanted` that it takes. `None` if it takes no number.
    pub(super) fn nearest(&self, wanted: usize) -> Option<i64> {
        let wanted = i64::try_from(wanted).ok()?;
        match &self.kind {
            &OptionKind::Spin { min, max, .. } => Some(wanted.clamp(min, max)),
            OptionKind::Combo { choices } => {
                let numbers = choices.iter().filter_map(|choice| choice.parse::<i64>().ok());
                numbers.min_by_key(|number| number.abs_diff(wanted))
            }
            OptionKind::Text => Some(wanted),
            OptionKind::Check | OptionKind::Button => None,
        }
    }

    /// `value` as the engine spells it, or else what the option takes.
    pub(super) fn accept(&self, value: &str) -> Result<String, String> {
        if value.contains(char::is_control) {
            return Err("one line of text, with no control characters".to_owned());
        }
        let word = value.trim();
        let is = |choice: &&str| choice.eq_ignore_ascii_case(word);
        let truth = ["true", "false"].into_iter().find(is).map(str::to_owned);
        match &self.kind {
            OptionKind::Button if word.is_empty() => Ok("true".to_owned()),
            OptionKind::Check | OptionKind::Button => truth.ok_or("true or false".to_owned()),
            &OptionKind::Spin { min, max, .. } => match word.parse::<i64>() {
                Ok(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                _ => Err(format!("a whole number from {min} to {max}")),
            },
            OptionKind::Combo { choices } => match choices.iter().map(String::as_str).find(is) {
                Some(choice) => Ok(choice.to_owned()),
                None => Err(format!("one of {:.300}", choices.join(", "))),
            },
            OptionKind::Text => Ok(value.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_as_engines_write_them() {
        let mut info = EngineInfo::default();
        for line in [
            "id name  Toga \x1b[31mII",
            "option name King type bonus type spin default -5 min -10 max 18446744073709551615",
            "option\tname Null Move  type combo default Always var Always var Fail High",
            "option name Cpuct type spin default 1.5 min 0 max 10",
            "option name Scale type float default 0.5",
            "option name Log File type string default",
            "option name type check",
            "option name Broken",
        ] {
            info.read(line.as_bytes());
        }
        assert_eq!(info.name, "Toga \u{fffd}[31mII");
        let options: Vec<_> = info.options.iter().map(|o| (&*o.name, o.kind.clone())).collect();
        let choices = vec!["Always".to_owned(), "Fail High".to_owned()];
        let expected = [
            ("King type bonus", OptionKind::Spin { default: -5, min: -10, max: i64::MAX }),
            ("Null Move", OptionKind::Combo { choices }),
            ("Cpuct", OptionKind::Text),
            ("Scale", OptionKind::Text),
            ("Log File", OptionKind::Text),
        ];
        assert_eq!(options, expected);
    }
}
