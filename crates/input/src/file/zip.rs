//! The one file that is meant in a zip.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::layer::Layer;
use super::{Error, Rules};

/// The only file, or the only one that has one of the extensions.
pub(super) fn entry(
    source: impl BufRead + Seek + Send + 'static,
    rules: Rules,
) -> Result<Layer, Error> {
    let damaged = |error: ZipError| Error::Archive(error.into());
    let mut archive = ZipArchive::new(source).map_err(damaged)?;
    let index = choose(archive.file_names_raw(), rules.extensions)?;
    // This refuses a file that is encrypted, or neither stored nor deflated.
    let file = archive.by_index(index).map_err(damaged)?;
    let (method, checksum) = (file.compression(), file.crc32());
    let (size, packed_size) = (file.size(), file.compressed_size());
    let start = file.data_start().ok_or_else(|| damaged(ZipError::FileNotFound))?;
    drop(file);

    // The crate's own reader borrows the archive, so it cannot be handed on as a stream.
    let mut source = archive.into_inner();
    source.seek(SeekFrom::Start(start)).map_err(Error::Read)?;
    let packed = source.take(packed_size);
    let content: Box<dyn Read + Send> = match method {
        CompressionMethod::Stored => Box::new(packed),
        _ => Box::new(DeflateDecoder::new(packed)),
    };
    let content = Verified { content: CrcReader::new(content), checksum };
    Layer::new(content, Some(size), rules.max_bytes, Error::Archive)
}

fn choose<'a>(paths: impl Iterator<Item = &'a [u8]>, extensions: &[&str]) -> Result<usize, Error> {
    let mut files = Vec::new();
    for (index, path) in paths.enumerate() {
        let path = String::from_utf8_lossy(path).to_ascii_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        // Folders have no last name, and macOS adds a hidden twin of each file.
        if !name.is_empty() && !name.starts_with('.') {
            let extension = name.rsplit('.').find(|end| !["zip", "gz", "zst"].contains(end));
            files.push((index, extension.is_some_and(|it| extensions.contains(&it))));
        }
    }
    if files.iter().any(|&(_, fits)| fits) {
        files.retain(|&(_, fits)| fits);
    }
    match files[..] {
        [(index, _)] => Ok(index),
        _ => Err(Error::ZipContents(files.len())),
    }
}

/// Fails at the end if the checksum is wrong.
struct Verified<R> {
    content: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.content.crc().sum() != self.checksum {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the checksum is wrong"));
        }
        Ok(count)
    }
}
