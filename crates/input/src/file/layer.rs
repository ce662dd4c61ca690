//! The readers of which an [`Input`](super::Input) is built.

use std::io::{self, Chain, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{BUFFER_BYTES, Error};

/// A file, or what an archive unpacks to, with its first bytes at hand.
pub(super) struct Layer {
    bytes: Chain<Cursor<Vec<u8>>, Checked>,
    expected_bytes: usize,
}

impl Layer {
    /// A `stated_size` above the limit is refused at once. `blame` explains the source's errors.
    pub(super) fn new(
        source: impl Read + Send + 'static,
        stated_size: Option<u64>,
        max_bytes: Option<u64>,
        blame: fn(io::Error) -> Error,
    ) -> Result<Self, Error> {
        let expected_bytes = match (stated_size, max_bytes) {
            (Some(size), Some(max)) if size > max => return Err(Error::TooLarge(max)),
            (Some(size), Some(_)) => size as usize,
            // With no limit, a damaged header could make us reserve any amount.
            _ => 0,
        };
        let max_bytes = max_bytes.unwrap_or(u64::MAX);
        let mut rest = Checked { source: Box::new(source), count: 0, max_bytes, blame };
        let mut head = Vec::new();
        rest.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self { bytes: Cursor::new(head).chain(rest), expected_bytes })
    }

    pub(super) fn head(&self) -> &[u8] {
        self.bytes.get_ref().0.get_ref()
    }

    /// The room to reserve for all of it.
    pub(super) fn expected_bytes(&self) -> usize {
        self.expected_bytes
    }
}

impl Read for Layer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

/// Fails past the limit. Each of its errors holds an [`Error`] from the layer that had the fault.
struct Checked {
    source: Box<dyn Read + Send>,
    count: u64,
    max_bytes: u64,
    blame: fn(io::Error) -> Error,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), error.downcast().unwrap_or_else(self.blame))
        })?;
        self.count += count as u64;
        if self.count > self.max_bytes {
            return Err(io::Error::other(Error::TooLarge(self.max_bytes)));
        }
        Ok(count)
    }
}

/// Counts the bytes that are read, for a progress bar.
pub(super) struct Counted<R> {
    source: R,
    count: Arc<AtomicU64>,
}

impl<R> Counted<R> {
    pub(super) fn new(source: R, count: Arc<AtomicU64>) -> Self {
        Self { source, count }
    }
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// The count follows the position, so that it never passes the file's size.
impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek(to).inspect(|&position| self.count.store(position, Relaxed))
    }
}
