//! A coordinator at an address: which token it gets, and what to trust.

use std::path::PathBuf;

use rokade_arena::Digest;
use rokade_coordinator::{DataFolder, LocalToken};
use rokade_proto::{Client, Target, Trust};
use tonic::Status;

use super::folder::pinned;
use crate::{Error, Result, files};

/// What the user has said of the way to a coordinator.
#[derive(Clone, Default)]
pub struct Access {
    /// Without one, the coordinator is that of the data folder.
    pub server: Option<Target>,
    pub token: Option<String>,
    /// The digest of the only certificate to trust.
    pub pin: Option<Digest>,
    /// A certificate authority to trust instead of the system's.
    pub ca: Option<PathBuf>,
    /// The token may go unencrypted beyond this machine.
    pub plaintext: bool,
}

pub(super) struct Remote {
    pub target: Target,
    token: Option<String>,
    trust: Option<Trust>,
    /// Its token and certificate stand in for those that are not given.
    folder: DataFolder,
    role: LocalToken,
}

impl Remote {
    pub(super) fn new(
        target: Target,
        access: &Access,
        folder: DataFolder,
        role: LocalToken,
    ) -> Result<Self> {
        let trust = match (access.pin, &access.ca) {
            (Some(pin), _) => Some(Trust::Pin(pin)),
            (None, Some(path)) => Some(Trust::Authority(files::read_small(path)?)),
            (None, None) => None,
        };
        if !target.is_tls() && trust.is_some() {
            return Err(Error::usage("--pin and --ca need an https:// server"));
        }
        if !target.is_tls() && !target.is_loopback() && !access.plaintext {
            return Err(Error::usage(format!(
                "{target} would get the token unencrypted; use https://, or give --plaintext"
            )));
        }
        Ok(Self { target, token: access.token.clone(), trust, folder, role })
    }

    /// The folder's token goes only to the address that the folder names, or to a server with the
    /// folder's certificate. Another loopback port may be a tunnel, and gets no more than a worker's.
    pub(super) fn client(&self) -> Result<Client, Status> {
        let (folder, role) = (&self.folder, self.role);
        let (target, endpoint) = (&self.target, folder.endpoint());
        let folder_pin = endpoint.as_ref().and_then(pinned).filter(|_| target.is_tls());
        let named = endpoint.and_then(|endpoint| endpoint.url.parse::<Target>().ok());
        let near = named.is_some_and(|named| named.is_same_server(target))
            || (role == LocalToken::Worker && target.is_loopback());
        let (token, trust) = match (&self.token, self.trust.clone(), folder_pin) {
            (Some(token), trust, pin) => (Some(token.clone()), trust.or(pin.filter(|_| near))),
            (None, None, Some(pin)) => (folder.token(role), Some(pin)),
            (None, trust, _) => (folder.token(role).filter(|_| near), trust),
        };
        let Some(token) = token else {
            let cause = format!("{target} needs a token: give --token, or its folder with --data");
            // A coordinator on this machine may be about to start, and to leave its token.
            return Err(if target.is_loopback() {
                Status::unavailable(cause)
            } else {
                Status::unauthenticated(cause)
            });
        };
        Client::new(target, &trust.unwrap_or_default(), &token)
            .map_err(|error| Status::invalid_argument(error.to_string()))
    }
}
