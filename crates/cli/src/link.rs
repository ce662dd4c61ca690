//! The way to a coordinator: one at an address, or that of the data folder, which this process
//! starts or takes over when nobody else holds it.

use std::time::{Duration, Instant};

use rokade_coordinator::{Coordinator, DataFolder, Endpoint, LocalToken, Options, StartError};
use rokade_proto::{Client, Target, Trust, explain, is_transient, v1};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tonic::{Code, Response, Status};

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::{files, terminal};

/// How long to try for a folder's coordinator, which may be starting or changing hands.
const FOLDER_PATIENCE: Duration = Duration::from_secs(30);
const SILENT_WAIT: Duration = Duration::from_secs(3);
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
/// A call that fails for a passing reason is made again after each of these pauses.
const RETRY_MILLIS: [u64; 4] = [20, 100, 400, 1000];

pub(crate) struct Link {
    pub folder: DataFolder,
    remote: Option<Remote>,
    role: LocalToken,
    state: Mutex<State>,
}

struct Remote {
    target: Target,
    token: Option<String>,
    trust: Option<Trust>,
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
        let mut pauses = RETRY_MILLIS.into_iter();
        let mut client = self.state.lock().await.client.clone();
        loop {
            let connected = match client.take() {
                Some(client) => client,
                None => self.connect().await?,
            };
            match (call(connected).await, pauses.next()) {
                (Err(status), Some(pause)) if is_transient(&status) => {
                    sleep(Duration::from_millis(pause)).await;
                }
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
            None => {
                let mut reach = std::pin::pin!(self.reach_folder(&mut state.own));
                match timeout(SILENT_WAIT, &mut reach).await {
                    Ok(client) => client?,
                    Err(_) => {
                        let folder = self.folder.path().display();
                        terminal::note(&format!(
                            "Waiting for the rokade that holds {folder}. Is it suspended?"
                        ));
                        reach.await?
                    }
                }
            }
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

    async fn reach_folder(&self, own: &mut Option<Coordinator>) -> Result<Client, Status> {
        let deadline = Instant::now() + FOLDER_PATIENCE;
        if !self.folder.path().exists() {
            terminal::note(&format!(
                "Starting a new data folder, {}",
                self.folder.path().display()
            ));
        }
        loop {
            match Coordinator::start(&self.folder, Options::default()).await {
                Ok(coordinator) => *own = Some(coordinator),
                Err(StartError::Locked(_)) => {}
                Err(error) => return Err(Status::aborted(error.to_string())),
            }
            match self.probe_folder().await {
                Ok(client) => return Ok(client),
                Err(status) if Instant::now() >= deadline => {
                    let (folder, cause) = (self.folder.path().display(), explain(&status));
                    return Err(Status::unavailable(format!(
                        "another process holds {folder}, and {cause}"
                    )));
                }
                Err(_) => sleep(Duration::from_millis(25)).await,
            }
        }
    }

    async fn probe_folder(&self) -> Result<Client, Status> {
        let unknown = || Status::unavailable("its address and token cannot be read there");
        let endpoint = self.folder.endpoint().ok_or_else(unknown)?;
        let token = self.folder.token(self.role).ok_or_else(unknown)?;
        let target = endpoint.url.parse().map_err(|_| unknown())?;
        let client = Client::new(&target, &pinned(&endpoint).unwrap_or_default(), &token);
        let client = client.map_err(|error| Status::unavailable(error.to_string()))?;
        let mut admin = client.admin();
        let answer = timeout(PROBE_TIMEOUT, admin.get_server(v1::GetServerRequest {})).await;
        answer.map_err(|_| Status::unavailable("it does not answer"))??;
        Ok(client)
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

impl Remote {
    fn new(target: Target, common: &Common) -> Result<Self> {
        let trust = match (common.pin, &common.ca) {
            (Some(pin), _) => Some(Trust::Pin(pin)),
            (None, Some(path)) => Some(Trust::Authority(files::read_small(path)?)),
            (None, None) => None,
        };
        if !target.is_tls() && trust.is_some() {
            return Err(Failure::usage("--pin and --ca need an https:// server"));
        }
        if !target.is_tls() && !target.is_loopback() && !common.plaintext {
            return Err(Failure::usage(format!(
                "{target} would get the token unencrypted; use https://, or give --plaintext"
            )));
        }
        Ok(Self { target, token: common.token.clone(), trust })
    }

    /// The folder's token goes only to the address that the folder names, or to a server with the
    /// folder's certificate. Another loopback port may be a tunnel, and gets no more than a worker's.
    fn client(&self, folder: &DataFolder, role: LocalToken) -> Result<Client, Status> {
        let (target, endpoint) = (&self.target, folder.endpoint());
        let folder_pin = endpoint.as_ref().and_then(pinned).filter(|_| target.is_tls());
        let named = endpoint.and_then(|endpoint| endpoint.url.parse::<Target>().ok());
        let near = named.is_some_and(|named| named.is_same_server(target))
            || (role == LocalToken::Worker && target.is_loopback());
        let (token, trust) = match (&self.token, self.trust.clone(), folder_pin) {
            (Some(token), trust, pin) => (Some(token.clone()), trust.or(pin.filter(|_| near))),
            (None, None, Some(pin)) => (folder.token(role), Some(pin)),
            (None, trust, _) => (folder.token(role).filter(|_| near), trust),
        };
        let Some(token) = token else {
            let cause = format!("{target} needs a token: give --token, or its folder with --data");
            // A coordinator on this machine may be about to start, and to leave its token.
            return Err(if target.is_loopback() {
                Status::unavailable(cause)
            } else {
                Status::unauthenticated(cause)
            });
        };
        Client::new(target, &trust.unwrap_or_default(), &token)
            .map_err(|error| Status::invalid_argument(error.to_string()))
    }
}

fn pinned(endpoint: &Endpoint) -> Option<Trust> {
    endpoint.pin.as_ref()?.parse().ok().map(Trust::Pin)
}
