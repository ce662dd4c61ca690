//! Files with names.

use rokade_runs::StoredFile;

use super::{Result, digest};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::StoredFile> for StoredFile {
    type Error = InvalidMessage;

    fn try_from(message: v1::StoredFile) -> Result<Self> {
        let digest = digest("a file's digest", &message.digest)?;
        let v1::StoredFile { name, bytes, user, added_at, .. } = message;
        rokade_runs::check_name("a file's name", &name)?;
        Ok(Self { name, digest, bytes, user, added_at })
    }
}

#[doc(hidden)]
impl From<StoredFile> for v1::StoredFile {
    fn from(StoredFile { name, digest, bytes, user, added_at }: StoredFile) -> Self {
        Self { name, digest: digest.to_vec(), bytes, user, added_at }
    }
}
