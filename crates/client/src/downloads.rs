//! Books and networks that are not on this machine: at an `https` address, or stored by the
//! coordinator. Each is fetched once, and kept under its SHA-256.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Digest;
use rokade_proto::MAX_FILE_BYTES;
use rokade_runs::File;
use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

use crate::url::{censor, without_credentials};
use crate::{Connection, Error, Listener, Notice, Result, Temporary, files};

const ANSWER_TIME: Duration = Duration::from_secs(30);
const BODY_TIME: Duration = Duration::from_secs(3600);

pub struct Downloads {
    pub folder: PathBuf,
    pub connection: Arc<Connection>,
    pub tell: Listener,
}

impl Downloads {
    /// The path of a copy. `None` if the text is neither an address nor a stored file's name.
    pub async fn locate(&self, text: &str) -> Result<Option<PathBuf>> {
        if text.contains("://") {
            return self.by_address(text).await.map(Some);
        }
        if rokade_runs::check_name("", text).is_err() {
            return Ok(None);
        }
        let stored = self.connection.stored_files().await?.into_iter().find(|it| it.name == text);
        let Some(stored) = stored else { return Ok(None) };
        let fetch = self.connection.blob(stored.digest);
        self.keep(File::new(stored.digest, stored.name)?, "the coordinator", fetch).await.map(Some)
    }

    async fn by_address(&self, text: &str) -> Result<PathBuf> {
        let (url, fragment) = text.split_once('#').unwrap_or((text, ""));
        let shown = without_credentials(url);
        let uri = url.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("https"));
        let uri = uri.ok_or_else(|| Error::usage(format!("{shown} is not an https address")))?;
        let fragment = fragment.to_ascii_lowercase();
        let digest = fragment.strip_prefix("sha256=").and_then(|hex| hex.trim().parse().ok());
        let digest = digest.ok_or_else(|| {
            Error::usage(format!("{shown} needs the file's SHA-256 after it, as in #sha256=HEX"))
        })?;
        let name = uri.path().rsplit('/').next().unwrap_or_default().to_owned();
        let file = File::new(digest, name).or_else(|_| File::new(digest, "download".to_owned()))?;
        let fetch = async {
            let body = tokio::task::spawn_blocking(move || get(uri)).await.map_err(Error::new)?;
            body.map_err(|error| {
                Error::new(format!("cannot fetch {shown}: {}", censor(&error.to_string(), url)))
            })
        };
        self.keep(file, &shown, fetch).await
    }

    /// `fetch` is awaited only if there is no sound copy.
    async fn keep(
        &self,
        File { digest, name }: File,
        from: &str,
        fetch: impl Future<Output = Result<Vec<u8>>>,
    ) -> Result<PathBuf> {
        let folder = self.folder.join(digest.to_string());
        let path = folder.join(&name);
        if files::read(&path, MAX_FILE_BYTES).is_ok_and(|bytes| Digest::of(&bytes) == digest) {
            return Ok(path);
        }
        (self.tell)(Notice::Note(format!("Fetching {name} from {from}")));
        let bytes = fetch.await?;
        let found = Digest::of(&bytes);
        if found != digest {
            return Err(Error::new(format!("{from} has the SHA-256 {found}, and not {digest}")));
        }
        let write = || {
            std::fs::create_dir_all(&folder)?;
            let copy = Temporary::new(|| NamedTempFile::new_in(&folder))?;
            copy.as_file().write_all(&bytes)?;
            copy.keep(|copy| copy.persist(&path).map_err(|failure| failure.error))
        };
        write().map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }
}

fn get(uri: Uri) -> Result<Vec<u8>, ureq::Error> {
    let config = web_agent()
        .https_only(true)
        .timeout_connect(Some(ANSWER_TIME))
        .timeout_recv_response(Some(ANSWER_TIME))
        .timeout_recv_body(Some(BODY_TIME));
    let mut response = Agent::from(config.build()).get(uri).call()?;
    response.body_mut().with_config().limit(MAX_FILE_BYTES as u64).read_to_vec()
}

/// How Rokade speaks to a web server, which is never given a token. It trusts the system's roots.
pub fn web_agent() -> ConfigBuilder<AgentScope> {
    rokade_proto::install_tls_provider();
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = roots.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build())
        .user_agent(concat!("rokade/", env!("CARGO_PKG_VERSION")))
}
