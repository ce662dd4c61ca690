//! Reading games.

use std::borrow::Cow;

use super::boundary::Boundaries;
use super::lexer::{Lexer, Token};
use super::{Problem, ReadError};
use crate::{Color, Game, GameResult, Move, Position, SanError, UciMoveError};

/// The most tags that one game may have.
pub(super) const MAX_TAGS: usize = 1000;

/// The most plies that one game may have; the seventy-five-move rule allows fewer.
pub(super) const MAX_PLIES: usize = 20_000;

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

/// The games of a PGN text, up to the first error.
///
/// Comments, variations and annotations are skipped. Tags and results may be missing: a game also
/// ends where new tags begin, or where the move numbers start again at 1. Where it is not clear
/// whether a game ends, that is an error. Moves may also be in UCI's notation.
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

    /// `start` is where the game begins if it has no `FEN` tag.
    fn read_game(&mut self, start: &Position) -> Result<Option<Record<'a>>, ReadError> {
        let (mut record, mut boundaries) = (None::<Record<'a>>, Boundaries::default());
        let mut is_numbered_one = false;
        loop {
            let before = self.lexer.clone();
            let Some(token) = self.lexer.next().map_err(|problem| self.error(None, problem))?
            else {
                break;
            };
            let number = self.lexer.number.or(is_numbered_one.then_some(1));
            is_numbered_one = matches!(token, Token::FirstMoveNumber);
            // A result that follows another is no game, and nor is a number alone.
            let is_stray = is_numbered_one || matches!(token, Token::Result(_)) && self.games > 1;
            if record.is_none() && is_stray {
                continue;
            }
            let current = record.get_or_insert_with(|| Record {
                game: Game::new(start.clone()),
                result: None,
                line: self.lexer.line,
                tags: Vec::new(),
            });
            if starts_another_game(&token, current, self.lexer.line > before.line + 1) {
                if is_numbered_one && *current.game.start() != Position::start() {
                    return Err(self.error(None, Problem::SecondGame));
                }
                self.lexer = before;
                break;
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
                Token::Move(text) => {
                    let fullmove = Some(current.game.position().fullmove_number());
                    boundaries
                        .check(&current.game, text, number, self.lexer.line)
                        .and_then(|()| play(&mut current.game, text).map_err(Problem::Move))
                        .map_err(|problem| self.error(fullmove, problem))?;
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
        match boundaries.doubtful_line() {
            Some(line) => Err(ReadError { line, ..self.error(None, Problem::Unclear) }),
            None => Ok(record),
        }
    }

    fn error(&self, fullmove: Option<u32>, problem: Problem) -> ReadError {
        ReadError { line: self.lexer.line, game: self.games, fullmove, problem }
    }
}

/// Plays the movetext of one game from a position.
pub(crate) fn read_moves(start: &Position, text: &str) -> Result<Game, Problem> {
    let mut reader = Reader::new(text);
    let record = reader.read_game(start).map_err(|error| error.problem)?;
    match reader.lexer.next()? {
        None => Ok(record.map_or_else(|| Game::new(start.clone()), |record| record.game)),
        Some(_) => Err(Problem::SecondGame),
    }
}

/// Reads a move in SAN or in UCI's notation. No text means one move in each.
pub(crate) fn parse_move(position: &Position, text: &str) -> Result<Move, SanError> {
    position.parse_san(text).or_else(|as_san| match position.parse_uci(text) {
        Ok(mv) => Ok(mv),
        Err(UciMoveError::Illegal(text)) => Err(SanError::Illegal(text)),
        Err(UciMoveError::Syntax(_)) => Err(as_san),
    })
}

fn play(game: &mut Game, text: &str) -> Result<(), SanError> {
    let mv = parse_move(game.position(), text)?;
    game.try_play(mv).map_err(|_| SanError::Illegal(text.to_owned()))
}

fn starts_another_game(token: &Token<'_>, current: &Record<'_>, follows_gap: bool) -> bool {
    let plies = current.game.moves().len();
    match token {
        // A game may be only tags, as in a list of positions; then a tag that comes again tells.
        Token::Tag(name, _) => {
            let is_unique = ["Event", "FEN"].iter().any(|tag| name.eq_ignore_ascii_case(tag));
            plies > 0 || ((is_unique || follows_gap) && current.tag(name).is_some())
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
        self.read_game(&Position::start()).inspect_err(|_| self.lexer = Lexer::new("")).transpose()
    }
}
