//! A connection to a coordinator, with its token.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::{Digest, MAX_BOOK_BYTES};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Uri};
use tonic::{Request, Status};

use crate::status::root_cause;
use crate::tls::{self, PinVerifier};
use crate::v1;
use crate::v1::admin_service_client::AdminServiceClient;
use crate::v1::blob_service_client::BlobServiceClient;
use crate::v1::engine_service_client::EngineServiceClient;
use crate::v1::file_service_client::FileServiceClient;
use crate::v1::monitor_service_client::MonitorServiceClient;
use crate::v1::parameter_service_client::ParameterServiceClient;
use crate::v1::review_service_client::ReviewServiceClient;
use crate::v1::run_service_client::RunServiceClient;
use crate::v1::worker_service_client::WorkerServiceClient;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A silent peer is pinged after this long, and given up after as long again.
const KEEPALIVE: Duration = Duration::from_secs(10);
/// A ping queues behind as much of an upload as HTTP/2's window allows, which is 1 MiB. This is time
/// enough for that at 9 kB/s.
const UPLOAD_PING_TIMEOUT: Duration = Duration::from_secs(120);
/// A thousand tournaments in a list, or the paths of a large tune, are more than the usual 4 MiB.
const MAX_VIEW_BYTES: usize = 256 << 20;

/// How an `https://` coordinator proves who it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Trust {
    /// By a certificate that the system's roots vouch for.
    #[default]
    System,
    /// By a certificate that this authority, in PEM, vouches for.
    Authority(Vec<u8>),
    /// By the certificate with this SHA-256.
    Pin(Digest),
}

/// The address of a coordinator.
#[derive(Clone, Debug)]
pub struct Target(Uri);

/// A coordinator cannot be addressed like this.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct TargetError(String);

impl std::str::FromStr for Target {
    type Err = TargetError;

    fn from_str(url: &str) -> Result<Self, TargetError> {
        let usable = |uri: &Uri| {
            let plain = |authority: &str| {
                let port = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
                !authority.contains('@') && port.is_none_or(|(_, port)| port.parse::<u16>().is_ok())
            };
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.host().is_some_and(|host| !host.is_empty())
                && uri.authority().is_some_and(|authority| plain(authority.as_str()))
                && uri.path() == "/"
        };
        url.trim()
            .parse()
            .ok()
            .filter(usable)
            .map(Self)
            .ok_or_else(|| TargetError("expected http://HOST:PORT or https://HOST:PORT".to_owned()))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.to_string().trim_end_matches('/'))
    }
}

impl Target {
    /// Whether it is `https://`.
    pub fn is_tls(&self) -> bool {
        self.0.scheme_str() == Some("https")
    }

    /// Whether it names this machine.
    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// Whether both name one port of one host, however they spell loopback.
    pub fn is_same_server(&self, other: &Self) -> bool {
        self.0.port_u16() == other.0.port_u16()
            && (self.host() == other.host() || (self.is_loopback() && other.is_loopback()))
    }

    fn host(&self) -> &str {
        self.0.host().unwrap_or_default().trim_matches(['[', ']'])
    }
}

/// Adds the token to each call.
#[derive(Clone)]
pub struct Authorized(AsciiMetadataValue);

impl Authorized {
    fn new(token: &str) -> Result<Self, TargetError> {
        let mut header = AsciiMetadataValue::try_from(format!("Bearer {}", token.trim()))
            .map_err(|_| TargetError("the token has characters that no token has".to_owned()))?;
        header.set_sensitive(true);
        Ok(Self(header))
    }
}

impl Interceptor for Authorized {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

type Transport = InterceptedService<Channel, Authorized>;

/// The services of one coordinator. Clones share a connection.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    endpoint: Arc<Endpoint>,
    token: Authorized,
}

