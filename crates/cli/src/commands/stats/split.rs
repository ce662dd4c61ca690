//! Cuts a stream of PGN into games by its tag lines alone, so that a game that broke off, as when a
//! match was killed and then resumed, does not swallow the next.

use std::io::BufRead;
use std::mem;

use crate::failure::{Failure, Result};

const MAX_GAME_BYTES: usize = 16 << 20;

pub(super) struct Splitter<R> {
    source: R,
    /// The line that was read last. It is the first of the next game, between calls.
    line: Vec<u8>,
    /// Its number, from 1.
    number: usize,
    after_return: bool,
}

impl<R: BufRead> Splitter<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: Vec::new(), number: 0, after_return: false }
    }

    /// The number of a game's first line, and its text with plain line ends.
    pub fn next_game(&mut self) -> Result<Option<(usize, Vec<u8>)>> {
        let first = self.number.max(1);
        let mut game = mem::take(&mut self.line);
        let mut has_moves = false;
        while self.read_line(MAX_GAME_BYTES.saturating_sub(game.len()))? {
            // A resumed match appends to whatever was written last, even to half a line.
            if let Some(at) = event_tag(&self.line).filter(|&at| at > 0 || !game.is_empty()) {
                game.extend(self.line.drain(..at));
                break;
            }
            // Files that were joined have byte-order marks in the middle.
            let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
            let line = line.trim_ascii();
            // `[%clk ...]` may start a line within a comment.
            let is_tag = matches!(line, [b'[', b'A'..=b'Z', ..]) && line.contains(&b'"');
            if is_tag && has_moves {
                break;
            }
            has_moves |= !is_tag && !line.is_empty() && !line.starts_with(b";");
            game.append(&mut self.line);
        }
        Ok((!game.is_empty()).then_some((first, game)))
    }

    /// Reads up to an LF, a CRLF or a CR, and says whether there was anything to read.
    fn read_line(&mut self, room: usize) -> Result<bool> {
        self.number += 1;
        let refuse = |cause| Err(Failure::new(cause).at(format!("line {}", self.number)));
        loop {
            let buffer = self.source.fill_buf().map_err(Failure::new)?;
            if mem::take(&mut self.after_return) && buffer.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let len = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..len]);
            if self.line.len() >= room {
                return refuse("the game is larger than the limit of 16 MiB");
            }
            match buffer.get(len) {
                Some(0) => return refuse("this is binary data, not PGN; unpack an archive first"),
                Some(&last) => {
                    self.after_return = last == b'\r';
                    self.source.consume(len + 1);
                    self.line.push(b'\n');
                    return Ok(true);
                }
                None if len == 0 => return Ok(!self.line.is_empty()),
                None => self.source.consume(len),
            }
        }
    }
}

/// Where an `Event` tag starts, in a line that ends with a tag.
fn event_tag(line: &[u8]) -> Option<usize> {
    const START: &[u8] = b"[Event \"";
    let line = line.trim_ascii_end().strip_suffix(b"\"]")?;
    line.windows(START.len()).position(|window| window == START)
}
