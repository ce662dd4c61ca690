//! The way to a coordinator. Wire types end in this module: each call takes and gives plain values.

/// Makes a call through [`Connection::call`], as in `call!(self, runs.get_run(request))`.
macro_rules! call {
    ($connection:expr, $service:ident.$method:ident($request:expr)) => {
        $connection.call($request, |client, request| async move {
            client.$service().$method(request).await.map(tonic::Response::into_inner)
        })
    };
}

mod blobs;
mod cluster;
mod engines;
mod files;
mod folder;
mod invitation;
mod once;
mod pairs;
mod remote;
mod review;
mod runs;
mod sets;
mod watchdog;

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use rokade_coordinator::{Coordinator, DataFolder, LocalToken};
use rokade_proto::{Client, InvalidMessage, is_transient};
use tokio::sync::Mutex;
use tokio::time::sleep;
use tonic::{Code, Status, Streaming};

pub use self::cluster::{News, Scope};
pub use self::invitation::Invitation;
pub use self::pairs::Pairs;
pub use self::remote::Access;
use self::remote::Remote;
pub use self::review::Search;
pub use self::runs::{Pruned, Updates};
use self::watchdog::{Patience, Watchdog};
use crate::{Error, Listener, Result};

/// A call that fails for a passing reason is made again after 20, 100, 500 and 1000 ms.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(20))
    .with_factor(5.0)
    .with_max_delay(Duration::from_secs(1))
    .with_max_times(4);

/// A coordinator, which is reached when the first call is made.
pub struct Connection {
    route: Route,
    state: Mutex<State>,
}

enum Route {
    /// That of a data folder, which this process starts or takes over when nobody else holds it.
    Folder(DataFolder, LocalToken, Listener),
    /// One at an address.
    Remote(Box<Remote>, Watchdog),
    /// The one in this process, for a visitor of its pages. A visitor's calls are made only once.
    Visit(Client),
}

#[derive(Default)]
struct State {
    client: Option<Client>,
    own: Option<Coordinator>,
}

impl Connection {
    /// `role` picks the folder's token to use when none is given.
    pub fn new(
        access: &Access,
        folder: DataFolder,
        role: LocalToken,
        tell: Listener,
    ) -> Result<Self> {
        Ok(Self::by(match access.server.clone() {
            Some(target) => Route::Remote(
                Box::new(Remote::new(target, access, folder, role)?),
                Watchdog::new(tell),
            ),
            None => Route::Folder(folder, role, tell),
        }))
    }

    /// To a coordinator in this process, with the rights of a viewer.
    pub fn as_guest(coordinator: &Coordinator) -> Result<Self> {
        let client = folder::client_of(coordinator.endpoint(), &coordinator.guest_token());
        Ok(Self::by(Route::Visit(client.map_err(Error::new)?)))
    }

    /// The same coordinator for a visitor who has this token, or else this connection's own.
    pub async fn for_visitor(&self, token: Option<&str>) -> Result<Self> {
        let client = self.connect().await?;
        let own = token.map(|token| client.with_token(token)).transpose();
        let own = own.map_err(|error| Error::of(crate::ErrorKind::Denied, error))?;
        Ok(Self::by(Route::Visit(own.unwrap_or(client))))
    }

    fn by(route: Route) -> Self {
        Self { route, state: Mutex::default() }
    }

    /// Whether the coordinator is the data folder's.
    pub fn is_local(&self) -> bool {
        !matches!(self.route, Route::Remote(..))
    }

    /// The coordinator's address, or its folder.
    pub fn place(&self) -> String {
        match &self.route {
            Route::Folder(folder, ..) => folder.path().display().to_string(),
            Route::Remote(remote, _) => remote.target.to_string(),
            Route::Visit(_) => "this process".to_owned(),
        }
    }

    /// A fresh client, for a worker or for when the last one has failed.
    pub async fn connect(&self) -> Result<Client, Status> {
        let mut state = self.state.lock().await;
        let client = match &self.route {
            Route::Folder(folder, role, tell) => {
                folder::reach(folder, *role, &mut state.own, *tell).await?
            }
            Route::Remote(remote, _) => remote.client()?,
            Route::Visit(client) => client.clone(),
        };
        Ok(state.client.insert(client).clone())
    }

    /// Stops this process's coordinator, if it has one.
    pub async fn close(&self) {
        let state = std::mem::take(&mut *self.state.lock().await);
        drop(state.client);
        if let Some(own) = state.own {
            own.shutdown().await;
        }
    }

    /// Makes a call, which is given up if the coordinator stays silent.
    async fn call<R: Clone, T, F>(&self, request: R, call: impl Fn(Client, R) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Status>>,
    {
        self.watched(Patience::Call, self.retry(request, call)).await?
    }

    /// Makes a call that carries much, and so is never given up for silence.
    async fn transfer<R: Clone, T, F>(&self, request: R, call: impl Fn(Client, R) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Status>>,
    {
        self.watched(Patience::Transfer, self.retry(request, call)).await?
    }

    /// Makes a call, and makes it again if it fails for a passing reason.
    async fn retry<R: Clone, T, F>(&self, request: R, call: impl Fn(Client, R) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Status>>,
    {
        let may_retry = !matches!(self.route, Route::Visit(_));
        let mut pauses = RETRIES.build();
        let mut client = self.state.lock().await.client.clone();
        loop {
            let connected = match client.take() {
                Some(client) => client,
                None => self.connect().await?,
            };
            match (call(connected, request.clone()).await, pauses.next()) {
                (Err(status), Some(pause)) if may_retry && is_transient(&status) => {
                    sleep(pause).await
                }
                (outcome, _) => return outcome.map_err(|status| self.locate(status)),
            }
        }
    }

    /// The next message of a stream that may have nothing to say for long.
    async fn next_of<M>(&self, stream: &mut Streaming<M>) -> Result<Option<M>> {
        Ok(self.watched(Patience::Stream, stream.message()).await??)
    }

    /// The data folder's coordinator is on this machine, and `folder::reach` tells of its silence.
    async fn watched<T>(&self, patience: Patience, work: impl Future<Output = T>) -> Result<T> {
        let Route::Remote(remote, watchdog) = &self.route else { return Ok(work.await) };
        tokio::select! {
            outcome = work => Ok(outcome),
            error = watchdog.silence(remote, patience) => Err(error),
        }
    }

    /// Adds the address to an error of the connection.
    fn locate(&self, status: Status) -> Error {
        let is_of_connection = is_transient(&status) || status.code() == Code::Unauthenticated;
        match &self.route {
            Route::Remote(remote, _) if is_of_connection => Error::from(status).at(&remote.target),
            _ => status.into(),
        }
    }
}

fn parse<T>(message: impl TryInto<T, Error = InvalidMessage>) -> Result<T> {
    Ok(message.try_into()?)
}

fn parse_all<T>(messages: Vec<impl TryInto<T, Error = InvalidMessage>>) -> Result<Vec<T>> {
    messages.into_iter().map(parse).collect()
}
