//! The coordinator's certificate: the operator's, or one that it generates once and keeps.

use std::fs;
use std::path::{Path, PathBuf};

use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use rokade_arena::Digest;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use crate::{DataFolder, StartError};

const CERTIFICATE: &str = "certificate.pem";
const KEY: &str = "key.pem";

/// How connections are protected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Security {
    /// Not at all.
    Plaintext,
    /// By TLS, with a certificate that is generated once and kept in the data folder.
    Generated,
    /// By TLS, with the operator's certificate.
    Certificate {
        /// The chain, in PEM.
        certificate: PathBuf,
        /// Its private key, in PEM.
        key: PathBuf,
    },
}

impl Security {
    /// The certificate, if it is TLS. One that is generated has `host` among its names.
    pub fn certificate(
        &self,
        folder: &DataFolder,
        host: &str,
    ) -> Result<Option<Certificate>, StartError> {
        match self {
            Self::Plaintext => Ok(None),
            Self::Generated => Certificate::generated(folder, host).map(Some),
            Self::Certificate { certificate, key } => Certificate::read(certificate, key).map(Some),
        }
    }
}

/// What a server proves itself with.
#[non_exhaustive]
pub struct Certificate {
    /// In PEM.
    pub chain: Vec<u8>,
    /// In PEM.
    pub key: Vec<u8>,
    /// The SHA-256 of the chain's first certificate.
    pub pin: Digest,
}

impl Certificate {
    fn read(certificate: &Path, key: &Path) -> Result<Self, StartError> {
        let read = |path: &Path| fs::read(path).map_err(|e| StartError::File(path.to_owned(), e));
        let chain = read(certificate)?;
        let leaf = CertificateDer::from_pem_slice(&chain).map_err(|_| {
            StartError::Tls(format!("{} holds no certificate in PEM", certificate.display()))
        })?;
        Ok(Self { pin: Digest::of(&leaf), chain, key: read(key)? })
    }

    /// Clients pin it, so its names matter only to other tools.
    fn generated(folder: &DataFolder, host: &str) -> Result<Self, StartError> {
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
