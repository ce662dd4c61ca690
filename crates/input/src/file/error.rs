//! Why a file cannot be read.

use std::io;

use super::{MAX_ARCHIVES, MAX_HELD_ZIP_BYTES};

/// Why a file cannot be read. The caller adds the file's name, and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system cannot open or read it.
    #[error("the file cannot be read: {0}")]
    Read(io::Error),
    /// It has, or unpacks to, more than this many bytes.
    #[error("the file is larger than the limit of {} MiB, unpacked", .0 >> 20)]
    TooLarge(u64),
    /// An archive is damaged, cut short or encrypted.
    #[error("the archive cannot be unpacked: {0}")]
    Archive(io::Error),
    /// It is an archive of this kind.
    #[error(
        "this is packed with {0}; unpack it first, as only zip, gzip and Zstandard are read directly"
    )]
    Unsupported(&'static str),
    /// It has too many layers.
    #[error("the archives are nested more than {MAX_ARCHIVES} deep; unpack them")]
    Nested,
    /// A zip has this many files that might be meant.
    #[error("the archive must hold one file, but has {0}; unpack it and name the one to use")]
    ZipContents(usize),
    /// A zip that has to be held in memory is too large for that.
    #[error(
        "a zip in a pipe or in another archive may have at most {} MiB; save it as a file",
        MAX_HELD_ZIP_BYTES >> 20
    )]
    ZipInStream,
    /// A line has a zero byte.
    #[error("this is binary data, not text")]
    Binary,
    /// A line has more than this many bytes.
    #[error("the line is longer than {0} bytes")]
    LongLine(usize),
}

/// Recovers an error that has come through a reader.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Read)
    }
}
