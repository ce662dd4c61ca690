//! Opening a file, whatever it is packed in.

mod error;
mod layer;
mod lines;
mod zip;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use infer::archive;

pub use self::error::Error;
use self::layer::{Counted, Layer};
pub use self::lines::Lines;
use crate::text;

/// The most archives around a file. A download may add a zip to a file that was packed already.
const MAX_ARCHIVES: usize = 3;
/// A zip's index is at its end, so one that comes from a pipe or an archive is held in memory.
const MAX_HELD_ZIP_BYTES: u64 = 256 << 20;
const BUFFER_BYTES: usize = 64 << 10;

/// What a reader expects of its kind of file.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The largest size of the file, and of each thing that it unpacks to.
    pub max_bytes: Option<u64>,
    /// These pick the file from a zip that holds several. They are in lower case, with no dot.
    pub extensions: &'static [&'static str],
}

/// What is within the zip, gzip and Zstandard layers of a file, if it has any. It is unpacked as it
/// is read.
pub struct Input {
    content: Layer,
    bytes_read: Arc<AtomicU64>,
}

impl Input {
    /// Opens a file or a named pipe.
    pub fn open(path: &Path, rules: Rules) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::Read)?;
        let size = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        let (file, bytes_read) = (Arc::new(file), Arc::<AtomicU64>::default());
        let counted = || Counted::new(Arc::clone(&file), Arc::clone(&bytes_read));
        let outer = Layer::new(counted(), size, rules.max_bytes, Error::Read)?;
        let content = if size.is_some() && archive::is_zip(outer.head()) {
            unpack(zip::entry(buffered(counted()), rules)?, 1, rules)?
        } else {
            unpack(outer, 0, rules)?
        };
        Ok(Self { content, bytes_read })
    }

    /// Reads from a stream, such as standard input.
    pub fn new(source: impl Read + Send + 'static, rules: Rules) -> Result<Self, Error> {
        let bytes_read = Arc::<AtomicU64>::default();
        let source = Counted::new(source, Arc::clone(&bytes_read));
        let outer = Layer::new(source, None, rules.max_bytes, Error::Read)?;
        Ok(Self { content: unpack(outer, 0, rules)?, bytes_read })
    }

    /// The first bytes of the content, by which to tell a binary format from text.
    pub fn head(&self) -> &[u8] {
        self.content.head()
    }

    /// Follows the number of bytes that were taken from the source, before unpacking.
    pub fn bytes_read(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.bytes_read)
    }

    /// The content as a stream. Its errors convert to [`Error`].
    pub fn into_reader(self) -> Box<dyn BufRead + Send> {
        Box::new(buffered(self.content))
    }

    /// All of the content.
    pub fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(self.content.expected_bytes());
        self.content.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// All of the content, as [`decode`](crate::decode) gives it.
    pub fn into_text(self) -> Result<String, Error> {
        let expected_bytes = self.content.expected_bytes();
        Ok(text::read(self.transcoded(), expected_bytes)?)
    }

    /// The lines of a text that may be larger than memory.
    pub fn into_lines(self, max_line_bytes: usize) -> Lines {
        Lines::new(Box::new(buffered(self.transcoded())), max_line_bytes)
    }

    fn transcoded(self) -> impl Read + Send {
        let head = self.head().to_vec();
        text::transcoded(&head, self.content)
    }
}

/// Takes off the archives that are left, when `opened` have been taken off already.
fn unpack(mut layer: Layer, opened: usize, rules: Rules) -> Result<Layer, Error> {
    let head = layer.head();
    if ![archive::is_zip, archive::is_gz, archive::is_zst].iter().any(|is| is(head)) {
        return other_archive(head).map_or(Ok(layer), |name| Err(Error::Unsupported(name)));
    }
    let inner = if opened == MAX_ARCHIVES {
        return Err(Error::Nested);
    } else if archive::is_gz(head) {
        let decoder = flate2::bufread::MultiGzDecoder::new(buffered(layer));
        Layer::new(decoder, None, rules.max_bytes, Error::Archive)?
    } else if archive::is_zst(head) {
        let size = zstd::zstd_safe::get_frame_content_size(head).ok().flatten();
        let decoder = zstd::Decoder::new(layer).map_err(Error::Archive)?;
        Layer::new(decoder, size, rules.max_bytes, Error::Archive)?
    } else {
        let mut held = Vec::new();
        if layer.by_ref().take(MAX_HELD_ZIP_BYTES + 1).read_to_end(&mut held)? as u64
            > MAX_HELD_ZIP_BYTES
        {
            return Err(Error::ZipInStream);
        }
        zip::entry(Cursor::new(held), rules)?
    };
    unpack(inner, opened + 1, rules)
}

fn other_archive(head: &[u8]) -> Option<&'static str> {
    let kinds: [(_, infer::Matcher); 6] = [
        ("7z", archive::is_7z),
        ("bzip2", archive::is_bz2),
        ("LZ4", archive::is_lz4),
        ("RAR", archive::is_rar),
        ("tar", archive::is_tar),
        ("xz", archive::is_xz),
    ];
    // Some signatures are letters, which a text may have by chance, as "mustard" has tar's.
    let is_binary = || head.iter().any(|&byte| byte < b'\t');
    kinds.into_iter().find(|(_, is)| is(head) && is_binary()).map(|(name, _)| name)
}

fn buffered<R: Read>(source: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_BYTES, source)
}
