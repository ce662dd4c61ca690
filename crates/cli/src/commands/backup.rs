//! `backup`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use rokade_proto::v1;
use serde_json::json;
use tempfile::NamedTempFile;
use tonic::{Response, Status};

use super::Context;
use crate::failure::{Failure, Result};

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
    let failed =
        |cause: std::io::Error| Failure::new(format!("cannot write {}: {cause}", file.display()));
    if file.exists() && !force {
        return Err(Failure::new(format!("{} exists; --force replaces it", file.display())));
    }
    let in_use = context.link.folder.path().join("rokade.db").canonicalize();
    if in_use.is_ok_and(|in_use| file.canonicalize().is_ok_and(|file| file == in_use)) {
        return Err(Failure::usage(format!("{} is the database itself", file.display())));
    }
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // If the stream breaks, as in a takeover, the copy starts again.
    let download = context.link.call(async |client| {
        let unwritable = |cause| Status::aborted(failed(cause).message);
        let (mut copy, mut bytes) = (NamedTempFile::new_in(folder).map_err(unwritable)?, 0);
        let mut chunks = client.admin().backup(v1::BackupRequest {}).await?.into_inner();
        while let Some(chunk) = chunks.message().await? {
            copy.write_all(&chunk.data).map_err(unwritable)?;
            bytes += chunk.data.len();
        }
        Ok(Response::new((copy, bytes)))
    });
    let (copy, bytes) = download.await?;
    copy.as_file().sync_all().map_err(failed)?;
    copy.persist(&file).map_err(|failure| failed(failure.error))?;
    context.output.emit(
        || json!({"file": file.to_string_lossy(), "bytes": bytes}),
        || format!("Wrote {} ({}).", file.display(), indicatif::HumanBytes(bytes as u64)),
    )
}
