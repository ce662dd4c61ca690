//! Starts and stops a coordinator.

use std::fs::File;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_proto::v1::admin_service_server::AdminServiceServer;
use rokade_proto::v1::blob_service_server::BlobServiceServer;
use rokade_proto::v1::monitor_service_server::MonitorServiceServer;
use rokade_proto::v1::parameter_service_server::ParameterServiceServer;
use rokade_proto::v1::run_service_server::RunServiceServer;
use rokade_proto::v1::worker_service_server::WorkerServiceServer;
use rokade_proto::{DESCRIPTORS, MAX_MESSAGE_BYTES, v1};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::access::Access;
use crate::hub::{Core, Hub};
use crate::service::Services;
use crate::shared::Shared;
use crate::store::{self, Readers};
use crate::ticket::Notary;
use crate::{Certificate, DataFolder, Endpoint, Outbox, Security, StartError};

/// How often a coordinator that is not persistent looks for a `serve` to make way for.
const HANDOVER_POLL: Duration = Duration::from_millis(200);
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
const DRAIN_PATIENCE: Duration = Duration::from_millis(500);
const KEEPALIVE: Duration = Duration::from_secs(30);

/// A coordinator's settings. The default suits one that lives inside a single command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// How connections are protected.
    pub security: Security,
    /// The name by which other machines know this one, for a wildcard `listen`.
    pub host: String,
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
            security: Security::Plaintext,
            host: "localhost".to_owned(),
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
        let locks = take(folder, options.persistent).await?;
        let certificate = options.security.certificate(folder, &options.host)?;
        let mut server = Server::builder()
            .http2_keepalive_interval(Some(KEEPALIVE))
            .http2_keepalive_timeout(Some(KEEPALIVE));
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
        let (endpoint, about) = addresses(address, &options, certificate.as_ref());

        let stop = CancellationToken::new();
        let (hub, inbox) = Hub::new();
        let mut core = open(folder, options, &stop, hub.clone())?;
        let services = Services {
            shared: Arc::clone(&core.shared),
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
            inbox.serve(&mut core);
            drop(core);
        });
        let serving = server.add_routes(routes(&services)).serve_with_incoming_shutdown(
            TcpIncoming::from(listener).with_nodelay(Some(true)).then(|accepted| async {
                if let Err(error) = &accepted {
                    // Out of file descriptors, most likely: trying again at once would spin.
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
                accepted
            }),
            stop.clone().cancelled_owned(),
        );
        let (shared, stopping) = (Arc::clone(&services.shared), stop.clone());
        let task = tokio::spawn(async move {
            let serving = tokio::spawn(serving);
            stopping.run_until_cancelled(wanted_by_serve(&shared)).await;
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
        self.services.hub.call(|core| core.create_first_token(name)).await.ok().flatten()
    }

    /// Makes a viewer's token that is not stored, and lasts as long as this coordinator.
    pub fn guest_token(&self) -> String {
        self.services.shared.access.admit_guest()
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

async fn take(folder: &DataFolder, persistent: bool) -> Result<Vec<File>, StartError> {
    if !persistent {
        if folder.is_served() {
            return Err(StartError::Locked(folder.path().to_owned()));
        }
        return Ok(vec![folder.lock_for_coordinator()?]);
    }
    // Others share this lock for an instant to see whether it is held, so one failure proves nothing.
    let serve = retry(|| folder.lock_for_serve(), || !folder.is_served()).await?;
    Ok(vec![retry(|| folder.lock_for_coordinator(), || true).await?, serve])
}

async fn retry(
    lock: impl Fn() -> Result<File, StartError>,
    will_be_freed: impl Fn() -> bool,
) -> Result<File, StartError> {
    let deadline = Instant::now() + HANDOVER_PATIENCE;
    loop {
        match lock() {
            Err(StartError::Locked(_)) if Instant::now() < deadline && will_be_freed() => {}
            outcome => return outcome,
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

async fn wanted_by_serve(shared: &Shared) {
    if shared.options.persistent {
        return std::future::pending().await;
    }
    while !shared.folder.is_served() {
        tokio::time::sleep(HANDOVER_POLL).await;
    }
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
        public = format!("{}:{}", options.host, bound.port());
    }
    let generated = certificate.filter(|_| options.security == Security::Generated);
    let about = v1::Server {
        build: Some(v1::Build::current()),
        persistent: options.persistent,
        caller: None,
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
) -> Result<Core, StartError> {
    let path = folder.database();
    let _ = std::fs::remove_dir_all(folder.scratch());
    let open = || -> Result<Core, Box<dyn std::error::Error>> {
        let db = store::open(&path)?;
        let shared = Shared {
            folder: folder.clone(),
            options,
            access: Access::new(stop.clone()),
            notary: Notary::new(&store::secret(&db, "tickets")?),
            library: Default::default(),
            readers: Readers::new(path.clone()),
            contexts: Default::default(),
            activities: Default::default(),
            fleet: Default::default(),
            trails: Default::default(),
            connected: Default::default(),
            storage_error: Default::default(),
            transitions: Default::default(),
        };
        Ok(Core::new(db, Arc::new(shared), hub)?)
    };
    open().map_err(|error| StartError::Database(path.clone(), error.to_string()))
}

fn routes(services: &Services) -> Routes {
    let shared = Arc::clone(&services.shared);
    let gate = move |request| shared.access.authenticate(request);
    // Health is the one open service, as a probe has no token to send. It answers SERVING.
    let mut routes = Routes::new(tonic_health::server::health_reporter().1);
    macro_rules! add {
        ($($server:ident),*) => {$(
            let server = $server::new(services.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
            routes = routes.add_service(InterceptedService::new(server, gate.clone()));
        )*};
    }
    add!(
        RunServiceServer,
        MonitorServiceServer,
        ParameterServiceServer,
        BlobServiceServer,
        WorkerServiceServer,
        AdminServiceServer
    );
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors are generated and tested";
    routes
        .add_service(InterceptedService::new(reflection().build_v1().expect(valid), gate.clone()))
        .add_service(InterceptedService::new(reflection().build_v1alpha().expect(valid), gate))
}
