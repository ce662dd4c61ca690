//! A coordinator at an address: which token it gets, and what to trust.

use rokade_coordinator::{DataFolder, LocalToken};
use rokade_proto::{Client, Target, Trust};
use tonic::Status;

use super::folder::pinned;
use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::files;

pub(super) struct Remote {
    pub target: Target,
    token: Option<String>,
    trust: Option<Trust>,
}

impl Remote {
    pub fn new(target: Target, common: &Common) -> Result<Self> {
        let trust = match (common.pin, &common.ca) {
            (Some(pin), _) => Some(Trust::Pin(pin)),
            (None, Some(path)) => Some(Trust::Authority(files::read_small(path)?)),
            (None, None) => None,
        };
        if !target.is_tls() && trust.is_some() {
            return Err(Failure::usage("--pin and --ca need an https:// server"));
        }
        if !target.is_tls() && !target.is_loopback() && !common.plaintext {
            return Err(Failure::usage(format!(
                "{target} would get the token unencrypted; use https://, or give --plaintext"
            )));
        }
        Ok(Self { target, token: common.token.clone(), trust })
    }

    /// The folder's token goes only to the address that the folder names, or to a server with the
    /// folder's certificate. Another loopback port may be a tunnel, and gets no more than a worker's.
    pub fn client(&self, folder: &DataFolder, role: LocalToken) -> Result<Client, Status> {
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
