//! A command line that was pasted from a web page.

use std::ffi::OsString;

use clap::{Arg, Command, CommandFactory, FromArgMatches};
use rokade_client::settings::retyped;
use rokade_input::pasted::kind;

use super::Cli;
use super::sandbox::SandboxArgs;

impl Cli {
    /// Reads the command line, or exits. Pasted characters that it cannot take are named.
    pub fn read() -> Self {
        let words = retype(std::env::args_os().collect());
        let read = Self::command().try_get_matches_from(&words).and_then(|matches| {
            let read = || {
                Ok(Self {
                    sandbox: SandboxArgs::of(&matches)?,
                    ..Self::from_arg_matches(&matches)?
                })
            };
            read().map_err(|error: clap::Error| error.format(&mut Self::command()))
        });
        read.unwrap_or_else(|error| match tip(&words) {
            Some(tip) if error.use_stderr() => {
                clap::Error::raw(error.kind(), with_tip(&error.to_string(), &tip)).exit()
            }
            _ => error.exit(),
        })
    }
}

fn retype(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.iter().all(|word| word.is_ascii()) {
        return words;
    }
    let mut root = Cli::command();
    root.build();
    let (mut command, mut awaiting) = (&root, None);
    for word in words.iter_mut().skip(1) {
        let (flag, Some(text)) = (awaiting.take(), word.to_str()) else { continue };
        if let Some(flag) = flag {
            *word = retyped(flag, text).into();
        } else if text == "--" {
            break;
        } else if let Some((name, value)) = text.split_once('=') {
            if let Some(flag) = flag_with_value(command, name) {
                *word = format!("{name}={}", retyped(flag, value)).into();
            }
        } else {
            awaiting = flag_with_value(command, text);
            command = command.find_subcommand(text).unwrap_or(command);
        }
    }
    words
}

fn flag_with_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let name = word.strip_prefix("--")?;
    let is_named = |flag: &&Arg| {
        flag.get_long() == Some(name)
            || flag.get_all_aliases().is_some_and(|all| all.contains(&name))
    };
    command.get_arguments().find(is_named).filter(|flag| flag.get_action().takes_values())
}

fn tip(words: &[OsString]) -> Option<String> {
    let mut characters = words.iter().skip(1).filter_map(|word| word.to_str()).flat_map(str::chars);
    let (code, kind) = characters.find_map(|c| Some((u32::from(c), kind(c)?)))?;
    Some(format!("the command has {kind}, U+{code:04X}; if it was pasted, type that part again"))
}

/// Puts the tip after the first paragraph of an error, where clap has its own.
fn with_tip(error: &str, tip: &str) -> String {
    let error = error.trim_start_matches("error: ");
    let (cause, rest) = error.split_once("\n\n").unwrap_or((error, ""));
    format!("{}\n\n  tip: {tip}\n\n{rest}", cause.trim_end())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn numbers_are_retyped_and_names_and_paths_are_not() {
        for (pasted, typed) in [
            (
                "rokade --data a–b sprt --bounds [−1.75,\u{a0}0.25] --name a–b --tc=8+0.08\u{200b}",
                "rokade --data a–b sprt --bounds [-1.75,_0.25] --name a–b --tc=8+0.08",
            ),
            (
                "rokade sprt --dev-set ‘tempo.*=−3’ --book “a”.epd --priority –1",
                "rokade sprt --dev-set tempo.*=-3 --book “a”.epd --priority -1",
            ),
        ] {
            let retyped = retype(words(pasted));
            assert!(Cli::try_parse_from(&retyped).is_ok(), "{pasted}");
            let shown = retyped.iter().map(|word| word.to_string_lossy().replace(' ', "_"));
            assert_eq!(shown.collect::<Vec<_>>().join(" "), typed);
        }
    }

    #[test]
    fn a_pasted_character_outside_a_value_is_named() {
        assert!(tip(&words("rokade sprt —nodes 5")).unwrap().contains("dash, U+2014"));
        assert!(tip(&words("rokade sprt --nodes\u{a0}5")).unwrap().contains("no-break"));
        assert_eq!(tip(&words("rokade sprt --name Réti")), None);
    }
}
