//! Values for flags that were written elsewhere: as keys of a spec file, after `--for`, or with
//! `--dev-` or `--base-` before the name.

use std::error::Error as _;

use clap::error::ErrorKind;
use clap::{Arg, Args, Command};

use super::retyped;
use crate::{Error, Result};

/// A value for a flag.
#[derive(Clone)]
pub struct Given {
    /// The flag's name, with `-` or `_` between its words.
    pub key: String,
    pub value: String,
    /// Where it was written, for errors.
    pub place: String,
}

pub fn parse<T: Args>(given: &[Given]) -> Result<T> {
    let mut command = definition::<T>().no_binary_name(true).args_override_self(true);
    let flags = definition::<T>();
    let word = |given: &Given| {
        let name = given.key.replace('_', "-");
        let flag = flags.get_arguments().find(|flag| flag.get_long() == Some(&name));
        let value = flag.map(|flag| retyped(flag, &given.value));
        format!("--{name}={}", value.as_ref().unwrap_or(&given.value))
    };
    for one in given {
        let Err(error) = command.try_get_matches_from_mut([word(one)]) else { continue };
        let cause = match (error.kind(), error.source()) {
            (ErrorKind::UnknownArgument, _) => {
                let keys: Vec<_> = command.get_arguments().filter_map(Arg::get_long).collect();
                let keys = keys.join(", ").replace('-', "_");
                format!("`{}` is not a setting; there are {keys}", one.key)
            }
            (_, Some(cause)) => format!("`{}` will not do for {}: {cause}", one.value, one.key),
            _ => summary(&error),
        };
        return Err(Error::usage(cause).at(&one.place));
    }
    let matches = command.try_get_matches_from_mut(given.iter().map(word));
    let parsed = matches.and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| Error::usage(summary(&error)))
}

/// A command that has only the flags of `T`.
pub fn definition<T: Args>() -> Command {
    T::augment_args(Command::new("rokade").disable_help_flag(true))
}

/// An error's first paragraph, on one line.
pub(crate) fn summary(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.is_empty()).map(str::trim);
    lines.collect::<Vec<_>>().join(" ").trim_start_matches("error: ").to_owned()
}
