//! `show --code`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use rokade_report::text::plain;
use rokade_runs::Spec;
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::replacement;

/// Nothing is unpacked or made executable. A name starts with the hash by which `show` tells files apart.
pub(super) async fn save(context: &Context, spec: &Spec, folder: &Path) -> Result {
    let (mut seen, mut saved) = (HashSet::new(), Vec::new());
    for file in spec.code().filter(|file| seen.insert(file.digest)) {
        let bytes = context.connection.blob(file.digest).await?;
        fs::create_dir_all(folder).map_err(|error| Failure::new(error).at(folder.display()))?;
        let path = folder.join(format!("{:.12}-{}", file.digest, file.base_name()));
        replacement::write(&path, &bytes)?;
        saved.push((path.display().to_string(), file.digest.to_string()));
    }
    if saved.is_empty() {
        return Err(Failure::new(
            "only the embedded engine plays in that run, so it brings no code",
        ));
    }
    let document =
        || saved.iter().map(|(path, sha256)| json!({"path": path, "sha256": sha256})).collect();
    let lines = || saved.iter().map(|(path, _)| plain(path)).collect::<Vec<_>>().join("\n");
    context.output.emit(document, lines)
}
