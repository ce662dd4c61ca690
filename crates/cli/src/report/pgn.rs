//! A run's games as PGN.

use rokade_arena::{Book, PgnHeader, write_pgn};
use rokade_proto::v1;

use super::figures::timestamp;
use crate::failure::Result;
use crate::terminal::plain;

pub(crate) struct Pgn {
    players: Vec<v1::Player>,
    book: Book,
    event: String,
    date: String,
}

impl Pgn {
    pub fn new(run: &v1::Run, book: Book) -> Self {
        let v1::RunSpec { name, players, .. } = run.spec.clone().unwrap_or_default();
        let event = if name.is_empty() { format!("Rokade run {}", run.id) } else { plain(&name) };
        let date = format!("{:.10}", timestamp(run.created_at)).replace('-', ".");
        Self { players, book, event, date }
    }

    /// The text of each of a pair's games.
    pub fn games(&self, pair: &v1::PlayedPair) -> Result<Vec<String>> {
        let assignment = pair.assignment.clone().unwrap_or_default();
        let opening = assignment.to_opening(&self.book)?;
        let (mut players, mut games) = (assignment.seats(&self.players)?, Vec::new());
        for (game, record) in pair.to_games()?.iter().enumerate() {
            let [white, black] = players.map(|player| player.name.as_str());
            let round = format!("{}.{}", assignment.index, game + 1);
            let (event, date) = (&*self.event, &*self.date);
            let header = PgnHeader { event, site: "?", date, round: &round, white, black };
            let limits =
                [players[0].to_limit()?, players[1].to_limit()?].map(|l| assignment.scale(l));
            let mut text = String::new();
            write_pgn(&mut text, &header, &opening, self.book.is_chess960(), limits, record);
            games.push(text);
            players.reverse();
        }
        Ok(games)
    }
}
