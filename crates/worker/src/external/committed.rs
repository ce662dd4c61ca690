//! The files of a commit that its engine's options name by default, such as a network.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use rokade_arena::UciEngine;
use rokade_engine::Control;
use rokade_runs::File;

use crate::build::Build;
use crate::failure::{Context, JobFailure};
use crate::workspace::{Folder, Workspace};

/// How the stand-in for a file in Git LFS starts.
const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// Gives a built engine the files that it would find in a checkout, and returns them. A network
/// that was given for the build takes the place of the commit's files.
pub(super) fn bring(
    build: &Build,
    engine: &mut UciEngine,
    folder: &mut Folder,
    workspace: &Workspace,
    control: &Control,
) -> Result<Vec<File>, JobFailure> {
    let mut defaults = engine.text_defaults(control);
    defaults.retain(|(option, default)| {
        let is_set = engine.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(option));
        // An empty name is that of the folder. One such as `<empty>` stands for none.
        !(is_set
            || default.starts_with('<')
            || Path::new(default).is_absolute()
            || folder.path().join(default).exists())
    });
    if defaults.is_empty() {
        return Ok(Vec::new());
    }
    let checkout = workspace.folder("source").context("cannot make a folder")?;
    if build.network.is_none() {
        build.unpack(checkout.path(), control)?;
    }
    let mut brought = Vec::new();
    for (option, default) in defaults {
        let with_slashes = default.replace('\\', "/");
        let name = with_slashes.trim_start_matches("./");
        let base_name = name.rsplit('/').next().unwrap_or(name);
        let committed;
        let entry = match build.source.network.as_ref().zip(build.network.as_deref()) {
            Some((given, entry)) if given.base_name() == base_name => entry,
            Some(_) => continue,
            None => {
                let Some(path) = find(checkout.path(), &build.source.folder, name) else {
                    continue;
                };
                let cached = fs::File::open(path).and_then(|file| workspace.cache.put(file));
                committed = cached.context(format_args!("cannot copy {name}"))?;
                &committed
            }
        };
        if File::is_path(name) && (cfg!(windows) || with_slashes == default) {
            folder.add(name, entry)?;
        } else if File::is_path(base_name) {
            // The default leads out of the engine's folder, or names a file only on Windows.
            let path = folder.add_anywhere(base_name, entry)?;
            engine.options.insert(0, (option, path.to_string_lossy().into_owned()));
        }
        brought.push(File { digest: entry.digest, name: name.to_owned() });
    }
    Ok(brought)
}

/// The commit's file of this name, as seen from the folder of the build or else from the top.
fn find(top: &Path, build_folder: &str, name: &str) -> Option<PathBuf> {
    let top = top.canonicalize().ok()?;
    let found = [build_folder, ""].map(|folder| top.join(folder).join(name).canonicalize());
    found.into_iter().flatten().find(|it| it.starts_with(&top) && it.is_file() && !is_pointer(it))
}

fn is_pointer(path: &Path) -> bool {
    let mut start = [0; LFS_POINTER.len()];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == LFS_POINTER
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_file_within_the_commit_is_found() {
        let outside = tempfile::tempdir().unwrap();
        let top = outside.path().join("top");
        fs::create_dir_all(top.join("src")).unwrap();
        for (name, text) in [("../other", &b"x"[..]), ("net", b"x"), ("large", LFS_POINTER)] {
            fs::write(top.join(name), text).unwrap();
        }
        for (name, target) in [("inward", "net"), ("outward", "../other")] {
            std::os::unix::fs::symlink(target, top.join(name)).unwrap();
        }
        let names = ["net", "../net", "inward", "../../other", "outward", "large", "src"];
        let found = names.into_iter().filter(|name| find(&top, "src", name).is_some());
        assert_eq!(found.collect::<Vec<_>>(), names[..3]);
    }
}
