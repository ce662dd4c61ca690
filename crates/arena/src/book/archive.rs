//! Unpacking, with the format recognised by content.

use std::io::{self, Cursor, Read};

use super::MAX_BOOK_BYTES;
use super::error::Problem;

/// The content of a zip, gzip or Zstandard file, or else the bytes themselves.
pub(super) fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    match bytes[..] {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => unzip(&bytes),
        [0x1f, 0x8b, ..] => {
            read_limited(flate2::bufread::MultiGzDecoder::new(&bytes[..]), 0, Problem::Archive)
        }
        // The second is a skippable frame, with which `pzstd` begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let size = zstd::zstd_safe::get_frame_content_size(&bytes).ok().flatten();
            let decoder = zstd::Decoder::with_buffer(&bytes[..]).map_err(Problem::Archive)?;
            read_limited(decoder, size.unwrap_or(0), Problem::Archive)
        }
        _ => Ok(bytes),
    }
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
            let is_book = [".epd", ".fen", ".pgn", ".book"].iter().any(|end| name.ends_with(end));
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
