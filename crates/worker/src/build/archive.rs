//! Unpacks a commit's files, which may be anything, into one folder and nowhere else.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use rokade_engine::Control;
use tar::EntryType;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    bytes: u64,
    entries: usize,
}

pub(super) const LIMITS: Limits = Limits { bytes: 2 << 30, entries: 200_000 };

/// For the headers of one entry, which are read into memory.
const HEADER_BYTES: u64 = 64 << 10;

/// Reads no more than it has been allowed.
struct Rationed<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let left = self.1.get().checked_sub(count as u64);
        self.1.set(left.ok_or_else(|| io::Error::other("it has a header that is too long"))?);
        Ok(count)
    }
}

/// What an archive has under a name.
pub(super) enum Item<'a> {
    Folder,
    File { is_executable: bool, content: &'a mut dyn Read },
    Link(PathBuf),
}

pub(super) fn open(archive: &Path) -> io::Result<impl Read> {
    File::open(archive).and_then(zstd::Decoder::new)
}

/// `path` under `top`, if that is where it leads.
pub(super) fn under(top: &Path, path: &Path) -> io::Result<PathBuf> {
    let plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !path.components().all(plain) {
        return Err(io::Error::other(format!("{path:?} leads out of the source")));
    }
    Ok(top.join(path))
}

pub(super) fn extract(
    tar: impl Read,
    top: &Path,
    limits: Limits,
    control: &Control,
) -> io::Result<()> {
    let mut tree = Tree::new(top)?;
    each_item(tar, limits, control, |name, item| tree.add(name, item))?;
    tree.finish()
}

/// Visits what an archive holds. Each name stays within the folder that it is joined to.
pub(super) fn each_item(
    tar: impl Read,
    limits: Limits,
    control: &Control,
    mut visit: impl FnMut(&Path, Item<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let (ration, mut bytes) = (Cell::new(HEADER_BYTES), 0_u64);
    for (count, entry) in tar::Archive::new(Rationed(tar, &ration)).entries()?.enumerate() {
        let mut entry = entry?;
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        bytes = bytes.saturating_add(entry.size()).saturating_add(target.as_os_str().len() as u64);
        if control.is_stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        } else if bytes > limits.bytes {
            return Err(io::Error::other(format!("it is larger than {} MiB", limits.bytes >> 20)));
        } else if count >= limits.entries {
            return Err(io::Error::other(format!("it has more than {} files", limits.entries)));
        }
        ration.set(entry.size() + HEADER_BYTES);

        let (kind, name) = (entry.header().entry_type(), entry.path()?.into_owned());
        if kind == EntryType::XGlobalHeader {
            continue;
        }
        under(Path::new(""), &name)?;
        let (mode, size) = (entry.header().mode(), entry.size());
        let mut content = (&mut entry).take(size);
        let visit_whole = || {
            let item = match kind {
                EntryType::Directory => Item::Folder,
                EntryType::Regular => {
                    Item::File { is_executable: mode? & 0o100 != 0, content: &mut content }
                }
                EntryType::Symlink => Item::Link(target),
                _ => return Err(io::Error::other("it is not a file, a folder or a symbolic link")),
            };
            visit(&name, item)?;
            io::copy(&mut content, &mut io::sink())?;
            if content.limit() > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
        };
        visit_whole().map_err(|error| io::Error::other(format!("{name:?}: {error}")))?;
    }
    Ok(())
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
fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_executable { 0o755 } else { 0o644 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _is_executable: bool) -> io::Result<File> {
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
    use EntryType::{Fifo, GNULongName, Link, Regular, Symlink};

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
