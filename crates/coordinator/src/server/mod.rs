//! Starts and stops a coordinator.

pub(crate) mod folder;
mod handover;
pub(crate) mod outbox;
pub(crate) mod tls;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use rokade_proto::v1;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::api::{Services, routes};
use crate::auth::ValidTokens;
use crate::auth::ticket::TicketSigner;
use crate::hub::{Hub, HubState};
use crate::state::CoordinatorState;
use crate::store::{self, Readers};
use crate::{Certificate, DataFolder, Endpoint, Outbox, Security, StartError};

const DRAIN_PATIENCE: Duration = Duration::from_millis(500);
const KEEPALIVE: Duration = Duration::from_secs(30);

/// A coordinator's settings. The default suits one that lives inside a single command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// Where to answer health checks without TLS, besides on `listen`.
    pub health: Option<SocketAddr>,
    /// How connections are protected.
    pub security: Security,
    /// This machine's name, which stands for a wildcard `listen` in the address that others get.
    pub host: String,
    /// `host` stands for any `listen`.
    pub always_by_host: bool,
    /// It is a `serve`. Any other coordinator ends when a `serve` wants its folder.
    pub persistent: bool,
    /// A lease ends after this long without progress.
    pub lease_timeout: Duration,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again.
    pub audit_rate: f64,
    /// Each run that ends goes into the [`Outbox`].
    pub outbox: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            health: None,
            security: Security::Plaintext,
            host: "localhost".to_owned(),
            always_by_host: false,
            persistent: false,
            lease_timeout: Duration::from_secs(30),
            audit_rate: 0.01,
            outbox: false,
        }
    }
}

/// A running coordinator. Dropping it stops it without waiting.
pub struct Coordinator {
    services: Services,
    endpoint: Endpoint,
    stop: CancellationToken,
    task: Option<JoinHandle<()>>,
}

impl Coordinator {
    /// Takes the folder, resumes its runs, and serves on the current tokio runtime.
    pub async fn start(folder: &DataFolder, options: Options) -> Result<Self, StartError> {
        folder.create()?;
        let locks = handover::take(folder, options.persistent).await?;
        let certificate = options.security.certificate(folder, &options.host)?;
        let mut server = keeping_alive();
        if let Some(certificate) = &certificate {
            rokade_proto::install_tls_provider();
            let identity = Identity::from_pem(&certificate.chain, &certificate.key);
            let tls = ServerTlsConfig::new().identity(identity).timeout(KEEPALIVE);
            server = server.tls_config(tls).map_err(|error| {
                StartError::Tls(std::error::Error::source(&error).unwrap_or(&error).to_string())
            })?;
        }
        let failed = |error| StartError::Listen(options.listen, error);
        let listener = listen(options.listen).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let health = options.health.map(|at| listen(at).map_err(|e| StartError::Listen(at, e)));
        let health = health.transpose()?;
        let (endpoint, about) = addresses(address, &options, certificate.as_ref());

        let stop = CancellationToken::new();
        let (hub, inbox) = Hub::new();
        let mut hub_state = open(folder, options, &stop, hub.clone())?;
        let services = Services {
            shared: Arc::clone(&hub_state.shared),
            hub: hub.clone(),
            build: about.build.clone().unwrap_or_default(),
            about: Arc::new(about),
            transfers: Arc::new(Semaphore::new(2)),
        };
        folder.write_endpoint(&endpoint)?;

        let (hub_ended, stop_with_hub) = (CancellationToken::new(), stop.clone().drop_guard());
        let ended_guard = hub_ended.clone().drop_guard();
        std::thread::spawn(move || {
            // Dropped in this order: the database closes before the locks go.
            let (_ended, _stop, _locks) = (ended_guard, stop_with_hub, locks);
            inbox.serve(&mut hub_state);
            drop(hub_state);
        });
        let serving = serve(server, routes::all(&services), listener, stop.clone());
        if let Some(listener) = health {
            tokio::spawn(serve(keeping_alive(), routes::health(), listener, stop.clone()));
        }
        let (shared, stopping) = (Arc::clone(&services.shared), stop.clone());
        let task = tokio::spawn(async move {
            let serving = tokio::spawn(serving);
            stopping.run_until_cancelled(handover::wanted_by_serve(&shared)).await;
            stopping.cancel();
            let _ = tokio::time::timeout(DRAIN_PATIENCE, serving).await;
            hub.stop();
            hub_ended.cancelled().await;
        });
        Ok(Self { services, endpoint, stop, task: Some(task) })
    }

    /// How programs on this machine reach it.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// How other machines reach it.
    pub fn about(&self) -> &v1::Server {
        &self.services.about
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
        self.services.hub.call(|hub| hub.keep_token(name, known)).await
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

fn keeping_alive() -> Server {
    Server::builder()
        .http2_keepalive_interval(Some(KEEPALIVE))
        .http2_keepalive_timeout(Some(KEEPALIVE))
}

async fn serve(mut server: Server, routes: Routes, listener: TcpListener, stop: CancellationToken) {
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true)).then(|accepted| async {
        if let Err(error) = &accepted {
            // Out of file descriptors, most likely: trying again at once would spin.
            tracing::warn!("cannot accept a connection: {error}");
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        accepted
    });
    let router = server.add_routes(routes);
    let _ = router.serve_with_incoming_shutdown(incoming, stop.cancelled_owned()).await;
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// The coordinator's address for this machine, and what it tells others.
fn addresses(
    bound: SocketAddr,
    options: &Options,
    certificate: Option<&Certificate>,
) -> (Endpoint, v1::Server) {
    let scheme = if certificate.is_some() { "https" } else { "http" };
    let (mut local, mut public) = (bound, bound.to_string());
    if bound.ip().is_unspecified() {
        local.set_ip(if bound.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    if bound.ip().is_unspecified() || options.always_by_host {
        public = format!("{}:{}", options.host, bound.port());
    }
    let generated = certificate.filter(|_| options.security == Security::Generated);
    let about = v1::Server {
        build: Some(v1::Build::current()),
        persistent: options.persistent,
        caller: None,
        features: Vec::new(),
        url: format!("{scheme}://{public}"),
        pin: generated.map(|c| c.pin.to_vec()).unwrap_or_default(),
    };
    (
        Endpoint {
            url: format!("{scheme}://{local}"),
            pin: certificate.map(|c| c.pin.to_string()),
        },
        about,
    )
}

fn open(
    folder: &DataFolder,
    options: Options,
    stop: &CancellationToken,
    hub: Hub,
) -> Result<HubState, StartError> {
    let path = folder.database();
    let _ = std::fs::remove_dir_all(folder.scratch());
    let open = || -> Result<HubState, Box<dyn std::error::Error>> {
        let db = store::open(&path)?;
        let shared = CoordinatorState {
            folder: folder.clone(),
            options,
            tokens: ValidTokens::new(stop.clone()),
            signer: TicketSigner::new(&store::secret(&db, "tickets")?),
            books: Default::default(),
            readers: Readers::new(path.clone()),
            contexts: Default::default(),
            activities: Default::default(),
            fleet: Default::default(),
            histories: Default::default(),
            connected: Default::default(),
            storage_error: Default::default(),
            transitions: Default::default(),
        };
        Ok(HubState::new(db, Arc::new(shared), hub)?)
    };
    open().map_err(|error| StartError::Database(path.clone(), error.to_string()))
}
