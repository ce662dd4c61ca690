//! Unpacks a commit's files, which may be anything, into one folder and nowhere else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rokade_engine::Control;
use rokade_input::source::{Item, Limits, each_item, under};

pub(super) fn open(archive: &Path) -> io::Result<impl Read> {
    File::open(archive).and_then(zstd::Decoder::new)
}

pub(super) fn extract(
    tar: impl Read,
    top: &Path,
    limits: Limits,
    control: &Control,
) -> io::Result<()> {
    let mut tree = Tree::new(top)?;
    each_item(tar, limits, || control.is_stopped(), |name, item| tree.add(name, item))?;
    tree.finish()
}

/// A folder that is being filled, from one archive or from several.
pub(super) struct Tree<'a> {
    top: &'a Path,
    /// Equal times, so that make takes no generated file for out of date.
    time: SystemTime,
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Tree<'a> {
    pub fn new(top: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(top).map(|()| Self { top, time: SystemTime::now(), links: Vec::new() })
    }

    pub fn add(&mut self, name: &Path, item: Item<'_>) -> io::Result<()> {
        let path = under(self.top, name)?;
        fs::create_dir_all(path.parent().unwrap_or(self.top))?;
        match item {
            Item::Folder => fs::create_dir_all(&path),
            Item::File { is_executable, content } => {
                let mut file = create(&path, is_executable)?;
                io::copy(content, &mut file)?;
                file.set_modified(self.time)
            }
            Item::Link(target) => {
                self.links.push((name.to_owned(), target));
                Ok(())
            }
        }
    }

    /// Links come last, when every folder is a real one, so nothing is written through a link.
    pub fn finish(self) -> io::Result<()> {
        self.links.iter().try_for_each(|(name, target)| {
            let linked = link(target, &self.top.join(name));
            linked.map_err(|error| io::Error::other(format!("{name:?}: {error}")))
        })
    }
}

#[cfg(unix)]
pub(super) fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_executable { 0o755 } else { 0o644 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

#[cfg(not(unix))]
pub(super) fn create(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// As git does where it makes no links.
#[cfg(not(unix))]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    io::Write::write_all(&mut File::create_new(path)?, target.as_os_str().as_encoded_bytes())
}

#[cfg(test)]
mod tests {
    use tar::EntryType::{self, Fifo, GNULongName, Link, Regular, Symlink};

    use super::*;

    /// Each entry has a name, and content or a target.
    fn extracted(top: &Path, entries: &[(EntryType, &str, &str)]) -> Result<(), String> {
        let mut tar = tar::Builder::new(Vec::new());
        for &(kind, name, text) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            let content = if matches!(kind, Symlink | Link) {
                header.set_link_name_literal(text).unwrap();
                ""
            } else {
                text
            };
            header.set_entry_type(kind);
            header.set_mode(0o755);
            header.set_size(content.len() as u64);
            header.set_cksum();
            tar.append(&header, content.as_bytes()).unwrap();
        }
        let (tar, limits) = (tar.into_inner().unwrap(), Limits { bytes: 1 << 20, entries: 4 });
        extract(&tar[..], top, limits, &Control::default()).map_err(|error| error.to_string())
    }

    #[cfg(unix)]
    #[test]
    fn files_links_and_the_right_to_run_are_kept() {
        use std::os::unix::fs::PermissionsExt;
        let top = tempfile::tempdir().unwrap();
        let entries = [(Symlink, "src/run", "../tools/a.sh"), (Regular, "./tools/a.sh", "true")];
        extracted(top.path(), &entries).unwrap();
        let script = top.path().join("src/run");
        assert_eq!(fs::read_to_string(&script).unwrap(), "true");
        assert_ne!(fs::metadata(script).unwrap().permissions().mode() & 0o100, 0);
    }

    #[test]
    fn nothing_is_written_outside_the_folder() {
        let outside = tempfile::tempdir().unwrap();
        let absolute = outside.path().join("out").display().to_string();
        let archives: [&[_]; 7] = [
            &[(Regular, "../out", "x")],
            &[(Regular, &absolute, "x")],
            &[(Symlink, "up", ".."), (Regular, "up/out", "x")],
            &[(Symlink, "up", ".."), (Symlink, "up/out", "x")],
            &[(Symlink, "a", "../out"), (Regular, "a", "x")],
            &[(Link, "a", "../out")],
            &[(Fifo, "a", "")],
        ];
        for entries in archives {
            let top = tempfile::tempdir_in(&outside).unwrap();
            assert!(extracted(top.path(), entries).is_err(), "{entries:?}");
            assert_eq!(fs::read_dir(&outside).unwrap().count(), 1, "{entries:?}");
        }
    }

    #[test]
    fn an_archive_past_a_limit_is_refused() {
        let large = "x".repeat(600 << 10);
        let cases: [(&[_], _); 3] = [
            (&[(Regular, "a", &*large), (Regular, "b", &*large)], "it is larger than 1 MiB"),
            (&["a", "b", "c", "d", "e"].map(|name| (Regular, name, "")), "more than 4 files"),
            (&[(GNULongName, "a", &*large), (Regular, "a", "")], "a header that is too long"),
        ];
        for (entries, expected) in cases {
            let error = extracted(tempfile::tempdir().unwrap().path(), entries).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
