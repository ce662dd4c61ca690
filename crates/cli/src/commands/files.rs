//! `files`.

use rokade_report::text::{listing, timestamp};
use rokade_runs::StoredFile;
use serde_json::{Value, json};

use crate::args::files::FilesCommand;
use crate::context::Context;
use crate::failure::Result;

pub(super) async fn run(context: &Context, command: FilesCommand) -> Result {
    let (connection, output) = (&context.connection, context.output);
    match command {
        FilesCommand::Add { file, name, force } => {
            let own = || file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let stored = connection.add_file(&name.unwrap_or_else(own), &file, force).await?;
            output.emit(
                || document(&stored),
                || format!("Stored {} as {}.", file.display(), stored.name),
            )
        }
        FilesCommand::List => {
            let files = connection.stored_files().await?;
            let row = |it: &StoredFile| {
                [
                    it.name.clone(),
                    it.bytes.to_string(),
                    it.user.clone(),
                    timestamp(it.added_at),
                    it.digest.to_string(),
                ]
            };
            let text =
                || listing(["Name", "Bytes", "User", "Added", "SHA-256"], files.iter().map(row));
            output.emit(|| files.iter().map(document).collect(), text)
        }
        FilesCommand::Remove { name } => {
            let removed = connection.remove_file(name).await?;
            output.emit(|| document(&removed), || format!("Removed {}.", removed.name))
        }
    }
}

fn document(StoredFile { name, digest, bytes, user, added_at }: &StoredFile) -> Value {
    json!({"name": name, "sha256": digest.to_string(), "bytes": bytes, "user": user, "added_at": timestamp(*added_at)})
}
