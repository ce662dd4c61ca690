//! What it takes to hand out, check and replay the pairs of one active run.

pub(crate) mod books;
mod lineup;
pub(crate) mod tune;

use std::sync::Arc;

use prost::Message;
use rokade_arena::{
    Adjudication, Book, Digest, GameRecord, PairRecord, Player, Table, check_game, check_pair,
};
use rokade_engine::Control;
use rokade_proto::v1::{self, run_spec::Goal};
use rokade_scheduler::{Extras, RunId};
use rusqlite::Connection;

use crate::error::Result;
use crate::play::books::BookCache;
use crate::play::lineup::Lineup;
use crate::play::tune::Tune;
use crate::store::runs::RunRow;
use crate::{store, submit::players};

pub(crate) struct RunContext {
    pub id: RunId,
    /// A digest of all that decides the run's games.
    pub identity: Digest,
    pub players: Vec<Player>,
    pub build: v1::Build,
    /// A job without its id, ticket and pairs.
    pub blank_job: v1::Job,
    pub lineup: Lineup,
    pub tune: Option<Tune>,
    pub is_tournament: bool,
    book: Arc<Book>,
    adjudication: Adjudication,
}

/// The games of one assignment.
pub(crate) enum Games {
    Pair(PairRecord),
    Single(GameRecord),
}

impl Games {
    pub fn play_digest(&self) -> u64 {
        match self {
            Self::Pair(pair) => pair.play_digest(),
            Self::Single(game) => game.play_digest(),
        }
    }
}

impl RunContext {
    pub fn load(db: &Connection, books: &BookCache, row: &RunRow) -> Result<Self> {
        let spec = &row.spec;
        let book_spec = spec.book.clone().unwrap_or_default();
        let book = books.book(db, book_spec.blob()?)?;
        let tuned = spec.tune().into_iter().flat_map(|goal| &goal.parameters);
        let blank_job = v1::Job {
            run: row.id.0,
            players: spec.players.clone(),
            book: book_spec.sha256,
            adjudication: spec.adjudication,
            tuned: tuned.map(|parameter| parameter.name.clone()).collect(),
            single_games: matches!(spec.goal, Some(Goal::Datagen(_))),
            ..v1::Job::default()
        };
        let mut identity = blank_job.encode_to_vec();
        let numbers = [spec.seed(), spec.order as u64, spec.skip_openings, row.rewinds];
        identity.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
        let counted = store::tallies::standing(db, row.id)?.pairs();
        Ok(Self {
            id: row.id,
            identity: Digest::of(&identity),
            players: spec.players.iter().map(|p| players::resolve(db, p)).collect::<Result<_>>()?,
            build: spec.build.clone().unwrap_or_default(),
            blank_job,
            lineup: Lineup::new(spec, &book, row.issued),
            tune: Tune::load(db, row, counted)?,
            is_tournament: matches!(spec.goal, Some(Goal::Tournament(_))),
            book,
            adjudication: spec.adjudication.unwrap_or_default().try_into()?,
        })
    }

    pub fn is_reproducible(&self) -> bool {
        self.players.iter().all(Player::is_deterministic)
    }

    pub fn is_timed(&self) -> bool {
        self.players.iter().any(|player| player.limit.is_timed())
    }

    /// The most cores that a pair occupies.
    pub fn threads(&self) -> u32 {
        self.players.iter().map(|player| player.threads as u32).max().unwrap_or(1)
    }

    /// The most memory that a pair's hash tables occupy.
    pub fn memory_mb(&self) -> u64 {
        let of =
            |pair: &[u32; 2]| pair.iter().map(|&at| self.players[at as usize].hash_mb as u64).sum();
        self.lineup.pairings().iter().map(of).max().unwrap_or(0)
    }

    pub fn extras(&self) -> Extras {
        Extras {
            external: self.players.iter().any(|player| player.params().is_none()),
            platform: self.platform().map(players::platform_id),
            syzygy_pieces: self.adjudication.syzygy_pieces.unwrap_or(0),
        }
    }

    /// The platform of its programs, if they have one.
    pub fn platform(&self) -> Option<&str> {
        players::platforms(&self.blank_job.players).next()
    }

    /// Gives a tune's assignment its values.
    pub fn with_values(&self, mut assignment: v1::Assignment) -> Option<v1::Assignment> {
        self.tune.iter().try_for_each(|tune| tune.fill(&mut assignment))?;
        Some(assignment)
    }

    /// If players that may be deterministic would repeat earlier games in this pair, the first pair
    /// in which they would. That takes a book of nearly finished games.
    pub async fn end_of_openings(&self, index: u64) -> Option<u64> {
        if self.tune.is_some() || !self.players.iter().all(Player::may_be_deterministic) {
            return None;
        }
        self.lineup.end_of_openings(index).await
    }

    /// Replays a reported pair against the rules and the run's conditions.
    pub fn check(&self, pair: &v1::PlayedPair) -> Result<Games, String> {
        let games = if self.blank_job.single_games {
            let games = pair.to_games().map_err(|error| error.to_string())?;
            let [game] = games.try_into().map_err(|_| "it should have one game")?;
            Games::Single(game)
        } else {
            Games::Pair(pair.to_record().map_err(|error| error.to_string())?)
        };
        let assignment = pair.assignment.as_ref().ok_or("it has no assignment")?;
        let checked =
            assignment.with_setup(&self.players, &[], &self.book, self.adjudication, |setup| {
                match &games {
                    Games::Pair(pair) => check_pair(setup, pair),
                    Games::Single(game) => check_game(setup, game),
                }
            });
        checked.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
        Ok(games)
    }

    /// Plays a reproducible pair here, on the calling thread, and gives the digest of its play.
    pub fn replay(&self, index: u64, control: &Control) -> Result<u64, String> {
        if self.build.fingerprint != v1::Build::current().fingerprint {
            return Err(format!("only build {} could settle it", self.build.label()));
        }
        let assignment = self.with_values(self.lineup.blocking_assignment(index));
        let assignment = assignment.ok_or("its values are not known")?;
        let (players, job) = (&self.players, &self.blank_job);
        let played =
            assignment.with_setup(players, &job.tuned, &self.book, self.adjudication, |setup| {
                if job.single_games {
                    Table::new().play_game(setup, control).map(Games::Single)
                } else {
                    Table::new().play_pair(setup, control).map(Games::Pair)
                }
            });
        let failed = |error: &dyn std::error::Error| format!("the replay failed: {error}");
        Ok(played.map_err(|e| failed(&e))?.map_err(|e| failed(&e))?.play_digest())
    }
}
