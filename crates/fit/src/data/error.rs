//! Why a file of positions could not be read.

use std::{fmt, io};

use rokade_chess::FenError;

use super::{compact::VERSION, text::MAX_LINE_BYTES};

/// Why a file of positions could not be read. It names the file, and the line or the game.
#[derive(Debug, thiserror::Error)]
#[error("{file}{place}: {problem}")]
pub struct ReadError {
    file: String,
    place: Place,
    problem: Problem,
}

impl ReadError {
    pub(super) fn new(file: &str, place: Place, problem: Problem) -> Self {
        Self { file: file.replace(char::is_control, "\u{fffd}"), place, problem }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    File,
    Line(u64),
    Game { number: u64, byte: u64 },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Line(line) => write!(f, ", line {line}"),
            Self::Game { number, byte } => write!(f, ", game {number}, at byte {byte}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("{0}")]
    Io(io::Error),
    #[error(transparent)]
    Input(rokade_input::Error),
    #[error("the file is cut short; copy or export it again")]
    Truncated,
    #[error("the file is damaged ({0}); copy or export it again")]
    Damaged(&'static str),
    #[error(
        "the file has format {0}, and this version reads format {VERSION}; a newer one needs a newer Rokade"
    )]
    Version(u8),
    #[error("this is neither text nor Rokade's compact form")]
    Binary,
    #[error("this is PGN; give positions with results, one on a line")]
    Pgn,
    #[error("the line is longer than {MAX_LINE_BYTES} bytes; give one position on a line")]
    LongLine,
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(
        "the position has no result; end the line with `| SCORE | 1.0`, `[1.0]` or `c9 \"1-0\";`"
    )]
    NoResult,
    #[error("the line has a score or a result, but not both; write `FEN | score | result`")]
    HalfLabel,
    #[error("a result is 1.0, 0.5, 0.0, 1-0, 1/2-1/2 or 0-1, not `{0}`")]
    Result(String),
    #[error("a score is a whole number of centipawns, not `{0}`")]
    Score(String),
}

impl From<rokade_input::Error> for Problem {
    fn from(error: rokade_input::Error) -> Self {
        use rokade_input::Error::{Archive, Binary, LongLine, Read};
        match error {
            Read(cause) | Archive(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            Read(cause) => Self::Io(cause),
            Binary => Self::Binary,
            LongLine(_) => Self::LongLine,
            other => Self::Input(other),
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        rokade_input::Error::from(error).into()
    }
}

/// A user's text, cut to a length that suits a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut short: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    if text.chars().nth(LONGEST).is_some() {
        short.push('…');
    }
    short
}
