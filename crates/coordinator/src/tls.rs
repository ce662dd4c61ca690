//! The coordinator's certificate: the operator's, or one that it generates once and keeps.

use std::fs;
use std::path::Path;

use rokade_arena::Digest;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use tonic::transport::Identity;

use crate::{DataFolder, StartError};

const CERTIFICATE: &str = "certificate.pem";
const KEY: &str = "key.pem";

pub(crate) struct Certificate {
    pub identity: Identity,
    pub pin: Digest,
}

impl Certificate {
    pub fn read(certificate: &Path, key: &Path) -> Result<Self, StartError> {
        let read = |path: &Path| fs::read(path).map_err(|e| StartError::File(path.to_owned(), e));
        let chain = read(certificate)?;
        let leaf = CertificateDer::from_pem_slice(&chain).map_err(|_| {
            StartError::Tls(format!("{} holds no certificate in PEM", certificate.display()))
        })?;
        Ok(Self { pin: Digest::of(&leaf), identity: Identity::from_pem(&chain, read(key)?) })
    }

    /// Clients pin it, so its names matter only to other tools.
    pub fn generated(folder: &DataFolder, host: &str) -> Result<Self, StartError> {
        let certificate = folder.path().join(CERTIFICATE);
        if !certificate.exists() {
            let names = ["localhost", "127.0.0.1", host].into_iter().filter(|name| name.is_ascii());
            let made =
                rcgen::generate_simple_self_signed(names.map(String::from).collect::<Vec<_>>())
                    .map_err(|error| StartError::Tls(error.to_string()))?;
            folder.write(KEY, made.signing_key.serialize_pem().as_bytes())?;
            folder.write(CERTIFICATE, made.cert.pem().as_bytes())?;
        }
        Self::read(&certificate, &folder.path().join(KEY))
    }
}
