//! The way to a coordinator: one at an address, or that of the data folder, which this process
//! starts or takes over when nobody else holds it.

mod blobs;
mod folder;
mod games;
mod remote;
mod snapshots;

use std::path::PathBuf;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use rokade_coordinator::{Coordinator, DataFolder, LocalToken};
use rokade_proto::{Client, explain, is_transient, v1};
use tokio::sync::Mutex;
use tokio::time::sleep;
use tonic::{Code, Response, Status};

pub(crate) use self::folder::client_of;
use self::remote::Remote;
pub(crate) use self::snapshots::News;
use crate::args::Common;
use crate::failure::Result;

/// A call that fails for a passing reason is made again after 20, 100, 500 and 1000 ms.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(20))
    .with_factor(5.0)
    .with_max_delay(Duration::from_secs(1))
    .with_max_times(4);

pub(crate) struct Link {
    pub folder: DataFolder,
    remote: Option<Remote>,
    role: LocalToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    client: Option<Client>,
    own: Option<Coordinator>,
}

impl Link {
    /// `role` picks the folder's token to use when none is given.
    pub fn new(common: &Common, role: LocalToken) -> Result<Self> {
        let remote = common.server.clone().map(|target| Remote::new(target, common)).transpose()?;
        Ok(Self { folder: common.folder()?, remote, role, state: Mutex::default() })
    }

    /// Whether the coordinator is the data folder's.
    pub fn is_local(&self) -> bool {
        self.remote.is_none()
    }

    /// The coordinator's address, or its folder.
    pub fn place(&self) -> String {
        let folder = || self.folder.path().display().to_string();
        self.remote.as_ref().map_or_else(folder, |remote| remote.target.to_string())
    }

    /// Where the workers of this machine keep their names and their cache.
    pub fn worker_home(&self) -> PathBuf {
        self.folder.path().join("worker")
    }

    /// Makes a call, and makes it again if it fails for a passing reason.
    pub async fn call<T>(
        &self,
        call: impl AsyncFn(Client) -> Result<Response<T>, Status>,
    ) -> Result<T> {
        Ok(self.try_call(call).await?)
    }

    pub async fn try_call<T>(
        &self,
        call: impl AsyncFn(Client) -> Result<Response<T>, Status>,
    ) -> Result<T, Status> {
        let mut pauses = RETRIES.build();
        let mut client = self.state.lock().await.client.clone();
        loop {
            let connected = match client.take() {
                Some(client) => client,
                None => self.connect().await?,
            };
            match (call(connected).await, pauses.next()) {
                (Err(status), Some(pause)) if is_transient(&status) => sleep(pause).await,
                (outcome, _) => {
                    return outcome.map(Response::into_inner).map_err(|s| self.locate(s));
                }
            }
        }
    }

    pub async fn server(&self) -> Result<v1::Server> {
        self.call(async |client| client.admin().get_server(v1::GetServerRequest {}).await).await
    }

    pub async fn run(&self, id: u64) -> Result<v1::Run> {
        self.call(async |client| client.runs().get_run(v1::RunRequest { id }).await).await
    }

    pub async fn runs(&self, request: &v1::ListRunsRequest) -> Result<Vec<v1::Run>> {
        Ok(self.call(async |client| client.runs().list_runs(request.clone()).await).await?.runs)
    }

    pub async fn tune(&self, id: u64) -> Result<v1::Tune> {
        self.call(async |client| client.runs().get_tune(v1::RunRequest { id }).await).await
    }

    /// Those that are connected or quarantined, or `all`.
    pub async fn workers(&self, all: bool) -> Result<Vec<v1::Worker>> {
        let mut workers: Vec<v1::Worker> = Vec::new();
        loop {
            let request =
                v1::ListWorkersRequest { all, after: workers.last().map_or(0, |worker| worker.id) };
            let page =
                self.call(async |client| client.workers().list_workers(request).await).await?;
            if page.workers.is_empty() {
                return Ok(workers);
            }
            workers.extend(page.workers);
        }
    }

    /// A fresh client, for when the last one has failed.
    pub async fn connect(&self) -> Result<Client, Status> {
        let mut state = self.state.lock().await;
        let client = match &self.remote {
            Some(remote) => remote.client(&self.folder, self.role)?,
            None => folder::reach(&self.folder, self.role, &mut state.own).await?,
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

    /// Adds the address to an error of the connection.
    fn locate(&self, status: Status) -> Status {
        match &self.remote {
            Some(remote) if is_transient(&status) || status.code() == Code::Unauthenticated => {
                let code = if is_transient(&status) { Code::Unavailable } else { status.code() };
                Status::new(code, format!("{}: {}", remote.target, explain(&status)))
            }
            _ => status,
        }
    }
}
