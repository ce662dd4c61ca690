//! A commit's files as a tar archive compressed by zstd, which depends on nothing but those files.
//!
//! `git archive` would leave out submodules and whatever is marked `export-ignore`, so the objects
//! are read directly.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use rokade_proto::MAX_FILE_BYTES;
use tar::{Builder, EntryType, Header};
use tempfile::NamedTempFile;

use super::repository::Repository;
use crate::{Error, Listener, Notice, Result, Temporary};

const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_NESTING: usize = 8;
/// Not 0, which `make` takes for a missing file.
const MODIFIED: u64 = 1_000_000_000;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
/// Pointers and links are at most this long.
const SMALL_BYTES: u64 = 4096;

pub(super) fn write(
    repository: &Repository,
    commit: &str,
    tell: Listener,
) -> Result<Temporary<NamedTempFile>> {
    let file = Temporary::new(|| NamedTempFile::with_prefix("rokade-")).map_err(unwritable)?;
    let handle = file.as_file().try_clone().map_err(unwritable)?;
    let tar = Builder::new(zstd::Encoder::new(handle, 3).map_err(unwritable)?);
    let mut packer = Packer { tar, bytes: 0, pointers: Vec::new(), left_out: Vec::new() };
    packer.add_commit(repository, commit, "", 0)?;
    if let [first, others @ ..] = &packer.pointers[..] {
        let others =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        tell(Notice::Warning(format!(
            "files in Git LFS are sent as pointers only ({first}{others}); send a network with --network"
        )));
    }
    for path in &packer.left_out {
        tell(Notice::Note(format!(
            "The submodule {path} is left empty: it is not checked out, and has `update = none` or no address."
        )));
    }
    let packed = packer.tar.into_inner().and_then(zstd::Encoder::finish).map_err(unwritable)?;
    if packed.metadata().map_err(unwritable)?.len() > MAX_FILE_BYTES as u64 {
        return Err(too_large());
    }
    Ok(file)
}

struct Packer<W: Write> {
    tar: Builder<W>,
    bytes: u64,
    /// The paths of the files that Git LFS holds.
    pointers: Vec<String>,
    /// Those of the submodules that are not to be fetched.
    left_out: Vec<String>,
}

impl<W: Write> Packer<W> {
    fn add_commit(
        &mut self,
        repository: &Repository,
        commit: &str,
        under: &str,
        nesting: usize,
    ) -> Result {
        if nesting > MAX_NESTING {
            return Err(Error::new(format!("submodules are nested more than {MAX_NESTING} deep")));
        }
        let listing = repository.output(&["ls-tree", "-r", "-z", "-l", "--full-tree", commit])?;
        let listing = String::from_utf8(listing)
            .map_err(|_| Error::new("the name of one of its files is not UTF-8"))?;
        let entries = listing.split_terminator('\0').map(|entry| {
            let (fields, path) = entry.split_once('\t')?;
            let [mode, _, id, size] = fields.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            Some((mode, id, size.parse().unwrap_or(0), path))
        });
        let entries: Vec<(_, _, u64, _)> = entries
            .collect::<Option<_>>()
            .ok_or_else(|| Error::new("git lists its files in an unknown form"))?;
        self.bytes = entries.iter().fold(self.bytes, |sum, entry| sum.saturating_add(entry.2));
        if self.bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let mut objects = Objects::open(repository).map_err(unwritable)?;
        for (mode, id, size, path) in entries {
            let whole = format!("{under}{path}");
            match mode {
                "160000" => (repository.submodule(commit, path, id))
                    .and_then(|inner| match inner {
                        Some(inner) => {
                            self.add_commit(&inner, id, &format!("{whole}/"), nesting + 1)
                        }
                        None => self.leave_empty(whole).map_err(unwritable),
                    })
                    .map_err(|error| error.at(format!("the submodule {path}")))?,
                _ => (objects.read(id, size, |bytes| self.add_file(mode, &whole, size, bytes)))
                    .map_err(|error| unwritable(error).at(&whole))?,
            }
        }
        Ok(())
    }

    /// A checkout has an empty folder there.
    fn leave_empty(&mut self, path: String) -> io::Result<()> {
        let mut header = header(0o755);
        header.set_entry_type(EntryType::Directory);
        header.set_size(0);
        self.tar.append_data(&mut header, self.left_out.push_mut(path), io::empty())
    }

    fn add_file(
        &mut self,
        mode: &str,
        path: &str,
        size: u64,
        bytes: &mut dyn Read,
    ) -> io::Result<()> {
        let mut start = Vec::new();
        bytes.take(SMALL_BYTES).read_to_end(&mut start)?;
        let mut header = header(if mode == "100755" { 0o755 } else { 0o644 });
        if mode == "120000" {
            header.set_entry_type(EntryType::Symlink);
            header.set_size(0);
            return self.tar.append_link(&mut header, path, &*String::from_utf8_lossy(&start));
        }
        if size < SMALL_BYTES && start.starts_with(LFS_POINTER) {
            self.pointers.push(path.to_owned());
        }
        header.set_entry_type(EntryType::Regular);
        header.set_size(size);
        self.tar.append_data(&mut header, path, start.as_slice().chain(bytes))
    }
}

fn header(mode: u32) -> Header {
    let mut header = Header::new_gnu();
    header.set_mode(mode);
    header.set_mtime(MODIFIED);
    header.set_uid(0);
    header.set_gid(0);
    header
}

/// One `git cat-file` that serves all of a repository's files.
struct Objects {
    git: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    fn open(repository: &Repository) -> io::Result<Self> {
        let mut command = repository.command(&["cat-file", "--batch"]);
        let mut git =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(git.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { git, answers })
    }

    fn read(
        &mut self,
        id: &str,
        size: u64,
        with: impl FnOnce(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        writeln!(self.git.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?, "{id}")?;
        let mut heading = String::new();
        self.answers.read_line(&mut heading)?;
        if heading.trim_end() != format!("{id} blob {size}") {
            return Err(io::Error::other("the repository lacks this file"));
        }
        let mut bytes = (&mut self.answers).take(size);
        with(&mut bytes)?;
        io::copy(&mut bytes, &mut io::sink())?;
        // A newline follows, unless the file was cut short.
        self.answers.read_exact(&mut [0])
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}

fn unwritable(error: io::Error) -> Error {
    Error::new(format!("cannot pack the source: {error}"))
}

fn too_large() -> Error {
    let (unpacked, packed) = (MAX_UNPACKED_BYTES >> 20, MAX_FILE_BYTES >> 20);
    Error::new(format!("its files exceed the limit of {unpacked} MiB, or {packed} MiB when packed"))
}
