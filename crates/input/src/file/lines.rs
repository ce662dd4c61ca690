//! The lines of a text that may be larger than memory.

use std::borrow::Cow;
use std::io::BufRead;

use super::Error;
use crate::text;

/// Lines, which may end in LF, CRLF or CR.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    max_bytes: usize,
    line: Vec<u8>,
    /// The byte that ended the last line.
    end: Option<u8>,
    number: u64,
}

impl Lines {
    pub(super) fn new(source: Box<dyn BufRead + Send>, max_bytes: usize) -> Self {
        Self { source, max_bytes, line: Vec::new(), end: None, number: 0 }
    }

    /// The next line, without its end.
    pub fn next_line(&mut self) -> Result<Option<Cow<'_, str>>, Error> {
        self.number += 1;
        self.line.clear();
        if self.end.take() == Some(b'\r') && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        while self.end.is_none() {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                break;
            }
            let length = memchr::memchr3(b'\n', b'\r', 0, buffer).unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.end = buffer.get(length).copied();
            self.source.consume(length + usize::from(self.end.is_some()));
            if self.end == Some(0) {
                return Err(Error::Binary);
            } else if self.line.len() > self.max_bytes {
                return Err(Error::LongLine(self.max_bytes));
            }
        }
        Ok((self.end.is_some() || !self.line.is_empty()).then(|| text::string(&self.line)))
    }

    /// The number of the line that was asked for last, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether that line had a line end. The last one may have none.
    pub fn had_line_end(&self) -> bool {
        self.end.is_some()
    }
}
