//! The coordinator's sockets and addresses.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use rokade_runs::{Build, Features};
use tokio::net::{TcpListener, TcpSocket};
use tokio_stream::StreamExt;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::{Certificate, Endpoint, Options, Security, StartError};

const KEEPALIVE: Duration = Duration::from_secs(30);
/// A ping queues behind as much of a download as HTTP/2's window allows, which is 2 MiB. This is time
/// enough for that at 18 kB/s. Leases do not wait for it.
const PING_TIMEOUT: Duration = Duration::from_secs(120);

/// It uses TLS if there is a certificate.
pub(super) fn grpc_server(certificate: Option<&Certificate>) -> Result<Server, StartError> {
    let server = Server::builder()
        .http2_keepalive_interval(Some(KEEPALIVE))
        .http2_keepalive_timeout(Some(PING_TIMEOUT));
    let Some(certificate) = certificate else { return Ok(server) };
    rokade_proto::install_tls_provider();
    let identity = Identity::from_pem(&certificate.chain, &certificate.key);
    server.tls_config(ServerTlsConfig::new().identity(identity).timeout(KEEPALIVE)).map_err(
        |error| StartError::Tls(std::error::Error::source(&error).unwrap_or(&error).to_string()),
    )
}

pub(super) async fn serve(
    mut server: Server,
    routes: Routes,
    listener: TcpListener,
    stop: CancellationToken,
) {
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

/// An address that is ours, and refuses connections until it is opened.
pub(super) struct Port {
    socket: TcpSocket,
    pub address: SocketAddr,
}

impl Port {
    pub fn bind(address: SocketAddr) -> Result<Self, StartError> {
        let bind = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // On Windows this option would let two servers share the port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            Ok(Self { address: socket.local_addr()?, socket })
        };
        bind().map_err(|error| StartError::Listen(address, error))
    }

    pub fn open(self) -> Result<TcpListener, StartError> {
        self.socket.listen(4096).map_err(|error| StartError::Listen(self.address, error))
    }
}

/// The coordinator's address for this machine, and what it tells others.
pub(super) fn addresses(
    bound: SocketAddr,
    options: &Options,
    certificate: Option<&Certificate>,
) -> (Endpoint, rokade_runs::Server) {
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
    let about = rokade_runs::Server {
        build: Build::current(),
        features: Features::current(),
        pages_url: None,
        persistent: options.persistent,
        caller: None,
        url: format!("{scheme}://{public}"),
        pin: generated.map(|certificate| certificate.pin),
    };
    (
        Endpoint {
            url: format!("{scheme}://{local}"),
            pin: certificate.map(|c| c.pin.to_string()),
        },
        about,
    )
}
