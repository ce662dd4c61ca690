//! Where the paths in a player's settings lead.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rokade_arena::Digest;

/// Where a player's paths lead from. The default is that of the command line.
#[derive(Default)]
pub(crate) struct Origin {
    /// The folder of the spec file that names the player.
    pub spec_folder: Option<PathBuf>,
    /// The digest that a file of this name must have, or the archive of the commit with this id,
    /// and whether the coordinator has that blob.
    pub pinned: BTreeMap<String, (Digest, bool)>,
    /// That of a program which only the coordinator has.
    pub platform: Option<String>,
}

impl Origin {
    pub(crate) fn folder(&self) -> &Path {
        self.spec_folder.as_deref().unwrap_or(Path::new(""))
    }

    /// No shell expands a `~` that follows `uci:` or `NAME=`.
    pub(crate) fn path(&self, text: &str) -> PathBuf {
        match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder().join(text),
        }
    }

    /// A bare name that is no file here is looked up on `PATH`.
    pub(super) fn program(&self, text: &str) -> PathBuf {
        let here = self.path(text);
        let mut suffixed = here.clone().into_os_string();
        suffixed.push(std::env::consts::EXE_SUFFIX);
        let on_path = || {
            let is_bare = !text.contains(std::path::is_separator);
            which::which_all_global(text).ok()?.find(|path| is_bare && path.is_absolute())
        };
        let file_here = [here.clone(), suffixed.into()].into_iter().find(|path| path.is_file());
        file_here.or_else(on_path).unwrap_or(here)
    }

    pub(super) fn pins(&self, path: &Path) -> bool {
        self.pinned.contains_key(&file_name(path))
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
