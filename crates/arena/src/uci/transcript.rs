use std::fs::{File, OpenOptions};
use std::io::{BufWriter, Write as _};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use rokade_chess::Color;

use super::SetupError;
use super::output::Lines;
use crate::process::Stream;
use crate::record::printable;

/// The most that one engine adds to the file in one game.
const MAX_BYTES: usize = 64 << 20;

/// Appends one engine's traffic in one game to a file. A line has the Unix time, the engine's
/// colour, and `>` for its input, `<` for its output, `!` for its error output or `#` for a note.
pub(crate) struct Transcript {
    file: BufWriter<File>,
    color: Color,
    lines: [Lines; 2],
    written: usize,
}

impl Transcript {
    pub fn open(path: &Path, color: Color) -> Result<Self, SetupError> {
        let file = OpenOptions::new().create(true).append(true).open(path).map_err(|error| {
            SetupError::new(format!("cannot write the transcript {}: {error}", path.display()))
        })?;
        Ok(Self { file: BufWriter::new(file), color, lines: Default::default(), written: 0 })
    }

    pub(super) fn sent(&mut self, commands: &str) {
        commands.lines().for_each(|line| self.write('>', line));
    }

    pub(super) fn received(&mut self, stream: Stream, piece: &[u8]) {
        let index = stream as usize;
        self.lines[index].push(piece);
        while let Some(line) = self.lines[index].next() {
            let line = String::from_utf8_lossy(line).into_owned();
            self.write(['<', '!'][index], &line);
        }
    }

    pub(super) fn note(&mut self, text: &str) {
        self.write('#', text);
    }

    /// Called before the other engine's turn, so that the file is in order.
    pub(super) fn flush(&mut self) {
        let _ = self.file.flush();
    }

    fn write(&mut self, mark: char, text: &str) {
        if self.written > MAX_BYTES {
            return;
        }
        self.written += text.len() + 32;
        let cut = self.written > MAX_BYTES;
        let (mark, text) =
            if cut { ('#', "the rest of this game is left out") } else { (mark, text) };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let (seconds, micros, text) = (now.as_secs(), now.subsec_micros(), printable(text));
        let line = format!("{seconds}.{micros:06} {} {mark} {text}\n", self.color);
        // A full disk must not change the result of a game.
        let _ = self.file.write_all(line.as_bytes());
    }
}
