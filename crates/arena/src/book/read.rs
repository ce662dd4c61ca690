//! Reading the books that people have.

use std::borrow::Cow;
use std::path::Path;

use rokade_chess::Game;
use rokade_input::{Input, Rules};

use super::builder::Builder;
use super::error::{BookError, Problem};
use super::{Book, MAX_BOOK_BYTES, format, text};

const RULES: Rules =
    Rules { max_bytes: Some(MAX_BOOK_BYTES as u64), extensions: &["epd", "fen", "pgn", "book"] };

/// What was found in a book's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookReport {
    /// The distinct final positions, move counters aside.
    pub openings: usize,
    /// The openings that were dropped because an earlier one has the same final position.
    pub duplicates: usize,
}

impl Book {
    /// Reads PGN, a list of positions or of lines of moves, or a `.book` file, plain or packed with
    /// zip, gzip or Zstandard. The format and the text's encoding are recognised by content.
    pub fn read(path: impl AsRef<Path>) -> Result<(Self, BookReport), BookError> {
        Self::read_capped(path, None)
    }

    /// Reads as [`read`](Self::read) does, but keeps at most `plies` of each opening's moves.
    /// Openings that then end in the same position are duplicates.
    pub fn read_capped(
        path: impl AsRef<Path>,
        plies: Option<u32>,
    ) -> Result<(Self, BookReport), BookError> {
        let path = path.as_ref();
        read_file(path, plies).map_err(|error| error.in_file(path))
    }
}

fn read_file(path: &Path, plies: Option<u32>) -> Result<(Book, BookReport), BookError> {
    let input = Input::open(path, RULES).map_err(Problem::from)?;
    let finish = |builder: Builder| {
        let duplicates = builder.duplicates;
        builder.finish().map(|book| (book, duplicates))
    };
    let (book, duplicates) = if input.head().starts_with(format::MAGIC) {
        let book = Book::checked(input.into_bytes().map_err(Problem::from)?)?;
        if plies.is_some() {
            let mut builder = Builder::new();
            book.games().try_for_each(|game| builder.push(&cut(&game, plies)))?;
            finish(builder)?
        } else {
            (book, 0)
        }
    } else {
        let builder = text::read(&input.into_text().map_err(Problem::from)?, plies)?;
        finish(builder)?
    };
    let report = BookReport { openings: book.len(), duplicates };
    Ok((book, report))
}

/// The game up to the cap.
pub(super) fn cut(game: &Game, plies: Option<u32>) -> Cow<'_, Game> {
    let Some(kept) = plies.and_then(|plies| game.moves().get(..plies as usize)) else {
        return Cow::Borrowed(game);
    };
    let mut shorter = Game::new(game.start().clone());
    kept.iter().try_for_each(|&mv| shorter.try_play(mv)).expect("a game's moves are legal");
    Cow::Owned(shorter)
}
