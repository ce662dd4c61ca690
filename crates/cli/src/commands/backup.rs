//! `backup`.

use std::path::PathBuf;

use clap::Args;
use rokade_proto::v1;
use serde_json::json;
use tonic::{Response, Status};

use super::Context;
use crate::failure::{Failure, Result};
use crate::files::{self, Replacement};

#[derive(Args)]
#[command(
    after_help = "To restore, put the file into an empty data folder as rokade.db.\n\nExample:\n  rokade backup rokade-backup.db"
)]
pub(crate) struct BackupArgs {
    /// The file to write
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

/// The file appears whole or not at all.
pub(super) async fn run(context: &Context, BackupArgs { file, force }: BackupArgs) -> Result {
    files::refuse_existing(&file, force)?;
    let in_use = context.link.folder.database().canonicalize();
    if in_use.is_ok_and(|in_use| file.canonicalize().is_ok_and(|file| file == in_use)) {
        return Err(Failure::usage(format!("{} is the database itself", file.display())));
    }
    // If the stream breaks, as in a takeover, the copy starts again.
    let download = context.link.call(async |client| {
        let unwritable = |failure: Failure| Status::aborted(failure.message);
        let (mut copy, mut bytes) = (Replacement::private(&file).map_err(unwritable)?, 0);
        let mut chunks = client.admin().backup(v1::BackupRequest {}).await?.into_inner();
        while let Some(chunk) = chunks.message().await? {
            copy.append(&chunk.data).map_err(unwritable)?;
            bytes += chunk.data.len();
        }
        Ok(Response::new((copy, bytes)))
    });
    let (copy, bytes) = download.await?;
    copy.finish()?;
    context.output.emit(
        || json!({"file": file.to_string_lossy(), "bytes": bytes}),
        || format!("Wrote {} ({}).", file.display(), indicatif::HumanBytes(bytes as u64)),
    )
}
