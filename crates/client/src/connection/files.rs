//! Files that the coordinator keeps under a name.

use std::path::Path;

use rokade_arena::Digest;
use rokade_proto::{MAX_FILE_BYTES, v1};
use rokade_runs::{Feature, StoredFile};

use super::once::Change;
use super::{Connection, parse, parse_all};
use crate::{Error, Result, files};

impl Connection {
    /// By name. A coordinator that cannot store any has none.
    pub async fn stored_files(&self) -> Result<Vec<StoredFile>> {
        if !self.server().await?.features.contains(Feature::Files) {
            return Ok(Vec::new());
        }
        parse_all(call!(self, files.list_files(v1::ListFilesRequest {})).await?.files)
    }

    pub async fn add_file(&self, name: &str, path: &Path, replace: bool) -> Result<StoredFile> {
        rokade_runs::check_name("a file's name", name).map_err(Error::usage)?;
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        self.require(Feature::Files).await?;
        let digest = Digest::of(&bytes);
        if !self.has_blob(digest).await? {
            self.put_file(bytes).await?;
        }
        let request =
            v1::AddFileRequest { name: name.to_owned(), digest: digest.to_vec(), replace };
        parse(call!(self, files.add_file(Change::new(request)?)).await?)
    }

    pub async fn remove_file(&self, name: String) -> Result<StoredFile> {
        self.require(Feature::Files).await?;
        parse(call!(self, files.remove_file(Change::new(v1::RemoveFileRequest { name })?)).await?)
    }

    async fn require(&self, feature: Feature) -> Result {
        match self.server().await?.features.contains(feature) {
            true => Ok(()),
            false => Err(Error::new("this coordinator stores no files by name; upgrade it")),
        }
    }
}
