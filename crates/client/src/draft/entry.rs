//! A player as flags and spec files describe it.

use std::path::Path;

use rokade_runs::kinds::MAX_PLAYERS;

use crate::settings::PlayerSettings;
use crate::url::without_credentials;
use crate::{Error, Result};

const MAX_NAME: usize = 64;

/// A player that is yet to be looked up.
#[derive(Default)]
pub struct Entry {
    /// `dev`, `base`, or its name in a tournament.
    pub name: String,
    /// A set's name, a TOML file, `uci:PATH` or `git:URL#REF`.
    pub player: String,
    /// Nobody named `player`: it is the default.
    pub is_implied: bool,
    pub settings: PlayerSettings,
    /// The flag that gave `settings.set`, for errors.
    pub set_flag: String,
}

impl Entry {
    pub(crate) fn is_external(&self) -> bool {
        self.player.starts_with("uci:") || self.is_built()
    }

    pub(crate) fn is_built(&self) -> bool {
        self.player.starts_with("git:")
    }

    /// Checks the names of a tournament's players, and makes up those that are missing.
    pub fn name_all(entries: &mut [Self]) -> Result {
        if !(2..=MAX_PLAYERS).contains(&entries.len()) {
            return Err(Error::usage(format!("a tournament has 2 to {MAX_PLAYERS} players")));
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
                return Err(Error::usage(format!(
                    "`{name}` cannot name a player: use up to {MAX_NAME} letters, digits, '-', '_' and '.'"
                )));
            } else if holders(name) > 1 {
                return Err(Error::usage(format!("two players are named {name}")));
            }
        }
        Ok(())
    }

    /// The set's name, the file's, or the repository's with the revision.
    fn usual_name(&self) -> String {
        let text = if self.is_external() { &self.player[4..] } else { &self.player };
        let (place, revision) =
            text.rsplit_once('#').filter(|_| self.is_built()).unwrap_or((text, ""));
        let place = without_credentials(place);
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
