//! From a file's bytes to its content, with compression and encoding recognised by content.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::compact::MAGIC;
use super::error::Problem;

pub(super) type Stream = Box<dyn BufRead + Send>;

pub(super) enum Content {
    Compact(Stream),
    /// Text in which ASCII characters are single bytes.
    Text(Stream),
}

/// `consumed` is kept at the number of bytes taken from `source`.
pub(super) fn open(
    source: impl Read + Send + 'static,
    consumed: Arc<AtomicU64>,
) -> Result<Content, Problem> {
    let (head, stream) = peek(Counted { source, consumed })?;
    let (head, stream) = match head[..] {
        [0x1f, 0x8b, ..] => peek(flate2::bufread::MultiGzDecoder::new(stream))?,
        // The second is a skippable frame, with which `pzstd` begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            peek(zstd::Decoder::with_buffer(stream)?)?
        }
        _ => (head, stream),
    };
    let utf16 = |source, unit| Content::Text(Box::new(BufReader::new(Utf16 { source, unit })));
    Ok(match head[..] {
        [_, ..] if MAGIC.starts_with(&head) => Content::Compact(stream),
        [b'P', b'K', 3, 4, ..] => return Err(Problem::Archive("zip")),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return Err(Problem::Archive("xz")),
        [b'7', b'z', 0xbc, 0xaf, ..] => return Err(Problem::Archive("7z")),
        [b'B', b'Z', b'h', ..] => return Err(Problem::Archive("bzip2")),
        // Without a byte-order mark, UTF-16 shows in the zero half of its first, ASCII character.
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(stream, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(stream, u16::from_be_bytes),
        _ => Content::Text(stream),
    })
}

/// The first bytes of a stream, and the whole of it. A pipe may give them one by one.
fn peek(mut source: impl Read + Send + 'static) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut head)?;
    let whole = Cursor::new(head.clone()).chain(source);
    Ok((head, Box::new(BufReader::with_capacity(1 << 16, whole))))
}

struct Counted<R> {
    source: R,
    consumed: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.consumed.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// UTF-16 as UTF-8. Characters that take two units can only be in comments, and are replaced.
struct Utf16 {
    source: Stream,
    unit: fn([u8; 2]) -> u16,
}

impl Read for Utf16 {
    /// The `BufReader` around this gives a buffer of many characters.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while buffer.len() - filled >= 4 && !self.source.fill_buf()?.is_empty() {
            let mut pair = [0; 2];
            self.source.read_exact(&mut pair)?;
            let letter = char::from_u32((self.unit)(pair).into());
            filled += letter
                .unwrap_or(char::REPLACEMENT_CHARACTER)
                .encode_utf8(&mut buffer[filled..])
                .len();
        }
        Ok(filled)
    }
}
