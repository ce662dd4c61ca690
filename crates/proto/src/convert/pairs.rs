//! Pairs to play, and their games.

use std::borrow::Cow;

use rokade_arena::{self as arena, GameRecord, OpeningRef, PairRecord};
use rokade_chess::Game;

use super::{InvalidMessage, invalid};
use crate::v1;

impl v1::Assignment {
    /// The game up to where the players take over.
    pub fn to_opening(&self, book: &arena::Book) -> Result<Game, InvalidMessage> {
        let variation = self.variation.iter().map(|&bits| u16::try_from(bits).map_err(invalid));
        let variation = variation.collect::<Result<_, _>>()?;
        book.opening(&OpeningRef { index: self.opening, variation }).map_err(invalid)
    }

    /// The first and the second player, out of those of the run.
    pub fn seats<'a, T>(&self, players: &'a [T]) -> Result<[&'a T; 2], InvalidMessage> {
        let seat = |at: u32| players.get(at as usize).ok_or_else(|| invalid("no such player"));
        Ok([seat(self.first_player)?, seat(self.second_player)?])
    }

    /// A limit of the run, scaled for the worker that got this assignment.
    pub fn scale(&self, limit: arena::Limit) -> arena::Limit {
        match self.time_scale_permille {
            0 | 1000 => limit,
            permille => limit.scaled(f64::from(permille) / 1000.0),
        }
    }

    /// Calls `with` on all that it takes to play or to check this pair. `tuned` names the values of
    /// a tune's assignment, and may be empty for a check.
    pub fn with_setup<T>(
        &self,
        players: &[arena::Player],
        tuned: &[String],
        book: &arena::Book,
        adjudication: arena::Adjudication,
        with: impl FnOnce(&arena::PairSetup<'_>) -> T,
    ) -> Result<T, InvalidMessage> {
        let opening = self.to_opening(book)?;
        let mut seats = self.seats(players)?.map(Cow::Borrowed);
        for (player, values) in seats.iter_mut().zip([&self.first_values, &self.second_values]) {
            let limit = self.scale(player.limit);
            if limit != player.limit {
                player.to_mut().limit = limit;
            }
            if values.len() < tuned.len() {
                return Err(invalid("an assignment lacks the values of its tune"));
            }
            for (name, &value) in tuned.iter().zip(values) {
                player.to_mut().set(name, value).map_err(invalid)?;
            }
        }
        let (players, chess960) = (seats.each_ref().map(|seat| &**seat), book.is_chess960());
        Ok(with(&arena::PairSetup { players, opening: &opening, chess960, adjudication }))
    }
}

impl v1::PlayedPair {
    /// Its games: two, or one in a datagen.
    pub fn to_games(&self) -> Result<Vec<GameRecord>, InvalidMessage> {
        self.games.iter().map(|game| GameRecord::decode(game).map_err(invalid)).collect()
    }

    /// Its two games.
    pub fn to_record(&self) -> Result<PairRecord, InvalidMessage> {
        let wrong = |_| invalid(format!("a pair has two games, not {}", self.games.len()));
        Ok(PairRecord { games: self.to_games()?.try_into().map_err(wrong)? })
    }
}