impl Client {
    /// Connects on first use, and again after the connection breaks. Needs a tokio runtime.
    pub fn new(target: &Target, trust: &Trust, token: &str) -> Result<Self, TargetError> {
        let mut endpoint = Endpoint::from(target.0.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        if target.is_tls() {
            tls::install_tls_provider();
            let tls = ClientTlsConfig::new().domain_name(target.host()).timeout(CONNECT_TIMEOUT);
            endpoint = match trust {
                Trust::System => endpoint.tls_config(tls.with_native_roots()),
                Trust::Authority(pem) => {
                    endpoint.tls_config(tls.ca_certificate(Certificate::from_pem(pem)))
                }
                Trust::Pin(pin) => {
                    endpoint.tls_config_with_verifier(tls, Arc::new(PinVerifier::new(*pin)))
                }
            }
            .map_err(|error| TargetError(format!("cannot set up TLS: {}", root_cause(&error))))?;
        }
        let (token, channel) = (Authorized::new(token)?, endpoint.connect_lazy());
        Ok(Self { token, channel, endpoint: Arc::new(endpoint) })
    }

    /// The same connection, for the holder of another token.
    pub fn with_token(&self, token: &str) -> Result<Self, TargetError> {
        Ok(Self { token: Authorized::new(token)?, ..self.clone() })
    }

    /// The same coordinator on a connection of its own, which outlasts an upload over a slow line.
    pub fn for_upload(&self) -> Self {
        let endpoint = Endpoint::clone(&self.endpoint).keep_alive_timeout(UPLOAD_PING_TIMEOUT);
        Self { channel: endpoint.connect_lazy(), ..self.clone() }
    }

    fn transport(&self) -> Transport {
        InterceptedService::new(self.channel.clone(), self.token.clone())
    }

    /// Runs.
    pub fn runs(&self) -> RunServiceClient<Transport> {
        RunServiceClient::new(self.transport()).max_decoding_message_size(MAX_VIEW_BYTES)
    }

    /// Looking into runs, and steering them.
    pub fn review(&self) -> ReviewServiceClient<Transport> {
        ReviewServiceClient::new(self.transport()).max_decoding_message_size(MAX_VIEW_BYTES)
    }

    /// Snapshots of the cluster.
    pub fn monitor(&self) -> MonitorServiceClient<Transport> {
        MonitorServiceClient::new(self.transport()).max_decoding_message_size(MAX_VIEW_BYTES)
    }

    /// Parameter sets.
    pub fn parameters(&self) -> ParameterServiceClient<Transport> {
        ParameterServiceClient::new(self.transport())
    }

    /// Books and parameter values.
    pub fn blobs(&self) -> BlobServiceClient<Transport> {
        BlobServiceClient::new(self.transport())
    }

    /// Files with names.
    pub fn files(&self) -> FileServiceClient<Transport> {
        FileServiceClient::new(self.transport())
    }

    /// What workers find out about engines.
    pub fn engines(&self) -> EngineServiceClient<Transport> {
        EngineServiceClient::new(self.transport())
    }

    /// Work and workers.
    pub fn workers(&self) -> WorkerServiceClient<Transport> {
        WorkerServiceClient::new(self.transport())
    }

    /// Tokens and backups.
    pub fn admin(&self) -> AdminServiceClient<Transport> {
        AdminServiceClient::new(self.transport())
    }

    /// Downloads a blob and checks its digest. `progress` is told the size of each part.
    pub async fn blob(&self, digest: Digest, progress: impl Fn(usize)) -> Result<Vec<u8>, Status> {
        let mut chunks = self.blobs().get_blob(v1::BlobRequest::from(digest)).await?.into_inner();
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_BOOK_BYTES.max(crate::MAX_FILE_BYTES)
            && let Some(chunk) = chunks.message().await?
        {
            progress(chunk.data.len());
            bytes.extend(chunk.data);
        }
        if Digest::of(&bytes) != digest {
            return Err(Status::data_loss(format!(
                "the coordinator's copy of {digest} is damaged"
            )));
        }
        Ok(bytes)
    }
}
