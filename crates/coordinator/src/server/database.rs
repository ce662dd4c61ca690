//! Opens a data folder's database, and never starts one anew in silence.

use std::error::Error;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::auth::{self, TicketSigner, ValidTokens};
use crate::hub::{Hub, HubState};
use crate::state::CoordinatorState;
use crate::store::file::Found;
use crate::store::{self, Readers};
use crate::{DataFolder, LocalToken, Options, StartError};

/// Whether the database is another than the one for which the folder's tokens were made.
pub(super) fn is_replaced(folder: &DataFolder, folder_is_new: bool) -> Result<bool, StartError> {
    let path = folder.database();
    let refusal = |cause: String| StartError::Database(path.clone(), cause);
    let found = store::file::inspect(&path).map_err(|error| refusal(error.to_string()))?;
    // This token is written only once the database has its tables.
    let had_one = folder.token(LocalToken::Admin).is_some();
    match found {
        Found::Empty if had_one => {
            let cause = "it is empty, although this folder has been in use; restore a backup, or \
                         delete the file to start anew";
            return Err(refusal(cause.to_owned()));
        }
        Found::Empty => tracing::warn!("{} is empty; starting a new database", path.display()),
        Found::Nothing if had_one => tracing::warn!(
            "{} is missing, although this folder has been in use; starting a new database",
            path.display()
        ),
        Found::Nothing | Found::Backup | Found::Database => {}
    }
    Ok(found != Found::Database || folder_is_new)
}

pub(super) fn open(
    folder: &DataFolder,
    options: Options,
    replaced: bool,
    stop: &CancellationToken,
    hub: Hub,
) -> Result<HubState, StartError> {
    let path = folder.database();
    let _ = std::fs::remove_dir_all(folder.scratch());
    let open = || -> Result<HubState, Box<dyn Error>> {
        let db = store::open(&path)?;
        db.report_damage();
        let shared = CoordinatorState {
            folder: folder.clone(),
            options,
            tokens: ValidTokens::new(stop.clone()),
            signer: TicketSigner::new(&db.secret("tickets", auth::random())?),
            books: Default::default(),
            readers: Readers::new(path.clone()),
            contexts: Default::default(),
            activities: Default::default(),
            fleet: Default::default(),
            histories: Default::default(),
            diffs: Default::default(),
            connected: Default::default(),
            storage_error: Default::default(),
            transitions: Default::default(),
        };
        Ok(HubState::new(db, Arc::new(shared), hub, replaced)?)
    };
    open().map_err(|error| StartError::Database(path.clone(), error.to_string()))
}
