//! Reading a game without playing its moves.

use std::borrow::Cow;

use super::lexer::{Lexer, Token};
use super::reader::find_tag;
use super::{Problem, ReadError};
use crate::GameResult;

/// A game's tags, result and main line as they are written. The moves are not checked, so they may
/// be in any notation.
///
/// ```
/// use rokade_chess::{GameResult, pgn::Outline};
///
/// let game = Outline::read("[Round \"7\"] 1. e2e4 {book} e7e5 {+0.2/9} 2. g1f3 0-1")?;
/// assert_eq!(game.moves[..game.book_plies], ["e2e4"]);
/// assert_eq!((game.tag("Round"), game.result), (Some("7"), Some(GameResult::BlackWins)));
/// # Ok::<(), rokade_chess::pgn::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline<'a> {
    /// The moves of the main line.
    pub moves: Vec<&'a str>,
    /// How many of them, from the first, have the comment `{book}`.
    pub book_plies: usize,
    /// The result that ends the moves; `None` for `*`, or if the text breaks off before it.
    pub result: Option<GameResult>,
    tags: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Outline<'a> {
    /// Reads the text of one game. One that breaks off, even within a tag or a comment, is read
    /// as far as it goes.
    pub fn read(text: &'a str) -> Result<Self, ReadError> {
        let (mut lexer, mut game) = (Lexer::new(text), Self::default());
        let refuse = |line, problem| ReadError { line, game: 1, fullmove: None, problem };
        loop {
            let line = lexer.line;
            let token = lexer.next();
            let mark = lexer.comment.trim_start().split([' ', ',']).next();
            if mark == Some("book") && game.book_plies + 1 == game.moves.len() {
                game.book_plies += 1;
            }
            match token {
                Ok(Some(Token::Tag(name, value))) if game.moves.is_empty() => {
                    game.tags.push((name, value));
                }
                Ok(Some(Token::Move(text))) => game.moves.push(text),
                Ok(Some(Token::FirstMoveNumber)) => {}
                Ok(Some(Token::Result(result))) => return Ok(Self { result, ..game }),
                // What passed for a move was stray text among the tags.
                Ok(Some(Token::Tag(..))) => return Err(refuse(line, Problem::Tag)),
                Ok(None) | Err(Problem::UnclosedComment) => return Ok(game),
                Err(Problem::Tag) if lexer.line >= text.trim_end().lines().count() => {
                    return Ok(game);
                }
                Err(problem) => return Err(refuse(lexer.line, problem)),
            }
        }
    }

    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }
}
