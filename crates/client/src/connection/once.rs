//! Calls that change something. One whose answer is lost is sent again, and has its effect once.

use rokade_proto::IDEMPOTENCY_KEY;
use tonic::metadata::MetadataMap;
use tonic::{Extensions, Request};

use crate::{Error, Result};

/// A message with the headers that go with each sending of it.
#[derive(Clone)]
pub(super) struct Change<M> {
    message: M,
    headers: MetadataMap,
}

impl<M> Change<M> {
    pub(super) fn new(message: M) -> Result<Self> {
        let mut key = [0; 16];
        getrandom::fill(&mut key).map_err(Error::new)?;
        let key = format!("{:032x}", u128::from_le_bytes(key));
        Self { message, headers: MetadataMap::new() }.with(IDEMPOTENCY_KEY, &key)
    }

    pub(super) fn with(mut self, header: &'static str, value: &str) -> Result<Self> {
        self.headers.insert(header, value.parse().map_err(Error::new)?);
        Ok(self)
    }
}

impl<M> tonic::IntoRequest<M> for Change<M> {
    fn into_request(self) -> Request<M> {
        Request::from_parts(self.headers, Extensions::new(), self.message)
    }
}
