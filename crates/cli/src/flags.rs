//! Flags' definitions, read from elsewhere: a spec file's keys, `--for`, and `--dev-` or `--base-`
//! before a flag's name. Each setting is thus declared, and checked, in one place.

use std::error::Error;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::failure::{Failure, Result};

/// A value for a flag.
#[derive(Clone)]
pub(crate) struct Given {
    /// The flag's name, with `-` or `_` between its words.
    pub key: String,
    pub value: String,
    /// Where it was written, for errors.
    pub place: String,
}

pub(crate) fn parse<T: Args>(given: &[Given]) -> Result<T> {
    let mut command = definition::<T>().no_binary_name(true).args_override_self(true);
    let word = |given: &Given| format!("--{}={}", given.key.replace('_', "-"), given.value);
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
        return Err(Failure::usage(cause).at(&one.place));
    }
    let matches = command.try_get_matches_from_mut(given.iter().map(word));
    let parsed = matches.and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| Failure::usage(summary(&error)))
}

fn definition<T: Args>() -> Command {
    T::augment_args(Command::new("rokade").disable_help_flag(true))
}

/// An error's first paragraph, on one line.
fn summary(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.is_empty()).map(str::trim);
    lines.collect::<Vec<_>>().join(" ").trim_start_matches("error: ").to_owned()
}

/// Each flag of `T` again as `--dev-FLAG` and as `--base-FLAG`. Help names them in a heading.
pub(crate) struct Sides<T> {
    pub dev: T,
    pub base: T,
}

impl<T: Args> Sides<T> {
    fn keys() -> Vec<String> {
        definition::<T>().get_arguments().filter_map(Arg::get_long).map(String::from).collect()
    }

    fn side(side: &str, matches: &ArgMatches) -> Result<T, clap::Error> {
        let mut given = Vec::new();
        for key in Self::keys() {
            let flag = format!("{side}-{key}");
            for value in matches.get_many::<String>(&flag).into_iter().flatten() {
                let place = format!("--{flag}");
                given.push(Given { key: key.clone(), value: value.clone(), place });
            }
        }
        parse(&given).map_err(|failure| clap::Error::raw(ErrorKind::InvalidValue, failure.message))
    }
}

impl<T: Args> FromArgMatches for Sides<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { dev: Self::side("dev", matches)?, base: Self::side("base", matches)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|sides| *self = sides)
    }
}

impl<T: Args> Args for Sides<T> {
    fn augment_args(command: Command) -> Command {
        let definition = definition::<T>();
        let for_side = |side: &str, shared: &Arg| {
            let flag = format!("{side}-{}", shared.get_long()?);
            let repeats = matches!(shared.get_action(), ArgAction::Append);
            let arg = Arg::new(flag.clone()).long(flag).hide(true);
            let arg = arg.value_names(shared.get_value_names().unwrap_or_default());
            let arg = arg.allow_hyphen_values(shared.is_allow_hyphen_values_set());
            Some(arg.action(if repeats { ArgAction::Append } else { ArgAction::Set }))
        };
        let both = |shared| ["dev", "base"].map(|side| for_side(side, shared));
        command.args(definition.get_arguments().flat_map(both).flatten())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
