//! A run's games as PGN.

use rokade_arena::{Book, PgnHeader, write_pgn};
use rokade_chess::Game;
use rokade_chess::pgn::Writer;
use rokade_runs::{FoundPair, GameFilter, Goal, PlayedPair, Player, Result, Run};

use crate::text::{plain, timestamp};

/// Writes the games of one run.
pub struct Pgn {
    players: Vec<Player>,
    event: String,
    date: String,
    /// Its players' names do not say what they are, but their labels do.
    is_race: bool,
}

impl Pgn {
    pub fn new(run: &Run) -> Self {
        let name = &run.spec.name;
        let event = if name.is_empty() { format!("Rokade run {}", run.id) } else { plain(name) };
        let date = format!("{:.10}", timestamp(run.created_at)).replace('-', ".");
        let is_race = matches!(run.spec.goal, Goal::Race(_));
        Self { players: run.spec.players.clone(), event, date, is_race }
    }

    /// The text of each of a pair's games.
    pub fn games(&self, pair: &PlayedPair, book: &Book) -> Result<Vec<String>> {
        self.write(pair, &pair.assignment.to_opening(book)?, pair.assignment.is_chess960(book))
    }

    /// The same for those of its games that pass a filter.
    pub fn found(&self, pair: &FoundPair, filter: &GameFilter) -> Result<Vec<String>> {
        let mut texts = self.write(&pair.played, &pair.opening, pair.chess960)?;
        Ok(pair.games(filter).map(|(game, _)| std::mem::take(&mut texts[game])).collect())
    }

    fn write(&self, pair: &PlayedPair, opening: &Game, chess960: bool) -> Result<Vec<String>> {
        let PlayedPair { assignment, games } = pair;
        let (mut players, mut texts) = (assignment.seats(&self.players)?, Vec::new());
        let mut changes = [0, 1].map(|side| {
            let own = self.is_race.then_some(&*players[side].label);
            assignment.changes[side].iter().map(|change| &*change.label).chain(own).collect()
        });
        for (game, record) in games.iter().enumerate() {
            let [white, black] = players.map(|player| player.name.as_str());
            let round = format!("{}.{}", assignment.index, game + 1);
            let (event, date) = (&*self.event, &*self.date);
            let header = PgnHeader { event, site: "?", date, round: &round, white, black };
            let limits = players.map(|player| assignment.scale(player.limit));
            let mut text = String::new();
            write_pgn(&mut text, &header, opening, chess960, limits, record);
            // No tag has a line end within it, so the first blank line follows the last of them.
            let tags_end = text.find("\n\n").map_or(0, |at| at + 1);
            text.insert_str(tags_end, &change_tags(&changes));
            texts.push(text);
            players.reverse();
            changes.reverse();
        }
        Ok(texts)
    }
}

/// A tag for each of White's changes and of Black's, as one tag has no room for them all.
fn change_tags(changes: &[Vec<&str>; 2]) -> String {
    let mut text = String::new();
    let mut tags = Writer::new(&mut text);
    for (colour, labels) in ["White", "Black"].into_iter().zip(changes) {
        for (number, label) in (1..).zip(labels) {
            tags.tag(&format!("{colour}Change{number}"), &plain(label));
        }
    }
    text
}
