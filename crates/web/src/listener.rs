//! Accepts HTTP connections, with or without TLS.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rokade_client::{Error, Result};
use rokade_coordinator::Certificate;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};

/// More wait their turn, so that visitors cannot use up the files that workers need.
const CONNECTIONS: usize = 1024;
/// For a handshake, and for each request's head.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 64 << 10;

/// It refuses connections until it is opened.
pub(crate) struct Listener {
    socket: TcpSocket,
    pub address: SocketAddr,
    pub tls: Option<TlsAcceptor>,
}

impl Listener {
    pub(crate) fn bind(address: SocketAddr, certificate: Option<Certificate>) -> Result<Self> {
        let tls = certificate.as_ref().map(acceptor).transpose();
        let tls = tls.map_err(|error| Error::new(format!("cannot set up TLS: {error}")))?;
        let bind = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            Ok(Self { address: socket.local_addr()?, socket, tls })
        };
        bind().map_err(|error| cannot_listen(address, error))
    }

    pub(crate) fn url(&self, host: &str) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        match self.address {
            any if any.ip().is_unspecified() => format!("{scheme}://{host}:{}", any.port()),
            address => format!("{scheme}://{address}"),
        }
    }

    pub(crate) fn open(self, routes: Router) -> Result {
        let socket = self.socket.listen(CONNECTIONS as u32);
        let socket = socket.map_err(|error| cannot_listen(self.address, error))?;
        tokio::spawn(serve(socket, self.tls, routes));
        Ok(())
    }
}

fn cannot_listen(address: SocketAddr, error: std::io::Error) -> Error {
    Error::new(format!("cannot listen on {address}: {error}"))
}

async fn serve(socket: TcpListener, tls: Option<TlsAcceptor>, routes: Router) {
    let turns = Arc::new(Semaphore::new(CONNECTIONS));
    while let Ok(turn) = Arc::clone(&turns).acquire_owned().await {
        let Ok((stream, _)) = socket.accept().await else {
            // Out of file descriptors, most likely: trying again at once would spin.
            sleep(Duration::from_millis(250)).await;
            continue;
        };
        let (routes, tls) = (routes.clone(), tls.clone());
        tokio::spawn(async move {
            let (_turn, _) = (turn, stream.set_nodelay(true));
            let Some(tls) = tls else { return answer(stream, routes).await };
            if let Ok(Ok(stream)) = timeout(PATIENCE, tls.accept(stream)).await {
                answer(stream, routes).await;
            }
        });
    }
}

async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin, routes: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEAD_BYTES);
    let _ = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)).await;
}

fn acceptor(certificate: &Certificate) -> Result<TlsAcceptor, Box<dyn std::error::Error>> {
    rokade_proto::install_tls_provider();
    let chain = CertificateDer::pem_slice_iter(&certificate.chain).collect::<Result<_, _>>()?;
    let key = PrivateKeyDer::from_pem_slice(&certificate.key)?;
    let provider = CryptoProvider::get_default().ok_or("there are no ciphers")?;
    let config = ServerConfig::builder_with_provider(Arc::clone(provider));
    let config = config.with_safe_default_protocol_versions()?.with_no_client_auth();
    Ok(Arc::new(config.with_single_cert(chain, key)?).into())
}
