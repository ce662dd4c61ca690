//! Unpacking, with the format recognised by content.

use std::io::{self, Cursor, Read};

use super::MAX_BOOK_BYTES;
use super::error::Problem;

/// The most archives around a book. A download may add a zip to a book that was packed already.
pub(super) const MAX_LAYERS: usize = 3;

/// What is within the zip, gzip and Zstandard layers of a file, if it has any.
pub(super) fn unpack(mut bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    for _ in 0..MAX_LAYERS {
        let Some(unpack) = unpacker(&bytes) else { break };
        bytes = unpack(&bytes)?;
    }
    if unpacker(&bytes).is_some() { Err(Problem::Nested) } else { Ok(bytes) }
}

type Unpacker = fn(&[u8]) -> Result<Vec<u8>, Problem>;

fn unpacker(bytes: &[u8]) -> Option<Unpacker> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(unzip),
        [0x1f, 0x8b, ..] => Some(gunzip),
        // The second is a skippable frame, with which `pzstd` begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(unzstd),
        _ => None,
    }
}

fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    read_limited(flate2::bufread::MultiGzDecoder::new(bytes), 0, Problem::Archive)
}

fn unzstd(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten();
    let decoder = zstd::Decoder::with_buffer(bytes).map_err(Problem::Archive)?;
    read_limited(decoder, size.unwrap_or(0), Problem::Archive)
}

/// Reads to the end, but never far past the limit. A stated size above it is refused at once.
pub(super) fn read_limited(
    source: impl Read,
    stated_size: u64,
    problem: fn(io::Error) -> Problem,
) -> Result<Vec<u8>, Problem> {
    if stated_size > MAX_BOOK_BYTES as u64 {
        return Err(Problem::TooLarge);
    }
    let mut bytes = Vec::with_capacity(stated_size as usize);
    source.take(MAX_BOOK_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(problem)?;
    if bytes.len() > MAX_BOOK_BYTES { Err(Problem::TooLarge) } else { Ok(bytes) }
}

/// Takes the only file, or the only one that is named like a book.
fn unzip(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let damaged = |error: zip::result::ZipError| Problem::Archive(error.into());
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let path = String::from_utf8_lossy(file.name_raw()).to_ascii_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        // Folders have no last name, and macOS adds a hidden twin of each file.
        if !name.is_empty() && !name.starts_with('.') {
            let mut extensions =
                name.rsplit('.').skip_while(|end| ["zip", "gz", "zst"].contains(end));
            let is_book = matches!(extensions.next(), Some("epd" | "fen" | "pgn" | "book"));
            files.push((index, is_book));
        }
    }
    if files.iter().any(|&(_, is_book)| is_book) {
        files.retain(|&(_, is_book)| is_book);
    }
    let [(index, _)] = files[..] else { return Err(Problem::ArchiveContents(files.len())) };
    let file = archive.by_index(index).map_err(damaged)?;
    let size = file.size();
    read_limited(file, size, Problem::Archive)
}
