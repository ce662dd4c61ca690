use std::path::{Path, PathBuf};
use std::{fmt, io};

use rokade_chess::{epd, pgn};

use super::MAX_BOOK_BYTES;
use super::format::MAX_PLIES;
use crate::{Digest, Ending};

/// Why a book cannot be read, written or used. The message names the file, the place and the cause:
/// `book.pgn, line 40, game 12, move 2: Ka1 is not legal here`.
#[derive(Debug)]
pub struct BookError {
    path: Option<PathBuf>,
    line: Option<usize>,
    game: Option<usize>,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Input(rokade_input::Error),
    #[error("the file cannot be written: {0}")]
    Write(io::Error),
    #[error("the name must end in .pgn, .epd or .book, which chooses the format")]
    Extension,
    #[error("the book is larger than the limit of {} MiB, unpacked; use a part of it", MAX_BOOK_BYTES >> 20)]
    TooLarge,
    #[error("the archive must hold one book, but has {0}; unpack it and name the one to use")]
    ArchiveContents(usize),
    #[error("this is binary data; a book is EPD, FEN or PGN text, plain or in .zip, .gz or .zst")]
    Binary,
    #[error("there are no openings in it; a book is EPD, FEN or PGN text")]
    Empty,
    #[error(transparent)]
    Epd(epd::OpeningError),
    #[error(transparent)]
    Pgn(Box<pgn::ReadError>),
    #[error(transparent)]
    Line(pgn::Problem),
    #[error("the variant {0:?} is neither standard chess nor Chess960")]
    Variant(String),
    #[error("the game is already over, by {0}; remove this opening")]
    Over(Ending),
    #[error("the opening is longer than {MAX_PLIES} plies")]
    TooLong,
    #[error("the book is stored in format {0}, which this version cannot read; upgrade Rokade")]
    Version(u8),
    #[error("the stored book is damaged")]
    Damaged,
    #[error("the stored book does not have the SHA-256 {0}; fetch it again")]
    Sha256(Digest),
    #[error("there is no opening at index {index} in a book of {len}")]
    NoSuchOpening { index: u32, len: usize },
    #[error("the moves added to the opening at index {0} are not legal, or end the game")]
    Variation(u32),
}

impl Problem {
    pub fn at_line(self, line: usize) -> BookError {
        BookError { line: Some(line), ..self.into() }
    }

    pub fn in_game(self, line: usize, game: usize) -> BookError {
        BookError { game: Some(game), ..self.at_line(line) }
    }
}

impl From<rokade_input::Error> for Problem {
    fn from(error: rokade_input::Error) -> Self {
        match error {
            rokade_input::Error::TooLarge(_) => Self::TooLarge,
            rokade_input::Error::ZipContents(files) => Self::ArchiveContents(files),
            other => Self::Input(other),
        }
    }
}

impl BookError {
    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// The line at fault, or 0.
    pub(super) fn line(&self) -> usize {
        match &self.problem {
            Problem::Pgn(error) => error.line,
            _ => self.line.unwrap_or(0),
        }
    }

    /// For an error in a line that was read on its own.
    pub(super) fn on_line(self, line: usize) -> Self {
        match self.problem {
            Problem::Pgn(error) => Problem::Line(error.problem).at_line(line),
            problem => problem.at_line(line),
        }
    }

    pub(super) fn is_about_a_move(&self) -> bool {
        matches!(&self.problem, Problem::Pgn(error) if matches!(error.problem, pgn::Problem::Move(_)))
    }
}

impl From<Problem> for BookError {
    fn from(problem: Problem) -> Self {
        Self { path: None, line: None, game: None, problem }
    }
}

impl fmt::Display for BookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.path
                .as_ref()
                .map(|path| path.display().to_string().replace(char::is_control, "?")),
            self.line.map(|line| format!("line {line}")),
            self.game.map(|game| format!("game {game}")),
        ];
        let place = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let joint = match self.problem {
            _ if place.is_empty() => "",
            // This message goes on with the place.
            Problem::Pgn(_) => ", ",
            _ => ": ",
        };
        write!(f, "{place}{joint}{}", self.problem)
    }
}

impl std::error::Error for BookError {}
