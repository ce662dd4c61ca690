//! The values of flags, when they were pasted from a web page.

use clap::Arg;
use clap::builder::ValueParser;
use rokade_input::pasted::{plain, spaced};

/// The flags that take `NAME=VALUE` for an engine.
const SETTINGS: [&str; 3] = ["set", "base-set", "option"];

/// A value as it was typed before a page changed its spaces, dashes and quotes. Paths and free text
/// stay as they are, since they may really have such characters.
pub fn retyped(flag: &Arg, value: &str) -> String {
    let name = flag.get_long().unwrap_or_default();
    let parsed_type = flag.get_value_parser().type_id();
    let texts = [ValueParser::string(), ValueParser::path_buf(), ValueParser::os_string()];
    if value.is_ascii() {
        value.to_owned()
    } else if SETTINGS.contains(&name) {
        retyped_setting(unquoted(value))
    } else if name != "fen" && texts.iter().any(|text| text.type_id() == parsed_type) {
        value.to_owned()
    } else {
        plain(unquoted(value)).trim().to_owned()
    }
}

/// A `NAME=VALUE`, whose value is changed only if that makes it a number or a truth value.
pub(crate) fn retyped_setting(text: &str) -> String {
    let Some((name, value)) = text.split_once('=') else { return text.to_owned() };
    let typed = plain(unquoted(value));
    let is_plain = typed.trim().parse::<f64>().is_ok() || typed.trim().parse::<bool>().is_ok();
    format!("{}={}", spaced(unquoted(name)), if is_plain { &typed } else { value })
}

/// A shell takes off only straight quotes.
fn unquoted(text: &str) -> &str {
    const CURLY: [char; 5] = ['“', '”', '„', '‘', '’'];
    text.trim().strip_prefix(CURLY).and_then(|rest| rest.strip_suffix(CURLY)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use crate::settings::{Given, PlayerSettings, parse};

    fn settings(pairs: &[(&str, &str)]) -> PlayerSettings {
        let given = |&(key, value): &(&str, &str)| Given {
            key: key.to_owned(),
            value: value.to_owned(),
            place: String::new(),
        };
        parse(&pairs.iter().map(given).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn pasted_numbers_are_read_and_pasted_text_is_kept() {
        let pasted = settings(&[
            ("tc", "“8+0.08\u{a0}”"),
            ("hash", "16\u{200b}"),
            ("set", "‘Skill\u{a0}Level=−3’"),
            ("set", "King’s Book=a–b.bin"),
            ("file", "a–b\u{a0}.bin"),
        ]);
        assert!(pasted.limits == settings(&[("tc", "8+0.08"), ("hash", "16")]).limits);
        assert_eq!(pasted.set, ["Skill Level=-3", "King’s Book=a–b.bin"]);
        assert_eq!(pasted.program.file, ["a–b\u{a0}.bin"]);
    }
}
