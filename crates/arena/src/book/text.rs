//! Books in text: PGN, or an opening on each line.

use std::ops::Range;

use rokade_chess::{Game, epd, pgn};

use super::builder::{Builder, Summary};
use super::error::{BookError, Problem};
use super::parallel;
use super::read::cut;

const CHUNK_BYTES: usize = 256 << 10;

pub(super) fn read(text: &str, plies: Option<u32>) -> Result<Builder, BookError> {
    refuse_binary(text)?;
    let text = &*rokade_input::pasted::plain(text);
    match content_lines(text).next() {
        Some((_, first)) if epd::starts_with_position(first) => read_positions(text, plies),
        Some(_) => read_movetext(text, plies),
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

/// The lines that are neither blank nor comments, with their numbers.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| {
        !(line.is_empty() || ["#", ";", "//", "```"].iter().any(|mark| line.starts_with(mark)))
    })
}

/// The largest books are EPD, so it is parsed in chunks of whole lines, on several threads.
fn read_positions(text: &str, plies: Option<u32>) -> Result<Builder, BookError> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = text.as_bytes().get(start + CHUNK_BYTES..).unwrap_or_default();
        let line_end = rest.iter().position(|&byte| byte == b'\n');
        let end = line_end.map_or(text.len(), |at| start + CHUNK_BYTES + at + 1);
        chunks.push(start..end);
        start = end;
    }
    let parse_line = |line| -> Result<(Summary, Option<Box<Game>>), Problem> {
        let game = epd::parse_opening(line).map_err(Problem::Epd)?;
        let game = cut(&game, plies);
        Ok((
            Summary::of(&game, None)?,
            (!game.moves().is_empty()).then(|| game.into_owned().into()),
        ))
    };
    let parse_chunk = |chunk: &Range<usize>| -> Result<(Vec<_>, Vec<_>), _> {
        let place = |number, problem: Problem| {
            problem.at_line(text[..chunk.start].lines().count() + number)
        };
        let lines = content_lines(&text[chunk.clone()]);
        lines.map(|(number, line)| parse_line(line).map_err(|e| place(number, e))).collect()
    };
    let mut builder = Builder::new();
    parallel::map_in_order(&chunks, parse_chunk, |openings| {
        let (summaries, games) = openings?;
        builder.push_all(&summaries, &games).map_err(BookError::from)
    })?;
    Ok(builder)
}

/// Moves without tags, numbers or results do not say where an opening ends. If they cannot be read
/// as PGN, each line is one. The reader of PGN refuses a text that can be read in both ways.
fn read_movetext(text: &str, plies: Option<u32>) -> Result<Builder, BookError> {
    let mut builder = Builder::new();
    let Err(as_pgn) = push_games(&mut builder, text, plies) else { return Ok(builder) };
    if !as_pgn.is_about_a_move() || content_lines(text).any(|(_, line)| is_pgn(line)) {
        return Err(as_pgn);
    }
    builder = Builder::new();
    for (number, line) in content_lines(text) {
        if let Err(as_lines) = push_games(&mut builder, line, plies) {
            // The reading that gets further is the one that was meant.
            return Err(if as_pgn.line() < number { as_lines.on_line(number) } else { as_pgn });
        }
    }
    match wrapped_line(text) {
        Some(number) => Err(Problem::Line(pgn::Problem::Unclear).at_line(number)),
        None => Ok(builder),
    }
}

/// Whether a line has a tag, a move number or a result. Their author does not mark the end of an
/// opening by the end of a line.
fn is_pgn(line: &str) -> bool {
    let moves = line.split(['{', ';']).next().unwrap_or_default().trim_end();
    let ends = |text: &str| ["*", "1-0", "0-1", "1/2", "½"].iter().any(|end| text.ends_with(end));
    line.starts_with(|c: char| c == '[' || c.is_ascii_digit()) || ends(moves) || ends(line)
}

/// The first line that goes on with the one before it, if each paragraph is legal as one opening.
fn wrapped_line(text: &str) -> Option<usize> {
    let lines: Vec<_> = content_lines(text).collect();
    let mut long = lines.chunk_by(|a, b| a.0 + 1 == b.0).filter(|lines| lines.len() > 1).peekable();
    let number = long.peek()?[1].0;
    let is_legal = |paragraph: &[(usize, &str)]| {
        let text = paragraph.iter().map(|&(_, line)| line).collect::<Vec<_>>().join("\n");
        let error = pgn::Reader::new(&text).find_map(Result::err);
        error.is_none_or(|error| error.problem == pgn::Problem::Unclear)
    };
    long.all(is_legal).then_some(number)
}

fn push_games(builder: &mut Builder, text: &str, plies: Option<u32>) -> Result<(), BookError> {
    for (number, record) in (1..).zip(pgn::Reader::new(text)) {
        let record = record.map_err(|error| Problem::Pgn(error.into()))?;
        let pushed = check_variant(&record).and_then(|()| builder.push(&cut(&record.game, plies)));
        pushed.map_err(|problem| problem.in_game(record.line, number))?;
    }
    Ok(())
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
