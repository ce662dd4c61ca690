//! Players as flags and spec files describe them.

mod embedded;
mod field;
mod settings;
mod thinking;

use clap::Args;

pub(crate) use self::embedded::{Choice, select};
pub(crate) use self::field::FieldArgs;
pub(crate) use self::settings::{Program, Settings};
pub(crate) use self::thinking::Thinking;
use crate::failure::{Failure, Result};
use crate::flags::Sides;
use crate::terminal;

const DEFAULT_BASE: &str = "baseline";
const MAX_LABEL: usize = 200;

/// A player that is yet to be looked up.
#[derive(Default)]
pub(crate) struct Entry {
    /// `dev`, `base`, or its name in a tournament.
    pub name: String,
    /// A set's name, a TOML file, `uci:PATH` or `git:URL#REF`.
    pub player: String,
    pub settings: Settings,
    /// The flag that gave `settings.set`, for errors.
    pub set_flag: String,
}

impl Entry {
    pub fn is_external(&self) -> bool {
        self.player.starts_with("uci:") || self.is_built()
    }

    pub fn is_built(&self) -> bool {
        self.player.starts_with("git:")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub(crate) struct PlayerArgs {
    /// The player to beat: a parameter set's name, a TOML file, uci:PATH or git:URL#REF
    #[arg(long, value_name = "PLAYER", default_value = DEFAULT_BASE)]
    base: String,
    /// The player under test [default: the same as --base]
    #[arg(long, value_name = "PLAYER")]
    dev: Option<String>,
    /// Change a parameter of dev, with * as a wildcard; or a UCI option, if dev is external
    #[arg(long, value_name = "NAME=VALUE", alias = "dev-set")]
    set: Vec<String>,
    /// The same for base
    #[arg(long, value_name = "NAME=VALUE")]
    base_set: Vec<String>,
    #[command(flatten)]
    thinking: Sides<Thinking>,
    #[command(flatten)]
    programs: Sides<Program>,
    #[command(flatten)]
    #[command(
        next_help_heading = "External engines (for dev or base alone: --dev-arg, --base-network, ...)"
    )]
    program: Program,
}

impl PlayerArgs {
    /// Dev and base, and what was given for the programs of both.
    pub fn entries(self) -> ([Entry; 2], Program) {
        let Self { base, dev, set, base_set, thinking, programs, program } = self;
        let entry = |name: &str, player, set_flag: &str, set, thinking, program| Entry {
            name: name.to_owned(),
            player,
            settings: Settings { set, thinking, program },
            set_flag: set_flag.to_owned(),
        };
        let dev = dev.unwrap_or_else(|| base.clone());
        let dev = entry("dev", dev, "--set", set, thinking.dev, programs.dev);
        let base = entry("base", base, "--base-set", base_set, thinking.base, programs.base);
        ([dev, base], program)
    }

    /// The same for a `kind` of run in which dev plays itself.
    pub fn dev_alone(self, kind: &str) -> Result<(Entry, Program)> {
        let named_both = self.dev.is_some() && self.base != DEFAULT_BASE;
        let ([dev, base], program) = self.entries();
        let Settings { set, thinking, program: own } = base.settings;
        if !set.is_empty()
            || thinking != Thinking::default()
            || own.start_flag().or(own.build_flag()).is_some()
        {
            return Err(Failure::usage(format!(
                "in a {kind} dev plays itself, so base has no settings"
            )));
        }
        if named_both && base.player != dev.player {
            terminal::warn(&[format!("in a {kind} dev plays itself, so --base has no part")]);
        }
        Ok((dev, program))
    }
}

/// A label that tells of some `NAME=VALUE` changes.
pub(crate) fn label_with(label: &str, changes: &[String]) -> String {
    match changes.len() {
        0 => label.to_owned(),
        1..=3 => format!("{label} with {}", changes.join(", ")),
        count => format!("{label} with {count} changes"),
    }
}

pub(crate) fn shortened(label: &str) -> String {
    label.chars().take(MAX_LABEL).collect()
}
