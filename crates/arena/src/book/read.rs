//! Reading the books that people have.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use rokade_chess::{Game, epd, pgn};
use rokade_input::{Input, Rules};

use super::builder::{Builder, Summary};
use super::error::{BookError, Problem};
use super::{Book, MAX_BOOK_BYTES, format, parallel};

const RULES: Rules =
    Rules { max_bytes: Some(MAX_BOOK_BYTES as u64), extensions: &["epd", "fen", "pgn", "book"] };
const CHUNK_BYTES: usize = 256 << 10;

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
    /// Reads EPD, a list of FENs, PGN or a `.book` file, plain or packed with zip, gzip or
    /// Zstandard. The format and the text's encoding are recognised by content.
    pub fn read(path: impl AsRef<Path>) -> Result<(Self, BookReport), BookError> {
        Self::read_capped(path, None)
    }

    /// Reads as [`read`](Self::read) does, but keeps at most `plies` of each opening's moves.
    /// Openings that then end in the same position are duplicates. EPD has no moves to cut.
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
        let builder = read_text(&input.into_text().map_err(Problem::from)?, plies)?;
        finish(builder)?
    };
    let report = BookReport { openings: book.len(), duplicates };
    Ok((book, report))
}

fn read_text(text: &str, plies: Option<u32>) -> Result<Builder, BookError> {
    refuse_binary(text)?;
    match content_lines(text).next() {
        Some((_, first)) if starts_with_board(first) => read_epd(text),
        Some(_) => read_pgn(text, plies),
        None => Err(Problem::Empty.into()),
    }
}

fn refuse_binary(text: &str) -> Result<(), BookError> {
    // The least byte is found with vector instructions, which a search that stops early cannot use.
    if text.bytes().fold(u8::MAX, u8::min) >= b'\t' {
        return Ok(());
    }
    let before = text.bytes().take_while(|&byte| byte >= b'\t');
    Err(Problem::Binary.at_line(1 + before.filter(|&byte| byte == b'\n').count()))
}

/// The game up to the cap.
fn cut(game: &Game, plies: Option<u32>) -> Cow<'_, Game> {
    let Some(kept) = plies.and_then(|plies| game.moves().get(..plies as usize)) else {
        return Cow::Borrowed(game);
    };
    let mut shorter = Game::new(game.start().clone());
    kept.iter().try_for_each(|&mv| shorter.try_play(mv)).expect("a game's moves are legal");
    Cow::Owned(shorter)
}

/// The lines that are neither blank nor comments, with their numbers.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}').trim()));
    lines.filter(|(_, line)| {
        !(line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("//"))
    })
}

/// The largest books are EPD, so it is parsed in chunks of whole lines, on several threads.
fn read_epd(text: &str) -> Result<Builder, BookError> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = text.as_bytes().get(start + CHUNK_BYTES..).unwrap_or_default();
        let line_end = rest.iter().position(|&byte| byte == b'\n');
        let end = line_end.map_or(text.len(), |at| start + CHUNK_BYTES + at + 1);
        chunks.push(start..end);
        start = end;
    }
    let parse_line = |line| {
        let record = epd::Record::parse(line).map_err(Problem::Epd)?;
        Summary::of(&Game::new(record.position), None)
    };
    let parse_chunk = |chunk: &Range<usize>| -> Result<Vec<_>, _> {
        let place = |number, problem: Problem| {
            problem.at_line(text[..chunk.start].lines().count() + number)
        };
        let lines = content_lines(&text[chunk.clone()]);
        lines.map(|(number, line)| parse_line(line).map_err(|e| place(number, e))).collect()
    };
    let mut builder = Builder::new();
    parallel::map_in_order(&chunks, parse_chunk, |openings| {
        builder.push_positions(&openings?).map_err(BookError::from)
    })?;
    Ok(builder)
}

fn read_pgn(text: &str, plies: Option<u32>) -> Result<Builder, BookError> {
    let mut builder = Builder::new();
    for (number, record) in (1..).zip(pgn::Reader::new(text)) {
        let record = record.map_err(|error| Problem::Pgn(error.into()))?;
        let pushed = check_variant(&record).and_then(|()| builder.push(&cut(&record.game, plies)));
        pushed.map_err(|problem| problem.in_game(record.line, number))?;
    }
    Ok(builder)
}

/// Loose, so that a mistake in the first FEN is reported as one.
fn starts_with_board(line: &str) -> bool {
    let word = line.split_ascii_whitespace().next().unwrap_or_default();
    word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.matches('/').count() > 2
}

fn check_variant(record: &pgn::Record<'_>) -> Result<(), Problem> {
    let Some(variant) = record.tag("Variant") else { return Ok(()) };
    let name = variant.to_ascii_lowercase();
    let standard = ["", "?", "standard", "normal", "chess", "from position"].contains(&&*name);
    if standard || ["960", "fischer", "frc"].iter().any(|part| name.contains(part)) {
        return Ok(());
    }
    Err(Problem::Variant(variant.chars().take(40).collect()))
}
