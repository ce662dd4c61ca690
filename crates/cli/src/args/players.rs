//! The flags that name a run's players.

use clap::Args;
use rokade_client::draft::Entry;
use rokade_client::settings::{self, Given, Limits, PlayerSettings, ProgramSettings};

use super::sides::{BaseSide, Sides};
use crate::failure::{Failure, Result};

const DEFAULT_BASE: &str = "baseline";

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub(crate) struct PlayerArgs {
    /// The player to beat: a parameter set's name, a TOML file, uci:PATH or git:URL#REF [default: baseline]
    #[arg(long, value_name = "PLAYER")]
    base: Option<String>,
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
    limits: Sides<Limits>,
    #[command(flatten)]
    programs: Sides<ProgramSettings>,
    #[command(flatten)]
    #[command(
        next_help_heading = "External engines (for dev or base alone: --dev-arg, --base-network, ...)"
    )]
    program: ProgramSettings,
}

impl PlayerArgs {
    /// Dev and base, and what was given for the programs of both.
    pub fn entries(self) -> ([Entry; 2], ProgramSettings) {
        let Self { base, dev, set, base_set, limits, programs, program } = self;
        let entry = |name: &str, player, set_flag: &str, set, limits, program| Entry {
            name: name.to_owned(),
            player,
            is_implied: false,
            settings: PlayerSettings { set, limits, program },
            set_flag: set_flag.to_owned(),
        };
        let (is_implied, base) = (base.is_none(), base.unwrap_or_else(|| DEFAULT_BASE.to_owned()));
        let dev = dev.unwrap_or_else(|| base.clone());
        let dev = entry("dev", dev, "--set", set, limits.dev, programs.dev);
        let base = entry("base", base, "--base-set", base_set, limits.base, programs.base);
        ([dev, Entry { is_implied, ..base }], program)
    }

    /// Whether dev and base were both named, and differ.
    pub fn names_both(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base != DEFAULT_BASE)
            && self.dev.is_some()
            && self.dev != self.base
    }

    /// Whether base was given settings of its own.
    pub fn sets_base(&self) -> bool {
        !self.base_set.is_empty()
            || self.limits.base != Limits::default()
            || self.programs.base != ProgramSettings::default()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub(crate) struct BaseArgs {
    /// The player to change and to beat: a parameter set's name, a TOML file, uci:PATH or git:URL#REF [default: baseline]
    #[arg(long, value_name = "PLAYER")]
    base: Option<String>,
    /// Change a parameter or a UCI option of base, and so of every player
    #[arg(long, value_name = "NAME=VALUE")]
    base_set: Vec<String>,
    #[command(flatten)]
    limits: BaseSide<Limits>,
    #[command(flatten)]
    programs: BaseSide<ProgramSettings>,
    #[command(flatten)]
    #[command(next_help_heading = "External engines")]
    program: ProgramSettings,
}

impl BaseArgs {
    /// Base, and what was given for its program.
    pub fn entry(self) -> (Entry, ProgramSettings) {
        let Self { base, base_set: set, limits: BaseSide(limits), programs, program } = self;
        let entry = Entry {
            name: "base".to_owned(),
            is_implied: base.is_none(),
            player: base.unwrap_or_else(|| DEFAULT_BASE.to_owned()),
            settings: PlayerSettings { set, limits, program: programs.0 },
            set_flag: "--base-set".to_owned(),
        };
        (entry, program)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub(crate) struct FieldArgs {
    /// A parameter set's name, a TOML file, uci:PATH or git:URL#REF; give two or more
    #[arg(long = "player", value_name = "[NAME=]PLAYER", required = true)]
    players: Vec<String>,
    /// One player's own setting: any limit or engine flag below, or `set`, as in sf:nodes=500 and
    /// 'sf:set=Skill Level=3'
    #[arg(long = "for", value_name = "NAME:FLAG=VALUE")]
    own: Vec<String>,
    #[command(flatten)]
    #[command(next_help_heading = "External engines")]
    program: ProgramSettings,
}

impl FieldArgs {
    /// The players, and what was given for the programs of all.
    pub fn entries(self) -> Result<(Vec<Entry>, ProgramSettings)> {
        let split = |text: &String| match text.split_once('=') {
            Some((name, player)) if !name.contains([':', '/', '\\']) => {
                Entry { name: name.to_owned(), player: player.to_owned(), ..Entry::default() }
            }
            _ => Entry { player: text.clone(), ..Entry::default() },
        };
        let mut entries: Vec<_> = self.players.iter().map(split).collect();
        Entry::name_all(&mut entries)?;

        let mut given = vec![Vec::new(); entries.len()];
        for text in &self.own {
            let place = format!("--for {text}");
            let parts =
                text.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)));
            let Some((name, (key, value))) = parts else {
                return Err(
                    Failure::usage("expected NAME:FLAG=VALUE, such as sf:nodes=500").at(place)
                );
            };
            let Some(at) = entries.iter().position(|entry| entry.name == name) else {
                let names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
                return Err(
                    Failure::usage(format!("the players are {}", names.join(", "))).at(place)
                );
            };
            let key = key.trim_start_matches('-').to_owned();
            given[at].push(Given { key, value: value.to_owned(), place });
        }
        for (entry, given) in entries.iter_mut().zip(given) {
            entry.settings = settings::parse(&given)?;
            entry.set_flag = format!("--for {}:set", entry.name);
        }
        Ok((entries, self.program))
    }
}
