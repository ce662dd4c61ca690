//! Pairs to play, and their games.

use rokade_arena::{self as arena, GameRecord, PairRecord};
use rokade_chess::Game;
use rokade_runs::Assignment;

use super::{InvalidMessage, invalid};
use crate::v1;

impl v1::Assignment {
    /// The game up to where the players take over.
    pub fn to_opening(&self, book: &arena::Book) -> Result<Game, InvalidMessage> {
        Ok(Assignment::try_from(self.clone())?.to_opening(book)?)
    }

    /// The first and the second player, out of those of the run.
    pub fn seats<'a, T>(&self, players: &'a [T]) -> Result<[&'a T; 2], InvalidMessage> {
        Ok(self.without_opening().seats(players)?)
    }

    /// A limit of the run, scaled for the worker that got this assignment.
    pub fn scale(&self, limit: arena::Limit) -> arena::Limit {
        self.without_opening().scale(limit)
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
        let assignment = Assignment::try_from(self.clone())?;
        Ok(assignment.with_setup(players, tuned, book, adjudication, with)?)
    }

    /// The part that cannot be malformed.
    fn without_opening(&self) -> Assignment {
        let Self { index, first_player, second_player, time_scale_permille, .. } = *self;
        let players = [first_player, second_player];
        Assignment { index, players, time_scale_permille, ..Assignment::default() }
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
