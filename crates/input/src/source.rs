//! Goes through the archive of a commit's files, which may hold anything. A worker unpacks and the
//! coordinator compares what this gives, so a diff shows what is built.

#![allow(missing_docs, reason = "an internal crate documents what a name does not say")]

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use tar::EntryType;

/// The most that an archive may hold.
#[derive(Clone, Copy)]
pub struct Limits {
    pub bytes: u64,
    pub entries: usize,
}

pub const LIMITS: Limits = Limits { bytes: 2 << 30, entries: 200_000 };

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
pub enum Item<'a> {
    Folder,
    File { is_executable: bool, content: &'a mut dyn Read },
    Link(PathBuf),
}

/// `path` under `top`, if that is where it leads.
pub fn under(top: &Path, path: &Path) -> io::Result<PathBuf> {
    let plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !path.components().all(plain) {
        return Err(io::Error::other(format!("{path:?} leads out of the source")));
    }
    Ok(top.join(path))
}

/// Visits what an archive holds. Each name stays within the folder that it is joined to.
pub fn each_item(
    tar: impl Read,
    limits: Limits,
    is_stopped: impl Fn() -> bool,
    mut visit: impl FnMut(&Path, Item<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let (ration, mut bytes) = (Cell::new(HEADER_BYTES), 0_u64);
    for (count, entry) in tar::Archive::new(Rationed(tar, &ration)).entries()?.enumerate() {
        let mut entry = entry?;
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        bytes = bytes.saturating_add(entry.size()).saturating_add(target.as_os_str().len() as u64);
        if is_stopped() {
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
