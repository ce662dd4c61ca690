//! Cuts an export into files that each stand by themselves.

use std::io;

use crate::Format;

const BUFFER_BYTES: usize = 256 << 10;

/// Where an export goes. Its errors name their file.
pub trait Files {
    /// Adds to the open file, or starts the next.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// The open file is whole. With this one, the files hold all the pairs before `next` and no
    /// others; that is `None` between the files of a shuffle.
    fn close(&mut self, part: Part, next: Option<u64>) -> io::Result<()>;
}

/// What one file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub positions: u64,
    pub bytes: u64,
}

pub(crate) struct Parts<F> {
    pub files: F,
    format: Format,
    /// For what is between a file's start and its end.
    room: u64,
    buffer: Vec<u8>,
    /// With its games, and its bytes so far without its start.
    open: Option<(Part, u64)>,
    /// The bytes that the start and the end of a file take.
    frame: u64,
}

impl<F: Files> Parts<F> {
    pub(crate) fn new(files: F, format: Format, most_bytes: Option<u64>) -> io::Result<Self> {
        let mut empty = Vec::new();
        frame(format)
            .write_start(&mut empty)
            .and_then(|()| frame(format).write_end(&mut empty, 0))?;
        let frame = empty.len() as u64;
        let room = most_bytes.map_or(u64::MAX, |most| most.saturating_sub(frame));
        Ok(Self { files, format, room, buffer: Vec::new(), open: None, frame })
    }

    /// Adds bytes that must stay together. If they are of a pair, `index` is its place in the run.
    pub(crate) fn add(
        &mut self,
        bytes: &[u8],
        games: u64,
        positions: u64,
        index: Option<u64>,
    ) -> io::Result<()> {
        if self.open.is_some_and(|(part, _)| part.bytes + bytes.len() as u64 > self.room) {
            self.close(index)?;
        }
        self.open()?;
        self.buffer.extend_from_slice(bytes);
        if let Some((part, own_games)) = &mut self.open {
            (part.bytes, part.positions) =
                (part.bytes + bytes.len() as u64, part.positions + positions);
            *own_games += games;
        }
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Starts a file, unless one is open.
    pub(crate) fn open(&mut self) -> io::Result<()> {
        if self.open.is_none() {
            self.open = Some(Default::default());
            frame(self.format).write_start(&mut self.buffer)?;
        }
        Ok(())
    }

    pub(crate) fn close(&mut self, next: Option<u64>) -> io::Result<()> {
        let Some((part, games)) = self.open.take() else { return Ok(()) };
        frame(self.format).write_end(&mut self.buffer, games)?;
        self.flush()?;
        self.files.close(Part { bytes: part.bytes + self.frame, ..part }, next)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.files.write(&self.buffer).map(|()| self.buffer.clear())
    }
}

/// Only the compact form has a start and an end.
fn frame(format: Format) -> rokade_fit::Format {
    if format == Format::Compact { rokade_fit::Format::Compact } else { rokade_fit::Format::Text }
}
