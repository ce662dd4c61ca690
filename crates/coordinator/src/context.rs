//! What it takes to hand out, check and replay the pairs of one active run.

use std::sync::Arc;

use prost::Message;
use rokade_arena::{
    Adjudication, Book, Digest, OpeningPlan, Order, PairRecord, Player, Table, check_pair,
};
use rokade_engine::Control;
use rokade_proto::v1;
use rokade_scheduler::RunId;
use rusqlite::Connection;
use tokio::sync::Mutex;

use crate::error::Result;
use crate::library::Library;
use crate::sets;

pub(crate) struct RunContext {
    pub id: RunId,
    /// A digest of all that decides the run's games.
    pub identity: Digest,
    pub players: Vec<Player>,
    pub build: v1::Build,
    /// A job without its id, ticket and pairs.
    pub blank_job: v1::Job,
    book: Arc<Book>,
    adjudication: Adjudication,
    openings: Arc<Mutex<OpeningPlan>>,
}

impl RunContext {
    /// `issued` is how many of the run's pairs were handed out before.
    pub fn load(
        db: &Connection,
        library: &Library,
        id: RunId,
        spec: &v1::RunSpec,
        issued: u64,
    ) -> Result<Self> {
        let book_spec = spec.book.clone().unwrap_or_default();
        let book = library.book(db, book_spec.blob()?)?;
        let load = |player: &v1::Player| -> Result<Player> {
            Ok(player.to_player(sets::read(db, player.parameters()?)?.0)?)
        };
        let order = match spec.order() {
            v1::Order::Sequential => Order::Sequential,
            v1::Order::Random | v1::Order::Unspecified => Order::Random,
        };
        let blank_job = v1::Job {
            run: id.0,
            players: spec.players.clone(),
            book: book_spec.checksum,
            adjudication: spec.adjudication,
            ..v1::Job::default()
        };
        let identity =
            [&blank_job.encode_to_vec()[..], &spec.seed().to_le_bytes(), &spec.order.to_le_bytes()];
        let openings =
            Arc::new(Mutex::new(OpeningPlan::new(Arc::clone(&book), order, spec.seed())));
        if issued > book.len() as u64
            && let Ok(mut plan) = Arc::clone(&openings).try_lock_owned()
        {
            // Varied openings are made in sequence. Only this run waits while they are made again.
            std::thread::spawn(move || drop(plan.opening(issued - 1)));
        }
        Ok(Self {
            id,
            identity: Digest::of(&identity.concat()),
            players: spec.players.iter().map(load).collect::<Result<_>>()?,
            build: spec.build.clone().unwrap_or_default(),
            blank_job,
            book,
            adjudication: spec.adjudication.unwrap_or_default().try_into()?,
            openings,
        })
    }

    pub fn is_reproducible(&self) -> bool {
        self.players.iter().all(Player::is_deterministic)
    }

    pub fn is_timed(&self) -> bool {
        self.players.iter().any(|player| player.limit.is_timed())
    }

    pub async fn assignment(&self, index: u64, time_scale_permille: u32) -> v1::Assignment {
        assignment(&mut *self.openings.lock().await, index, time_scale_permille)
    }

    /// If deterministic players would repeat earlier games in this pair, the first pair in which
    /// they would. That takes a book of nearly finished games.
    pub async fn end_of_openings(&self, index: u64) -> Option<u64> {
        let mut plan = self.openings.lock().await;
        let repeats = self.is_reproducible() && plan.is_exhausted(index);
        repeats
            .then(|| (0..index).rfind(|&pair| !plan.is_exhausted(pair)).map_or(0, |last| last + 1))
    }

    /// Replays a reported pair against the rules and the run's conditions.
    pub fn check(&self, pair: &v1::PlayedPair) -> Result<PairRecord, String> {
        let record = pair.to_record().map_err(|error| error.to_string())?;
        let assignment = pair.assignment.as_ref().ok_or("it has no assignment")?;
        assignment
            .with_setup(&self.players, &self.book, self.adjudication, |s| check_pair(s, &record))
            .map_err(|error| error.to_string())?
            .map_err(|error| error.to_string())?;
        Ok(record)
    }

    /// Plays a pair here, on the calling thread, and gives the digest of its play.
    pub fn replay(&self, index: u64, control: &Control) -> Result<u64, String> {
        if self.build.fingerprint != v1::Build::current().fingerprint {
            return Err(format!("only build {} could settle it", self.build.label()));
        }
        let assignment = assignment(&mut self.openings.blocking_lock(), index, 0);
        let failed = |error: &dyn std::error::Error| format!("the replay failed: {error}");
        let played = assignment.with_setup(&self.players, &self.book, self.adjudication, |setup| {
            Table::new().play_pair(setup, control)
        });
        Ok(played.map_err(|e| failed(&e))?.map_err(|e| failed(&e))?.play_digest())
    }
}

fn assignment(plan: &mut OpeningPlan, index: u64, time_scale_permille: u32) -> v1::Assignment {
    let opening = plan.opening(index);
    v1::Assignment {
        index,
        opening: opening.index,
        variation: opening.variation.into_iter().map(u32::from).collect(),
        first_player: 0,
        second_player: 1,
        time_scale_permille,
    }
}
