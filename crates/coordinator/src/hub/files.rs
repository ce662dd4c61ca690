//! Giving books and networks names, and taking them away.

use rokade_arena::Digest;
use rokade_proto::NOT_UPLOADED;
use rokade_runs::{StoredFile, check_name};

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::{self, files};

const MOST_FILES: u64 = 10_000;

impl HubState {
    pub fn add_file(
        &self,
        caller: &Caller,
        name: &str,
        digest: Digest,
        replace: bool,
    ) -> Result<StoredFile> {
        check_name("a file's name", name)?;
        if !store::blobs::exists(&self.db, digest)? {
            return Err(Error::not_found(format!("the file {name:?} {NOT_UPLOADED}")));
        }
        match files::list(&self.db, Some(name))?.pop() {
            Some(old) if old.digest == digest => return Ok(old),
            Some(old) => {
                caller.require_owner(&old.user, &format!("the file `{name}`"))?;
                if !replace {
                    let cause = format!("another file has the name `{name}`; --force replaces it");
                    return Err(Error::AlreadyExists(cause));
                }
            }
            None if files::count(&self.db)? >= MOST_FILES => {
                return Err(Error::conflict(format!("{MOST_FILES} files are the limit")));
            }
            None => {}
        }
        files::add(&self.db, name, digest, caller.user())?;
        self.stored_file(name)
    }

    pub fn remove_file(&self, caller: &Caller, name: &str) -> Result<StoredFile> {
        let file = self.stored_file(name)?;
        caller.require_owner(&file.user, &format!("the file `{name}`"))?;
        files::remove(&self.db, name).map(|()| file)
    }

    fn stored_file(&self, name: &str) -> Result<StoredFile> {
        let file = files::list(&self.db, Some(name))?.pop();
        file.ok_or_else(|| Error::not_found(format!("there is no stored file {name:.64?}")))
    }
}
