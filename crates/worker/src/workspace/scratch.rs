//! A folder in which somebody else's program may leave anything.

use std::fs;
use std::path::{Path, PathBuf};

/// What each file and folder is taken to occupy beyond its content.
const ENTRY_BYTES: u64 = 4096;

/// It is removed when it is dropped.
pub(crate) struct Scratch(pub(super) PathBuf);

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The space that its contents take, counted no further than just past `limit`.
    pub fn bytes(&self, limit: u64) -> u64 {
        let mut bytes = 0_u64;
        walk(&self.0, |_, metadata| {
            bytes = bytes.saturating_add(metadata.len()).saturating_add(ENTRY_BYTES);
            bytes <= limit
        });
        bytes
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes even the folders that were made read-only, as Go's tools make theirs.
pub(super) fn remove(top: &Path) {
    if fs::remove_dir_all(top).is_err() {
        #[cfg(unix)]
        walk(top, |path, metadata| {
            if metadata.is_dir() {
                let _ =
                    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
            }
            true
        });
        let _ = fs::remove_dir_all(top);
    }
}

/// Visits each folder before its contents, until `visit` gives false. It follows no link.
fn walk(top: &Path, mut visit: impl FnMut(&Path, &fs::Metadata) -> bool) {
    let mut waiting = vec![top.to_owned()];
    while let Some(path) = waiting.pop() {
        let Ok(metadata) = fs::symlink_metadata(&path) else { continue };
        if !visit(&path, &metadata) {
            return;
        }
        if metadata.is_dir() {
            waiting.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn read_only_folders_are_removed_and_what_a_link_leads_to_is_neither_counted_nor_touched() {
        let outside = tempfile::tempdir().unwrap();
        let (top, kept) = (outside.path().join("top"), outside.path().join("kept"));
        fs::create_dir_all(top.join("locked")).unwrap();
        fs::write(top.join("locked/log"), [0; 100_000]).unwrap();
        fs::write(&kept, vec![0; 1_000_000]).unwrap();
        symlink(outside.path(), top.join("up")).unwrap();
        fs::set_permissions(top.join("locked"), PermissionsExt::from_mode(0o500)).unwrap();
        let scratch = Scratch(top.clone());
        assert!((100_000..200_000).contains(&scratch.bytes(u64::MAX)));
        drop(scratch);
        assert!(!top.exists() && kept.exists());
    }
}
