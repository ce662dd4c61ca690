//! `backup`.

use std::io;

use serde_json::json;

use crate::args::admin::BackupArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::replacement::{self, Replacement};

/// The file appears whole or not at all.
pub(super) async fn run(context: &Context, BackupArgs { file, force }: BackupArgs) -> Result {
    replacement::refuse_existing(&file, force)?;
    let in_use = context.folder.database().canonicalize();
    if in_use.is_ok_and(|in_use| file.canonicalize().is_ok_and(|file| file == in_use)) {
        return Err(Failure::usage(format!("{} is the database itself", file.display())));
    }
    let open = || Replacement::private(&file).map_err(|failure| io::Error::other(failure.message));
    let (copy, bytes) = context.connection.backup(open).await?;
    copy.finish()?;
    context.output.emit(
        || json!({"file": file.to_string_lossy(), "bytes": bytes}),
        || format!("Wrote {} ({}).", file.display(), indicatif::HumanBytes(bytes)),
    )
}
