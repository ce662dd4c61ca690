//! Flags for one side: `--dev-` or `--base-` before the name of a flag for both.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rokade_client::settings::{Given, definition, parse};

/// Each flag of `T` again as `--dev-FLAG` and as `--base-FLAG`. Help names them in a heading.
pub(crate) struct Sides<T> {
    pub dev: T,
    pub base: T,
}

/// Each flag of `T` again as `--base-FLAG`, for a run that has no dev.
pub(crate) struct BaseSide<T>(pub T);

impl<T: Args> Sides<T> {
    fn add(command: Command, sides: &[&str]) -> Command {
        let definition = definition::<T>();
        let for_side = |side: &str, shared: &Arg| {
            let flag = format!("{side}-{}", shared.get_long()?);
            let repeats = matches!(shared.get_action(), ArgAction::Append);
            let arg = Arg::new(flag.clone()).long(flag).hide(true);
            let arg = arg.value_names(shared.get_value_names().unwrap_or_default());
            let arg = arg.allow_hyphen_values(shared.is_allow_hyphen_values_set());
            Some(arg.action(if repeats { ArgAction::Append } else { ArgAction::Set }))
        };
        let each = |shared| sides.iter().filter_map(move |side| for_side(side, shared));
        command.args(definition.get_arguments().flat_map(each))
    }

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
        Self::add(command, &["dev", "base"])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Args> FromArgMatches for BaseSide<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Sides::side("base", matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|side| *self = side)
    }
}

impl<T: Args> Args for BaseSide<T> {
    fn augment_args(command: Command) -> Command {
        Sides::<T>::add(command, &["base"])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
