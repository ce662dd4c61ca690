//! Starts and stops a coordinator.

mod database;
mod error;
mod folder;
mod handover;
mod listen;
mod options;
mod outbox;
pub(crate) mod private;
mod reserve;
mod tls;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rokade_proto::v1;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::service::Routes;
use tonic::transport::Server;

pub use self::error::StartError;
pub use self::folder::{DataFolder, Endpoint, LocalToken};
use self::listen::{Port, addresses, grpc_server, serve};
pub use self::options::Options;
pub use self::outbox::Outbox;
pub(crate) use self::reserve::Reserve;
pub use self::tls::{Certificate, Security};
use crate::api::{Services, routes};
use crate::hub::Hub;
use crate::turns::Turns;

const DRAIN_PATIENCE: Duration = Duration::from_millis(500);

/// A running coordinator. Dropping it stops it without waiting.
pub struct Coordinator {
    services: Services,
    endpoint: Endpoint,
    about: v1::Server,
    stop: CancellationToken,
    task: Option<JoinHandle<()>>,
    /// Until they are opened.
    ports: Mutex<Option<Ports>>,
}

struct Ports {
    all: Vec<(Port, Server, Routes)>,
    /// Takes the tasks that serve them, which a shutdown waits for.
    serving: oneshot::Sender<Vec<JoinHandle<()>>>,
}

impl Coordinator {
    /// Takes the folder, resumes its runs, and serves on the current tokio runtime.
    pub async fn start(folder: &DataFolder, options: Options) -> Result<Self, StartError> {
        let coordinator = Self::prepare(folder, options).await?;
        coordinator.open().map(|()| coordinator)
    }

    /// The same, but its ports refuse connections until [`open`](Self::open) is called.
    pub async fn prepare(folder: &DataFolder, options: Options) -> Result<Self, StartError> {
        folder.create()?;
        let folder_is_new = !folder.was_ever_taken();
        let locks = handover::take(folder, options.persistent).await?;
        let certificate = options.security.certificate(folder, &options.host)?;
        let (server, health_server) = (grpc_server(certificate.as_ref())?, grpc_server(None)?);
        let (port, health) = (Port::bind(options.listen)?, options.health.map(Port::bind));
        let health = health.transpose()?;
        let (endpoint, about) = addresses(port.address, &options, certificate.as_ref());

        let stop = CancellationToken::new();
        let (hub, inbox) = Hub::new();
        let replaced = database::is_replaced(folder, folder_is_new)?;
        let open = || database::open(folder, options.clone(), replaced, &stop, hub.clone());
        let mut hub_state = Reserve::of(folder).lend(open)?;
        let services = Services {
            shared: Arc::clone(&hub_state.shared),
            hub: hub.clone(),
            about: Arc::new(about.clone()),
            pages_url: Arc::default(),
            transfers: Turns::new(2),
        };

        let (hub_ended, stop_with_hub) = (CancellationToken::new(), stop.clone().drop_guard());
        let ended_guard = hub_ended.clone().drop_guard();
        std::thread::spawn(move || {
            // Dropped in this order: the database closes before the locks go.
            let (_ended, _stop, _locks) = (ended_guard, stop_with_hub, locks);
            inbox.serve(&mut hub_state);
            drop(hub_state);
        });
        tokio::spawn(stop.clone().run_until_cancelled_owned(services.clone().keep_tidy()));
        tokio::spawn(stop.clone().run_until_cancelled_owned(services.clone().keep_histories()));
        let mut all = vec![(port, server, routes::all(&services))];
        all.extend(health.map(|port| (port, health_server, routes::health())));
        let (serving, mut served) = oneshot::channel::<Vec<JoinHandle<()>>>();
        let (shared, stopping) = (Arc::clone(&services.shared), stop.clone());
        let task = tokio::spawn(async move {
            stopping.run_until_cancelled(handover::wanted_by_serve(&shared)).await;
            stopping.cancel();
            let drained = tokio::time::Instant::now() + DRAIN_PATIENCE;
            for serving in served.try_recv().unwrap_or_default() {
                let _ = tokio::time::timeout_at(drained, serving).await;
            }
            hub.stop();
            hub_ended.cancelled().await;
        });
        let ports = Mutex::new(Some(Ports { all, serving }));
        Ok(Self { services, endpoint, about: about.into(), stop, task: Some(task), ports })
    }

    /// Lets callers in, unless it does already. Whoever finds a port open finds all the files of
    /// the data folder written.
    pub fn open(&self) -> Result<(), StartError> {
        let Some(Ports { all, serving }) = self.ports.lock().take() else { return Ok(()) };
        let folder = &self.services.shared.folder;
        Reserve::of(folder).lend(|| folder.write_endpoint(&self.endpoint))?;
        let open = |(port, server, routes): (Port, _, _)| {
            Ok(tokio::spawn(serve(server, routes, port.open()?, self.stop.clone())))
        };
        let tasks: Result<_, StartError> = all.into_iter().map(open).collect();
        let _ = serving.send(tasks.inspect_err(|_| folder.forget_endpoint())?);
        Ok(())
    }

    /// How programs on this machine reach it.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// How other machines reach it.
    pub fn about(&self) -> &v1::Server {
        &self.about
    }

    /// Has it tell its clients where its pages are. Only the first call counts.
    pub fn announce_pages(&self, url: String) {
        let _ = self.services.pages_url.set(url);
    }

    /// Makes a worker's token of this name and returns its secret, unless there ever was one.
    pub async fn first_token(&self, name: &'static str) -> Option<String> {
        self.services.hub.call(|hub| hub.create_first_token(name)).await.ok().flatten()
    }

    /// The secret of a worker's token: `known` if that is one, and else that of a new token of this
    /// name, with a number if the name is taken.
    pub async fn standing_token(
        &self,
        name: &'static str,
        known: Option<String>,
    ) -> Result<String, Status> {
        Ok(self.services.hub.call(|hub| hub.keep_token(name, known)).await?)
    }

    /// Makes a viewer's token that is not stored, and lasts as long as this coordinator.
    pub fn guest_token(&self) -> String {
        self.services.shared.tokens.admit_guest()
    }

    /// The runs that have ended.
    pub fn outbox(&self) -> Outbox {
        Outbox { shared: Arc::clone(&self.services.shared), hub: self.services.hub.clone() }
    }

    /// Completes if it stops by itself: to make way for a `serve`, or after an internal error.
    pub async fn stopped(&self) {
        self.stop.cancelled().await;
    }

    /// Ends all calls, closes the database and frees the folder.
    pub async fn shutdown(mut self) {
        self.stop.cancel();
        if let Some(task) = self.task.take() {
            let _ = task.await;
        }
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
