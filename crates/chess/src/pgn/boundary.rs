//! Notices where movetext that reads as one game may have been meant as two, or the reverse.

use super::{Problem, parse_move};
use crate::{Color, Game, Position};

/// Follows the moves of one game.
#[derive(Default)]
pub(super) struct Boundaries {
    /// The last move number, and the ply at which it first stood.
    number: Option<(u32, usize)>,
    /// The line of the last move.
    line: usize,
    /// Where the moves of that line lead from the game's start, while they can be read so.
    afresh: Option<Position>,
    /// The first line that may be a game of its own.
    doubtful: Option<usize>,
}

impl Boundaries {
    /// Takes a move before it is played, with the number that stands before it.
    pub fn check(
        &mut self,
        game: &Game,
        text: &str,
        number: Option<u32>,
        line: usize,
    ) -> Result<(), Problem> {
        if line != self.line {
            self.doubtful = self.doubtful_line();
            // Among numbered moves, Black's need no number.
            let goes_on = self.number.is_some() && game.position().side_to_move() == Color::Black;
            self.afresh = (!game.moves().is_empty() && !goes_on).then(|| game.start().clone());
            self.line = line;
        }
        let afresh = self.afresh.take().filter(|_| number.is_none());
        self.afresh = afresh.and_then(|at| at.try_play(parse_move(&at, text).ok()?).ok());
        number.map_or(Ok(()), |number| self.check_number(game, number))
    }

    /// A line without move numbers that is legal both after the lines before it and on its own.
    pub fn doubtful_line(&self) -> Option<usize> {
        self.doubtful.or(self.afresh.is_some().then_some(self.line))
    }

    /// A game from a position may be numbered from anywhere, but no game's numbers go back or skip.
    fn check_number(&mut self, game: &Game, number: u32) -> Result<(), Problem> {
        let ply = game.moves().len();
        let is_misplaced = match self.number {
            _ if number == game.position().fullmove_number() => false,
            Some((last, since)) if number > last => {
                (number - last) as usize > (ply - since).div_ceil(2)
            }
            Some((last, since)) => number < last || ply > since + 1,
            None => {
                number > game.position().fullmove_number() && *game.start() == Position::start()
            }
        };
        self.number = self.number.filter(|&(last, _)| last == number).or(Some((number, ply)));
        if is_misplaced { Err(Problem::Number(number)) } else { Ok(()) }
    }
}
