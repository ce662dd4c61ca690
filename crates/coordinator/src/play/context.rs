//! What it takes to hand out, check and replay the pairs of one active run.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use rokade_arena::{Book, Digest, Player};
use rokade_proto::MAX_MESSAGE_BYTES;
use rokade_runs::{Assignment, Build, JobConditions, Requirements, RunId};

use super::openings::Openings;
use super::{BookCache, RunFold};
use crate::error::Result;
use crate::store::{self, Db, RunRow};

/// More than an assignment takes without its values.
const OPENING_BYTES: usize = 512;

pub(crate) struct RunContext {
    pub id: RunId,
    /// A digest of all that decides the run's games.
    pub identity: Digest,
    pub conditions: JobConditions,
    /// The coordinator never runs an external engine, so such a player is only an outline.
    pub players: Vec<Player>,
    /// The build that took the run.
    pub build: Build,
    pub requirements: Requirements,
    pub openings: Openings,
    pub fold: RunFold,
    pub(super) book: Arc<Book>,
}

impl RunContext {
    /// Refuses a run that this build cannot make sense of.
    pub fn load(db: &Db, books: &BookCache, scratch: PathBuf, row: &RunRow) -> Result<Self> {
        let spec = &row.spec;
        row.check_readable()?;
        spec.goal.check(spec.players.len())?;
        let book = books.get(db, spec.book.sha256)?;
        let resolve = |player: &rokade_runs::Player| {
            let params = |digest| store::parameters::read(db, digest).map(|(params, _)| params);
            Ok(player.clone().try_map(params)?.to_arena())
        };
        Ok(Self {
            id: row.id,
            identity: store::specs::identity(db, row)?,
            conditions: JobConditions::of(row.id, spec),
            players: spec.players.iter().map(resolve).collect::<Result<_>>()?,
            build: spec.build.clone(),
            requirements: spec.requirements.clone(),
            openings: Openings::new(spec, &book, row.issued, scratch)?,
            fold: RunFold::load(db, row, store::tallies::standing(db, row.id)?.pairs())?,
            book,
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
        self.openings.lineup.pairings().iter().map(of).max().unwrap_or(0)
    }

    /// The platform of its programs, if they have one.
    pub fn platform(&self) -> Option<&str> {
        self.conditions.players.iter().find_map(|player| player.external()?.platform())
    }

    /// The Syzygy tables that a worker needs.
    pub fn syzygy_pieces(&self) -> u8 {
        self.conditions.adjudication.syzygy_pieces.unwrap_or(0)
    }

    /// The most pairs whose values fit a message, beside the players and the names of the values.
    pub fn job_pairs(&self) -> NonZeroUsize {
        let pair_bytes = 2 * size_of::<f64>() * self.conditions.tuned.len() + OPENING_BYTES;
        NonZeroUsize::new(MAX_MESSAGE_BYTES / 2 / pair_bytes).unwrap_or(NonZeroUsize::MIN)
    }

    /// A pair to hand out; `None` if its values depend on a pair that is not counted yet.
    pub async fn assignment(
        &self,
        index: u64,
        time_scale_permille: u32,
    ) -> Result<Option<Assignment>> {
        let mut assignment = self.openings.assignment(index, time_scale_permille).await?;
        Ok(self.fold.fill(&mut assignment).map(|()| assignment))
    }

    /// If players that may be deterministic would repeat earlier games in this pair, the first pair
    /// in which they would. That takes a book of nearly finished games.
    pub async fn end_of_openings(&self, index: u64) -> Result<Option<u64>> {
        let values_vary = !self.conditions.tuned.is_empty();
        if values_vary || !self.players.iter().all(Player::may_be_deterministic) {
            return Ok(None);
        }
        self.openings.end(index).await
    }
}
