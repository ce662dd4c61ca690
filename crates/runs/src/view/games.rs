//! Finding games among those of a run.

use rokade_arena::{Ending, GameRecord};
use rokade_chess::Game;

use crate::{Error, PlayedPair, Result};

/// The results of a game for its pair's first player, by their half points.
pub const RESULTS: [&str; 3] = ["loss", "draw", "win"];

/// Which games to give. What is empty or absent lets all games through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFilter {
    /// Only those of this pair.
    pub pair: Option<u64>,
    /// Only those that ended in one of these ways.
    pub endings: Vec<Ending>,
    /// Only those in which the pair's first player got one of these numbers of half points.
    pub half_points: Vec<u8>,
    /// Only those that a worker of this name played.
    pub worker: Option<String>,
}

impl GameFilter {
    /// Every crash, stall, illegal move and loss on time.
    pub fn forfeits() -> Self {
        let endings = Ending::ALL.iter().copied().filter(|it| it.is_forfeit()).collect();
        Self { endings, ..Self::default() }
    }

    /// The endings that a word stands for: one ending's name, `time`, or `forfeit` for all four.
    pub fn endings_named(word: &str) -> Result<Vec<Ending>> {
        let name = word.trim().to_lowercase().replace(['-', ' '], "_");
        let name = if name == "time" { Ending::TimeForfeit.name() } else { &name };
        match Ending::ALL.iter().find(|ending| ending.name() == name) {
            Some(&ending) => Ok(vec![ending]),
            None if name == "forfeit" => Ok(Self::forfeits().endings),
            None => {
                let names: Vec<_> = Ending::ALL.iter().map(|ending| ending.name()).collect();
                Err(Error::Invalid(format!(
                    "an ending is `forfeit`, or one of {}",
                    names.join(", ")
                )))
            }
        }
    }

    /// The half points that one of [`RESULTS`] stands for.
    pub fn result_named(word: &str) -> Result<u8> {
        let found = (0..).zip(RESULTS).find(|(_, name)| name.eq_ignore_ascii_case(word.trim()));
        found
            .map(|(points, _)| points)
            .ok_or_else(|| Error::invalid("a result is win, loss or draw"))
    }

    /// Whether it lets no game through that was decided over the board.
    pub fn is_of_forfeits(&self) -> bool {
        !self.endings.is_empty() && self.endings.iter().all(|ending| ending.is_forfeit())
    }

    /// Whether it lets a game through, as far as that game's end tells.
    pub fn takes(&self, half_points: u8, ending: Ending) -> bool {
        (self.endings.is_empty() || self.endings.contains(&ending))
            && (self.half_points.is_empty() || self.half_points.contains(&half_points))
    }
}

/// A pair with all that it takes to show its games.
#[derive(Clone, Debug)]
pub struct FoundPair<P = PlayedPair> {
    /// Its assignment and its games.
    pub played: P,
    /// The name of the worker that played it.
    pub worker: String,
    /// The game up to where the players took over.
    pub opening: Game,
    /// Its book is of Chess960.
    pub chess960: bool,
}

/// Some of the pairs that a search finds, in order.
#[derive(Clone, Debug)]
pub struct FoundPairs<P = PlayedPair> {
    /// Each has a game that the filter lets through.
    pub pairs: Vec<FoundPair<P>>,
    /// Set if there may be more, from this index on.
    pub next: Option<u64>,
}

impl FoundPair {
    /// Those of its games that a filter lets through, each with its place in the pair.
    pub fn games<'a>(
        &'a self,
        filter: &'a GameFilter,
    ) -> impl Iterator<Item = (usize, &'a GameRecord)> {
        let games = self.played.games.iter().enumerate();
        games.filter(|&(game, record)| filter.takes(self.half_points(game), record.ending))
    }

    /// What the pair's first player got in one of its games.
    pub fn half_points(&self, game: usize) -> u8 {
        let white = self.played.games[game].white_half_points();
        if game == 0 { white } else { 2 - white }
    }
}
