//! The players of a tournament.

use std::path::Path;

use clap::Args;
use rokade_proto::MAX_PLAYERS;

use super::{Entry, Program};
use crate::failure::{Failure, Result};
use crate::flags::{self, Given};

const MAX_NAME: usize = 64;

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
    program: Program,
}

impl FieldArgs {
    /// The players, and what was given for the programs of all.
    pub fn entries(self) -> Result<(Vec<Entry>, Program)> {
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
            entry.settings = flags::parse(&given)?;
            entry.set_flag = format!("--for {}:set", entry.name);
        }
        Ok((entries, self.program))
    }
}

impl Entry {
    /// Checks the names of a tournament's players, and makes up those that are missing.
    pub fn name_all(entries: &mut [Self]) -> Result {
        if !(2..=MAX_PLAYERS).contains(&entries.len()) {
            return Err(Failure::usage(format!("a tournament has 2 to {MAX_PLAYERS} players")));
        }
        for at in 0..entries.len() {
            let holders = |name: &str| entries.iter().filter(|entry| entry.name == name).count();
            let name = &entries[at].name;
            if name.is_empty() {
                let stem = entries[at].usual_name();
                let numbered = (2..).map(|number| format!("{stem}-{number}"));
                let free = [stem.clone()].into_iter().chain(numbered).find(|n| holders(n) == 0);
                entries[at].name = free.unwrap_or_default();
            } else if name.len() > MAX_NAME || !name.chars().all(suits_a_name) {
                return Err(Failure::usage(format!(
                    "`{name}` cannot name a player: use up to {MAX_NAME} letters, digits, '-', '_' and '.'"
                )));
            } else if holders(name) > 1 {
                return Err(Failure::usage(format!("two players are named {name}")));
            }
        }
        Ok(())
    }

    /// The set's name, the file's, or the repository's with the revision.
    fn usual_name(&self) -> String {
        let text = if self.is_external() { &self.player[4..] } else { &self.player };
        let (place, revision) =
            text.rsplit_once('#').filter(|_| self.is_built()).unwrap_or((text, ""));
        let place = crate::external::without_credentials(place);
        let last = Path::new(&place).file_name().unwrap_or_default().to_string_lossy();
        let stem = [".toml", ".exe", ".git"].into_iter().find_map(|end| last.strip_suffix(end));
        let name = format!("{}-{revision}", stem.unwrap_or(&last));
        let name =
            name.trim_end_matches('-').trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let name = name.chars().map(|c| if suits_a_name(c) { c } else { '-' });
        let name: String = name.take(MAX_NAME - 4).collect();
        if name.is_empty() { "player".to_owned() } else { name }
    }
}

fn suits_a_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}
