//! Reading games.

use std::borrow::Cow;

use super::lexer::{Lexer, Token};
use crate::{Color, FenError, Game, GameResult, Position, SanError};

/// The most tags that one game may have.
const MAX_TAGS: usize = 1000;

/// The most plies that one game may have; the seventy-five-move rule allows fewer.
const MAX_PLIES: usize = 20_000;

/// One game of a PGN text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The main line, from the position in the `FEN` tag if there is one.
    pub game: Game,
    /// The result that ends the moves; `None` for `*` or for none.
    pub result: Option<GameResult>,
    /// The line on which the game starts, from 1.
    pub line: usize,
    tags: Vec<(&'a str, Cow<'a, str>)>,
}

impl Record<'_> {
    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }
}

pub(super) fn find_tag<'a>(tags: &'a [(&str, Cow<'_, str>)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
}

/// Where a PGN text cannot be read, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, game {game}{}: {problem}", .fullmove.map_or(String::new(), |n| format!(", move {n}")))]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// The game, from 1.
    pub game: usize,
    /// The number of the move, if a move is at fault.
    pub fullmove: Option<u32>,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong in a PGN text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A move is unreadable or not legal.
    #[error(transparent)]
    Move(SanError),
    /// The `FEN` tag is refused.
    #[error("in the FEN tag, {0}")]
    Fen(FenError),
    /// A tag is malformed.
    #[error("a tag is written [Name \"value\"], on one line")]
    Tag,
    /// A comment has no end.
    #[error("a comment starts here with {{ and never ends")]
    UnclosedComment,
    /// A variation has no end.
    #[error("a variation starts here with ( and never ends")]
    UnclosedVariation,
    /// This closing bracket has no opening one.
    #[error("{0} closes nothing")]
    Unopened(char),
    /// The game is longer than any real one.
    #[error("the game has more than {MAX_TAGS} tags or {MAX_PLIES} plies")]
    TooLong,
}

/// The games of a PGN text, up to the first error.
///
/// Comments, variations and annotations are skipped. Tags and results may be missing: a game also
/// ends where new tags begin, or where the move numbers start again at 1.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    games: usize,
}

impl<'a> Reader<'a> {
    /// Reads from the start of `text`, whose lines may end in LF, CRLF or CR.
    pub fn new(text: &'a str) -> Self {
        Self { lexer: Lexer::new(text), games: 0 }
    }

    fn read_game(&mut self) -> Result<Option<Record<'a>>, ReadError> {
        let mut record = None;
        loop {
            let before = self.lexer.clone();
            let Some(token) = self.lexer.next().map_err(|problem| self.error(None, problem))?
            else {
                return Ok(record);
            };
            let current = record.get_or_insert_with(|| Record {
                game: Game::default(),
                result: None,
                line: self.lexer.line,
                tags: Vec::new(),
            });
            if starts_another_game(&token, current) {
                self.lexer = before;
                return Ok(record);
            }
            match token {
                Token::Tag(name, value) => {
                    if name.eq_ignore_ascii_case("FEN") {
                        let start = Position::from_fen(&value);
                        current.game =
                            Game::new(start.map_err(|e| self.error(None, Problem::Fen(e)))?);
                    }
                    current.tags.push((name, value));
                }
                Token::Move(san) => {
                    let fullmove = Some(current.game.position().fullmove_number());
                    play(&mut current.game, san)
                        .map_err(|e| self.error(fullmove, Problem::Move(e)))?;
                }
                Token::Result(result) => {
                    current.result = result;
                    return Ok(record);
                }
                Token::FirstMoveNumber => {}
            }
            if current.tags.len() > MAX_TAGS || current.game.moves().len() > MAX_PLIES {
                return Err(self.error(None, Problem::TooLong));
            }
        }
    }

    fn error(&self, fullmove: Option<u32>, problem: Problem) -> ReadError {
        ReadError { line: self.lexer.line, game: self.games, fullmove, problem }
    }
}

fn play(game: &mut Game, san: &str) -> Result<(), SanError> {
    let mv = game.position().parse_san(san)?;
    game.try_play(mv).map_err(|_| SanError::Illegal(san.to_owned()))
}

fn starts_another_game(token: &Token<'_>, current: &Record<'_>) -> bool {
    let plies = current.game.moves().len();
    match token {
        // A game may be only tags, as in a list of positions; then a second FEN or Event tells.
        Token::Tag(name, _) => {
            plies > 0 || (matches!(*name, "Event" | "FEN") && current.tag(name).is_some())
        }
        // Some programs number White's first move 1 even when Black has moved first.
        Token::FirstMoveNumber => {
            plies > usize::from(current.game.start().side_to_move() == Color::Black)
        }
        Token::Move(_) | Token::Result(_) => false,
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Result<Record<'a>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.games += 1;
        self.read_game().inspect_err(|_| self.lexer = Lexer::new("")).transpose()
    }
}
