//! The coordinator's certificate: the operator's, or one that it generates once and keeps.

use std::fs;
use std::path::Path;

use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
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
            let failed = |error: rcgen::Error| StartError::Tls(error.to_string());
            // Handshakes on P-384 cost many times more, which tells when a fleet reconnects.
            let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).map_err(failed)?;
            let params = CertificateParams::new(names.map(String::from).collect::<Vec<_>>());
            let made = params.and_then(|params| params.self_signed(&key)).map_err(failed)?;
            folder.write(KEY, key.serialize_pem().as_bytes())?;
            folder.write(CERTIFICATE, made.pem().as_bytes())?;
        }
        Self::read(&certificate, &folder.path().join(KEY))
    }
}
