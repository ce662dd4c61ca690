//! Cuts a stream of PGN into games by its tag lines alone, so that a game that broke off, as when a
//! match was killed and then resumed, does not swallow the next.

use std::mem;

use rokade_input::{Error, Input, Lines};

use crate::failure::{Failure, Result};

const MAX_GAME_BYTES: usize = 16 << 20;

pub(super) struct Splitter {
    lines: Lines,
    /// The line that was read last. It is the first of the next game, between calls.
    line: String,
}

impl Splitter {
    pub fn new(input: Input) -> Self {
        Self { lines: input.into_lines(MAX_GAME_BYTES), line: String::new() }
    }

    /// The number of a game's first line, and its text with plain line ends.
    pub fn next_game(&mut self) -> Result<Option<(usize, String)>> {
        let first = self.lines.number().max(1) as usize;
        let mut game = mem::take(&mut self.line);
        let mut has_moves = false;
        while self.read_line(MAX_GAME_BYTES.saturating_sub(game.len()))? {
            // A resumed match appends to whatever was written last, even to half a line.
            if let Some(at) = event_tag(&self.line).filter(|&at| at > 0 || !game.is_empty()) {
                game.push_str(self.line.drain(..at).as_str());
                break;
            }
            // Files that were joined have byte-order marks in the middle.
            let line = self.line.strip_prefix('\u{feff}').unwrap_or(&self.line);
            let line = line.as_bytes().trim_ascii();
            // `[%clk ...]` may start a line within a comment.
            let is_tag = matches!(line, [b'[', b'A'..=b'Z', ..]) && line.contains(&b'"');
            if is_tag && has_moves {
                break;
            }
            has_moves |= !is_tag && !line.is_empty() && !line.starts_with(b";");
            game.push_str(&self.line);
            self.line.clear();
        }
        Ok((!game.is_empty()).then_some((first, game)))
    }

    /// Says whether there was a line to read.
    fn read_line(&mut self, room: usize) -> Result<bool> {
        let cause = match self.lines.next_line() {
            Ok(None) => return Ok(false),
            Ok(Some(line)) if line.len() < room => {
                self.line.push_str(&line);
                self.line.extend(self.lines.had_line_end().then_some('\n'));
                return Ok(true);
            }
            Ok(_) | Err(Error::LongLine(_)) => "the game is larger than the limit of 16 MiB".into(),
            Err(Error::Binary) => "this is binary data, not PGN".into(),
            Err(error) => error.to_string(),
        };
        Err(Failure::new(cause).at(format!("line {}", self.lines.number())))
    }
}

/// Where an `Event` tag starts, in a line that ends with a tag.
fn event_tag(line: &str) -> Option<usize> {
    line.trim_ascii_end().strip_suffix("\"]")?.find("[Event \"")
}
