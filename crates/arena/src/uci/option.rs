//! What an engine says in answer to `uci`.

use super::EngineInfo;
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
    /// The option with this name, in any case.
    pub fn option(&self, name: &str) -> Option<&UciOption> {
        let same = |option: &&UciOption| option.name.eq_ignore_ascii_case(name.trim());
        self.options.iter().find(same)
    }

    /// Takes in an `id name` or `option` line, and ignores any other.
    pub(super) fn read(&mut self, line: &[u8]) {
        let line = printable(&String::from_utf8_lossy(line));
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["id", "name", name @ ..] if !name.is_empty() => {
                self.name = name.join(" ").chars().take(MAX_NAME_CHARS).collect();
            }
            ["option", "name", rest @ ..] => self.options.extend(UciOption::parse(rest)),
            _ => {}
        }
    }
}

impl UciOption {
    /// Reads the words after `option name`. A name may itself have the word `type` in it.
    fn parse(words: &[&str]) -> Option<Self> {
        (1..words.len()).find_map(|end| {
            let ["type", kind, details @ ..] = &words[end..] else { return None };
            let kind = match kind.to_ascii_lowercase().as_str() {
                "check" => OptionKind::Check,
                "spin" => parse_spin(details).unwrap_or(OptionKind::Text),
                "combo" => {
                    let choices = details.split(|&word| word == "var").skip(1);
                    OptionKind::Combo { choices: choices.map(|words| words.join(" ")).collect() }
                }
                "button" => OptionKind::Button,
                "string" => OptionKind::Text,
                _ if matches!(details, [] | ["default" | "min" | "max", ..]) => OptionKind::Text,
                _ => return None,
            };
            Some(Self { name: words[..end].join(" "), kind })
        })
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

fn parse_spin(details: &[&str]) -> Option<OptionKind> {
    let number = |key: &str, absent: i64| match details.windows(2).find(|pair| pair[0] == key) {
        // By way of a wider type, since some engines give the greatest unsigned number as a limit.
        Some(pair) => Some(pair[1].parse::<i128>().ok()?.clamp(i64::MIN.into(), i64::MAX.into())),
        None => Some(absent.into()),
    };
    let (min, max) = (number("min", i64::MIN)? as i64, number("max", i64::MAX)? as i64);
    let default = number("default", min.max(0))? as i64;
    (min <= max).then_some(OptionKind::Spin { default, min, max })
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
