//! Gets what a job needs before it can be played: its book and its parameters.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rokade_arena::{Adjudication, Book, Digest, Player};
use rokade_engine::ParamSet;
use rokade_proto::{Client, v1};
use tonic::Status;

use crate::cache::Cache;

/// Kept in memory beyond those that jobs are using.
const BOOKS_KEPT: usize = 4;
const PARAMETER_SETS_KEPT: usize = 256;

/// The conditions of a job's pairs.
pub(crate) struct Conditions {
    pub players: Vec<Player>,
    pub book: Arc<Book>,
    pub adjudication: Adjudication,
}

pub(crate) struct Materials {
    cache: Option<Cache>,
    books: VecDeque<Arc<Book>>,
    parameters: HashMap<Digest, ParamSet>,
}

impl Materials {
    pub fn new(cache: Option<Cache>) -> Self {
        Self { cache, books: VecDeque::new(), parameters: HashMap::new() }
    }

    /// `progress` is told of each part that is downloaded.
    pub async fn conditions(
        &mut self,
        client: &Client,
        job: &v1::Job,
        progress: impl Fn(usize),
    ) -> Result<Conditions, Status> {
        let mut players = Vec::new();
        for player in &job.players {
            let params = self.parameters(client, player.parameters().map_err(unusable)?).await?;
            players.push(player.to_player(params).map_err(unusable)?);
        }
        Ok(Conditions {
            players,
            book: self.book(client, job.book_blob().map_err(unusable)?, progress).await?,
            adjudication: job.adjudication.unwrap_or_default().try_into().map_err(unusable)?,
        })
    }

    async fn parameters(&mut self, client: &Client, digest: Digest) -> Result<ParamSet, Status> {
        if let Some(params) = self.parameters.get(&digest) {
            return Ok(params.clone());
        }
        let values = v1::ParameterValues::from_blob(&client.blob(digest, drop).await?);
        let (params, _) = values.and_then(|values| values.to_set()).map_err(unusable)?;
        if self.parameters.len() >= PARAMETER_SETS_KEPT {
            self.parameters.clear();
        }
        self.parameters.insert(digest, params.clone());
        Ok(params)
    }

    async fn book(
        &mut self,
        client: &Client,
        checksum: Digest,
        progress: impl Fn(usize),
    ) -> Result<Arc<Book>, Status> {
        let kept = self.books.iter().position(|book| book.checksum() == checksum);
        let book = match kept.and_then(|at| self.books.remove(at)) {
            Some(book) => book,
            None => self.load_book(client, checksum, progress).await?,
        };
        self.books.push_front(Arc::clone(&book));
        self.books.truncate(BOOKS_KEPT);
        Ok(book)
    }

    async fn load_book(
        &self,
        client: &Client,
        checksum: Digest,
        progress: impl Fn(usize),
    ) -> Result<Arc<Book>, Status> {
        let cache = self.cache.clone();
        let at_hand = blocking(move || {
            let built_in = Some(Book::builtin()).filter(|book| book.checksum() == checksum);
            built_in.or_else(|| Book::from_copy(cache?.get(checksum)?, checksum).ok().map(Arc::new))
        });
        if let Some(book) = at_hand.await? {
            return Ok(book);
        }
        let (bytes, cache) = (client.blob(checksum, progress).await?, self.cache.clone());
        let book = blocking(move || {
            if let Some(Err(error)) = cache.map(|cache| cache.put(checksum, &bytes)) {
                tracing::warn!("cannot cache a book: {error}");
            }
            Book::from_copy(bytes, checksum)
        });
        book.await?.map(Arc::new).map_err(unusable)
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    tokio::task::spawn_blocking(work).await.map_err(unusable)
}

fn unusable(cause: impl ToString) -> Status {
    Status::invalid_argument(cause.to_string())
}
