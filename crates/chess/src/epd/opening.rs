//! An opening on one line: a position, and perhaps moves from it.

use super::Record;
use crate::{FenError, Game, Position, pgn};

/// The opcodes whose moves describe a position.
const ABOUT_MOVES: [&str; 8] = ["am", "bestmove", "bm", "pm", "pv", "sm", "sv", "var"];

/// Why a line is not one opening.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// The position is refused.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// The moves after it are refused.
    #[error("in the moves after the position, {0}")]
    Moves(pgn::Problem),
    /// Two lines were joined.
    #[error("there is a second opening on this line; give each a line of its own")]
    Joined,
    /// Moves stand where they may as well be a remark.
    #[error(
        "the moves after the position may or may not be part of the opening; \
         put `moves` before them to play them, or `#` to ignore them"
    )]
    Unclear,
}

/// Whether a line starts with a position. This is loose, so that a mistake in a FEN is reported as one.
pub fn starts_with_position(line: &str) -> bool {
    let word = line.split_ascii_whitespace().next().unwrap_or_default();
    ["position", "startpos", "fen"].iter().any(|keyword| after(line, keyword).is_some())
        || word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.matches('/').count() > 2
}

/// Reads an EPD line or UCI's `position` command, and plays the moves that follow the position,
/// directly or after the word `moves`. They may be in SAN or in UCI's notation.
///
/// Operations such as `bm` and `pv` describe the position, and are not played. Nor are moves that
/// lead to it from the standard start.
///
/// ```
/// use rokade_chess::epd::parse_opening;
///
/// let game = parse_opening("position startpos moves e2e4 e7e5 g1f3")?;
/// assert_eq!(game, parse_opening(&format!("{} 1. e4 e5 2. Nf3", game.start()))?);
/// # Ok::<(), rokade_chess::epd::OpeningError>(())
/// ```
pub fn parse_opening(line: &str) -> Result<Game, OpeningError> {
    let line = after(line, "position").unwrap_or(line);
    let Record { position, operations } = match after(line, "startpos") {
        Some(operations) => Record { position: Position::start(), operations },
        None => Record::parse(after(line, "fen").unwrap_or(line))?,
    };
    let mut game = Game::new(position);
    if operations.is_empty() {
        return Ok(game);
    }
    for (index, operation) in split(operations).enumerate() {
        let Some((moves, is_meant)) = moves_in(operation, index == 0)? else {
            refuse_stray_moves(operation, game.position())?;
            continue;
        };
        let played = pgn::read_moves(game.start(), moves);
        if played.is_err() && lead_to(moves, game.start()) {
            continue;
        }
        match is_meant {
            true if game.moves().is_empty() => game = played.map_err(OpeningError::Moves)?,
            true => return Err(OpeningError::Joined),
            false if may_be_meant(moves, game.position()) => return Err(OpeningError::Unclear),
            false => refuse_stray_moves(operation, game.position())?,
        }
    }
    Ok(game)
}

/// What follows a keyword, which may be in any case.
fn after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = text.split_at_checked(keyword.len())?;
    let is_separator = |c: char| c.is_ascii_whitespace() || c == ':' || c == '=';
    let fits = word.eq_ignore_ascii_case(keyword) && !rest.starts_with(char::is_alphanumeric);
    fits.then(|| rest.trim_start_matches(is_separator))
}

/// The operations before any comment, each with the `;` or `|` that ends it.
fn split(operations: &str) -> impl Iterator<Item = &str> {
    let is_comment = |word: &str| word.starts_with('#') || word.starts_with("//");
    let comment = words(operations).find(|&(_, word)| is_comment(word));
    let mut quoted = false;
    operations[..comment.map_or(operations.len(), |(at, _)| at)].split_inclusive(move |c| {
        quoted ^= c == '"';
        matches!(c, ';' | '|') && !quoted
    })
}

/// The words that are outside quotes and braces, and where each starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut closer, mut next) = (None, 0);
    let pieces = text.split_inclusive(|c: char| c.is_ascii_whitespace() || "\"{};|".contains(c));
    pieces.filter_map(move |piece| {
        let (at, is_outside) = (next, closer.is_none());
        next += piece.len();
        closer = match (closer, piece.chars().next_back()) {
            (None, Some('"')) => Some('"'),
            (None, Some('{')) => Some('}'),
            (closer, last) => closer.filter(|_| closer != last),
        };
        let word = piece.trim_ascii().trim_end_matches(['"', '{', ';', '|']);
        (is_outside && !word.is_empty()).then_some((at, word))
    })
}

