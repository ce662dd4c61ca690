//! A run's games as PGN.

use rokade_arena::{Book, PgnHeader, write_pgn};
use rokade_runs::{PlayedPair, Player, Result, Run};

use crate::text::{plain, timestamp};

/// Writes the games of one run.
pub struct Pgn {
    players: Vec<Player>,
    book: Book,
    event: String,
    date: String,
}

impl Pgn {
    pub fn new(run: &Run, book: Book) -> Self {
        let name = &run.spec.name;
        let event = if name.is_empty() { format!("Rokade run {}", run.id) } else { plain(name) };
        let date = format!("{:.10}", timestamp(run.created_at)).replace('-', ".");
        Self { players: run.spec.players.clone(), book, event, date }
    }

    /// The text of each of a pair's games.
    pub fn games(&self, PlayedPair { assignment, games }: &PlayedPair) -> Result<Vec<String>> {
        let opening = assignment.to_opening(&self.book)?;
        let (mut players, mut texts) = (assignment.seats(&self.players)?, Vec::new());
        for (game, record) in games.iter().enumerate() {
            let [white, black] = players.map(|player| player.name.as_str());
            let round = format!("{}.{}", assignment.index, game + 1);
            let (event, date) = (&*self.event, &*self.date);
            let header = PgnHeader { event, site: "?", date, round: &round, white, black };
            let limits = players.map(|player| assignment.scale(player.limit));
            let mut text = String::new();
            write_pgn(&mut text, &header, &opening, self.book.is_chess960(), limits, record);
            texts.push(text);
            players.reverse();
        }
        Ok(texts)
    }
}
