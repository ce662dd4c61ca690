//! Builds and starts engines for a command, in the cache that its games will use.

use rokade_client::draft::Draft;
use rokade_worker::Config;
use rokade_worker::local::{Local, LocalError};

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::worker_name::worker_home;
use crate::{machine, signals};

/// One that has no files yet.
pub(crate) fn start(context: &Context) -> Local {
    let mut config = Config::new(String::new(), machine::cores(), machine::memory_for_hash_mb());
    (config.host, config.allow_external) = (machine::host_name(), true);
    config.cache = Some(worker_home(&context.folder).join("cache"));
    Local::start(&config, signals::interruption())
}

/// One that has the files of a draft.
pub(crate) async fn for_draft(context: &Context, draft: &Draft) -> Result<Local> {
    let mut local = start(context);
    local.compilers.clone_from(&draft.request.requirements.compilers);
    for path in draft.local_files() {
        local.add_file(path).await?;
    }
    Ok(local)
}

impl From<LocalError> for Failure {
    fn from(error: LocalError) -> Self {
        if error.is_interruption() {
            return Self::INTERRUPTED;
        }
        Self { log: error.log().to_owned(), ..Self::new(error) }
    }
}