/// The moves in an operation, and whether they are surely meant to be played.
fn moves_in(operation: &str, is_first: bool) -> Result<Option<(&str, bool)>, OpeningError> {
    let is_position =
        |word: &str| word.matches('/').count() >= 7 && !is_link(word) || word == "startpos";
    if words(operation).any(|(_, word)| is_position(word)) {
        return Err(OpeningError::Joined);
    }
    let text = operation.trim_end_matches([';', '|']).trim_ascii();
    let marked = words(text).find_map(|(at, _)| Some((at, after(&text[at..], "moves")?)));
    // Elsewhere it may be a word of a remark.
    if let Some((_, moves)) = marked.filter(|&(at, rest)| at == 0 || starts_with_move(rest)) {
        return Ok(Some((moves.trim_matches('"'), true)));
    }
    // The opcodes of comments, `c0` to `c9`, are spelled like the moves of a pawn.
    if let [b'c', b'0'..=b'9', b' ' | b'\t', ..] = text.as_bytes() {
        let operand = text[2..].trim_ascii_start();
        let is_ended = operation.ends_with(';') && !starts_with_move(operand);
        if operand.starts_with('"') || is_ended {
            return Ok(None);
        }
    }
    if starts_with_move(text) {
        return Ok(Some((text, is_first)));
    }
    let inner = text.trim_matches(['"', ',', '(', ')', '[', ']', ' ']);
    Ok(starts_with_move(inner).then_some((inner, false)))
}

/// Refuses a remark that has a legal move outside quotes, unless its moves lead to the position.
fn refuse_stray_moves(operation: &str, position: &Position) -> Result<(), OpeningError> {
    let mut words = words(operation).map(|(_, word)| word).peekable();
    let takes_text = |word: &&str| {
        matches!(word.as_bytes(), [b'c' | b'v', b'0'..=b'9'] | b"id" | b"eco" | b"nic")
    };
    // Such an opcode has one operand, so what follows the quotes is not part of it.
    if words.next_if(takes_text).is_some() && !operation.contains('"') {
        return Ok(());
    }
    let moves: Vec<_> = words
        .take_while(|word| !ABOUT_MOVES.iter().any(|opcode| after(word, opcode) == Some("")))
        .filter(|word| !is_link(word))
        .flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '='))
        // As in `line=e2e4`, but not `e8=Q`.
        .map(|word| word.split_once('=').map(|it| it.1).filter(|it| is_move(it)).unwrap_or(word))
        .map(|word| word.trim_matches('-'))
        .filter(|word| is_move(word))
        .collect();
    let is_legal = |word: &&str| pgn::parse_move(position, word).is_ok();
    if moves.iter().any(is_legal) && !lead_to(&moves.join(" "), position) {
        return Err(OpeningError::Unclear);
    }
    Ok(())
}

/// A link to an analysis board has a FEN in it.
fn is_link(word: &str) -> bool {
    let domain = word.split_once('/').and_then(|(host, _)| host.rsplit_once('.'));
    word.contains("://") || domain.is_some_and(|(_, top)| top.chars().all(char::is_alphabetic))
}

fn starts_with_move(text: &str) -> bool {
    words(text).map(|(_, word)| unnumbered(word)).find(|word| !word.is_empty()).is_some_and(is_move)
}

fn unnumbered(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '…');
    if rest.starts_with('-') { word } else { rest.trim_end_matches(',') }
}

/// Wider than any notation that is read, so that a move in another one is refused, not skipped.
fn is_move(word: &str) -> bool {
    let word = word.trim_end_matches(['+', '#', '!', '?']);
    let unpromoted = word.trim_end_matches(['q', 'r', 'b', 'n', 'Q', 'R', 'B', 'N', '=']);
    match unpromoted.as_bytes() {
        [b'O' | b'o' | b'0', b'-', b'O' | b'o' | b'0', ..] => true,
        [b'A'..=b'H', b'1'..=b'8', b'A'..=b'H', b'1'..=b'8'] => true,
        [before @ .., b'a'..=b'h', b'1'..=b'8'] => {
            before.len() <= 4 && !word.starts_with(['(', '['])
        }
        _ => false,
    }
}

/// Whether a text, as far as it has moves, leads from the standard start to this position.
fn lead_to(text: &str, position: &Position) -> bool {
    let moves = words(text).map(|(_, word)| unnumbered(word)).filter(|word| !word.is_empty());
    let end = moves
        .take_while(|word| is_move(word))
        .try_fold(Position::start(), |at, word| at.try_play(pgn::parse_move(&at, word).ok()?).ok());
    end.is_some_and(|end| end.key() == position.key())
}

/// Whether a text has only moves, or starts with a legal one.
fn may_be_meant(text: &str, position: &Position) -> bool {
    let all = || words(text).map(|(_, word)| word).filter(|word| !word.ends_with('.'));
    all().map(unnumbered).all(is_move)
        || all().next().is_some_and(|word| pgn::parse_move(position, unnumbered(word)).is_ok())
}
