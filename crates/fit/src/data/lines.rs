//! The lines of a text that may be larger than memory.

use std::borrow::Cow;
use std::io::BufRead;

use super::error::Problem;

pub(super) const MAX_LINE_BYTES: usize = 1 << 16;

/// Lines may end in LF, CRLF or CR.
pub(super) struct Lines<R> {
    source: R,
    line: Vec<u8>,
    after_return: bool,
    /// The number of the last line asked for, from 1.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: Vec::new(), after_return: false, number: 0 }
    }

    /// The next line. Bytes that are not UTF-8 can only matter in comments, and are replaced.
    pub fn next(&mut self) -> Result<Option<Cow<'_, str>>, Problem> {
        self.number += 1;
        self.line.clear();
        if std::mem::take(&mut self.after_return) && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!self.line.is_empty()).then(|| String::from_utf8_lossy(&self.line)));
            }
            let stop = buffer.iter().position(|&byte| matches!(byte, 0..=8 | b'\n' | b'\r'));
            let (text, rest) = buffer.split_at(stop.unwrap_or(buffer.len()));
            let (length, end) = (text.len(), rest.first().copied());
            self.line.extend(text);
            self.source.consume(length + usize::from(end.is_some()));
            match end {
                Some(0..=8) => return Err(Problem::Binary),
                _ if self.line.len() > MAX_LINE_BYTES => return Err(Problem::LongLine),
                Some(end) => {
                    self.after_return = end == b'\r';
                    return Ok(Some(String::from_utf8_lossy(&self.line)));
                }
                None => {}
            }
        }
    }
}
