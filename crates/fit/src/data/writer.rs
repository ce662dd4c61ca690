//! Writing the quiet positions of games.

use std::io::{self, BufWriter, Write};

use rokade_arena::GameRecord;
use rokade_chess::{Game, GameResult, Position};

use super::{compact, half_points, quiet};

/// The form of a file of positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Rokade's own: small, checksummed, and with the games kept apart.
    #[default]
    Compact,
    /// `FEN | score | result` lines, for other trainers.
    Text,
}

/// The parts of a file, for a caller that chooses where each file ends.
#[doc(hidden)]
impl Format {
    /// What a file starts with.
    pub fn write_start(self, out: &mut impl Write) -> io::Result<()> {
        if self == Self::Compact { compact::write_header(out) } else { Ok(()) }
    }

    /// A game's quiet positions, whose number it gives.
    pub fn write_game(
        self,
        out: &mut impl Write,
        opening: &Game,
        record: &GameRecord,
    ) -> io::Result<u64> {
        let plies = quiet::plies(opening, record);
        match self {
            _ if plies.is_empty() => {}
            Self::Compact => compact::write_game(out, &plies, record.result)?,
            Self::Text => plies.iter().try_for_each(|ply| match ply.score {
                Some(score) => Self::write_line(out, &ply.position, score, record.result),
                None => Ok(()),
            })?,
        }
        Ok(plies.iter().filter(|ply| ply.score.is_some()).count() as u64)
    }

    /// One position of the text form.
    pub fn write_line(
        out: &mut impl Write,
        position: &Position,
        score: i16,
        result: GameResult,
    ) -> io::Result<()> {
        let result = ["0.0", "0.5", "1.0"][usize::from(half_points(result))];
        writeln!(out, "{position} | {score} | {result}")
    }

    /// What follows so many `games` that had a position.
    pub fn write_end(self, out: &mut impl Write, games: u64) -> io::Result<()> {
        if self == Self::Compact { compact::write_end(out, games) } else { Ok(()) }
    }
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
        format.write_start(&mut out)?;
        Ok(Self { out, format, totals: Totals::default() })
    }

    /// Adds a game's quiet positions. A game that was forfeited, or whose moves do not follow from
    /// `opening`, has none.
    pub fn write_game(&mut self, opening: &Game, record: &GameRecord) -> io::Result<()> {
        let positions = self.format.write_game(&mut self.out, opening, record)?;
        self.totals.games += u64::from(positions > 0);
        self.totals.positions += positions;
        Ok(())
    }

    /// What has been written so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Ends the file, flushes it, and gives the destination back.
    pub fn finish(mut self) -> io::Result<W> {
        self.format.write_end(&mut self.out, self.totals.games)?;
        self.out.flush()?;
        self.out.into_inner().map_err(io::IntoInnerError::into_error)
    }
}
