//! Saving a book.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rokade_chess::pgn::Writer;

use super::Book;
use super::error::{BookError, Problem};

const ZSTD_LEVEL: i32 = 19;

/// A form in which a book can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookFormat {
    /// `.pgn`: the moves.
    Pgn,
    /// `.epd`: the final positions.
    Epd,
    /// `.book`: [`Book::as_bytes`], packed with Zstandard.
    Packed,
}

impl BookFormat {
    /// The format that a file's extension stands for.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pgn") => Ok(Self::Pgn),
            Some("epd") => Ok(Self::Epd),
            Some("book") => Ok(Self::Packed),
            _ => Err(BookError::from(Problem::Extension).in_file(path)),
        }
    }
}

impl Book {
    /// Writes a file in the [`BookFormat`] of its extension, replacing any that is there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BookError> {
        let path = path.as_ref();
        let format = BookFormat::of_path(path)?;
        let written = File::create(path).and_then(|mut file| match format {
            BookFormat::Pgn => self.write_pgn(file),
            BookFormat::Epd => self.write_epd(file),
            BookFormat::Packed => file.write_all(&zstd::bulk::compress(&self.bytes, ZSTD_LEVEL)?),
        });
        written.map_err(|error| BookError::from(Problem::Write(error)).in_file(path))
    }

    /// Writes each opening as an unfinished game. The output is buffered.
    pub fn write_pgn(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let mut pgn = String::new();
        for (round, game) in (1u32..).zip(self.games()) {
            pgn.clear();
            let mut tags = Writer::new(&mut pgn);
            tags.roster(["?", "?", "????.??.??", &round.to_string(), "?", "?"], None);
            tags.setup(game.start(), self.is_chess960());
            let mut text = tags.movetext(game.start());
            game.moves().iter().try_for_each(|&mv| text.try_push(mv)).map_err(io::Error::other)?;
            text.finish(None);
            out.write_all(pgn.as_bytes())?;
        }
        out.flush()
    }

    /// Writes each final position on a line, with its move counters. The output is buffered.
    pub fn write_epd(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        self.games().try_for_each(|game| writeln!(out, "{}", game.position()))?;
        out.flush()
    }
}
