//! Writing the quiet positions of games.

use std::io::{self, BufWriter, Write};

use rokade_arena::GameRecord;
use rokade_chess::Game;

use super::{compact, quiet, text};

/// The form of a file of positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Rokade's own: small, checksummed, and with the games kept apart.
    #[default]
    Compact,
    /// `FEN | score | result` lines, for other trainers.
    Text,
}

/// How much a [`Writer`] has written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The games that had a quiet position.
    pub games: u64,
    /// The positions.
    pub positions: u64,
}

/// Writes the quiet positions of games as they come, through a buffer of its own.
///
/// A compact file reads as cut short unless [`finish`](Self::finish) was called.
#[derive(Debug)]
pub struct Writer<W: Write> {
    out: BufWriter<W>,
    format: Format,
    totals: Totals,
}

impl<W: Write> Writer<W> {
    /// Starts a file.
    pub fn new(out: W, format: Format) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        if format == Format::Compact {
            compact::write_header(&mut out)?;
        }
        Ok(Self { out, format, totals: Totals::default() })
    }

    /// Adds a game's quiet positions. A game that was forfeited, or whose moves do not follow from
    /// `opening`, has none.
    pub fn write_game(&mut self, opening: &Game, record: &GameRecord) -> io::Result<()> {
        let plies = quiet::plies(opening, record);
        if plies.is_empty() {
            return Ok(());
        }
        match self.format {
            Format::Compact => compact::write_game(&mut self.out, &plies, record.result)?,
            Format::Text => text::write_game(&mut self.out, &plies, record.result)?,
        }
        self.totals.games += 1;
        self.totals.positions += plies.iter().filter(|ply| ply.score.is_some()).count() as u64;
        Ok(())
    }

    /// What has been written so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Ends the file, flushes it, and gives the destination back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.format == Format::Compact {
            compact::write_end(&mut self.out, self.totals.games)?;
        }
        self.out.flush()?;
        self.out.into_inner().map_err(io::IntoInnerError::into_error)
    }
}
