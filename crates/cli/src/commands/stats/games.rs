//! Reads what pairing needs to know of each game in a PGN, one game at a time.

use std::hash::{DefaultHasher, Hash, Hasher};

use rokade_chess::GameResult;
use rokade_chess::pgn::Outline;
use rokade_input::Input;

use super::split::Splitter;
use crate::failure::{Failure, Result};

const MAX_PLAYERS: usize = 256;
const MAX_GAMES: usize = 10_000_000;

/// The games of a file, in its order.
#[derive(Default)]
pub(super) struct Games {
    pub players: Vec<String>,
    pub games: Vec<Game>,
    /// Games that break off before they name their players.
    pub fragments: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Game {
    pub white: usize,
    pub black: usize,
    /// A hash of the tags that all games of a match share.
    pub event: u64,
    /// A hash of the time control.
    pub control: u64,
    /// The part of `Round` before any dot; 0 if that is no number.
    pub round: u64,
    /// Orders the games of a round: the part of `Round` after the dot, and the time of the start.
    pub began: (u64, u64),
    /// A hash of the `FEN` tag and the book moves.
    pub opening: u64,
    /// A hash of all moves.
    pub moves: u64,
    /// White's half points; `None` if the game is unfinished.
    pub score: Option<u8>,
}

impl Games {
    pub fn read(input: Input) -> Result<Self> {
        let mut splitter = Splitter::new(input);
        let mut all = Self::default();
        while let Some((line, text)) = splitter.next_game()? {
            let outline = Outline::read(&text).map_err(|error| {
                Failure::new(error.problem).at(format!("line {}", line + error.line - 1))
            })?;
            all.push(&outline).map_err(|failure| failure.at(format!("line {line}")))?;
        }
        Ok(all)
    }

    fn push(&mut self, outline: &Outline<'_>) -> Result {
        let score = score(outline)?;
        let (white, black) = match (outline.tag("White"), outline.tag("Black")) {
            (Some(white), Some(black)) if white != black => {
                (self.player(white)?, self.player(black)?)
            }
            // Text before the first game is no game.
            _ if score.is_none() => {
                let has_tags = ["Event", "White"].iter().any(|tag| outline.tag(tag).is_some());
                self.fragments += u64::from(has_tags);
                return Ok(());
            }
            _ => {
                return Err(Failure::new(
                    "the White and Black tags must name two different players",
                ));
            }
        };
        if self.games.len() == MAX_GAMES {
            return Err(Failure::new("there are more games than the limit of 10 million"));
        }

        let tag = |name| outline.tag(name).unwrap_or_default();
        let mut numbers = tag("Round").split('.').map(|part| part.trim().parse().unwrap_or(0));
        let [round, number] = [(); 2].map(|()| numbers.next().unwrap_or(0));
        let began = (number, time(tag("GameStartTime")));
        let opening = hash((tag("FEN"), &outline.moves[..outline.book_plies]));
        self.games.push(Game {
            white,
            black,
            event: hash(["Event", "Site", "TimeControl"].map(tag)),
            control: hash(["TimeControl", "WhiteTimeControl", "BlackTimeControl"].map(tag)),
            round,
            began,
            opening,
            moves: hash(&outline.moves),
            score,
        });
        Ok(())
    }

    fn player(&mut self, name: &str) -> Result<usize> {
        match self.players.iter().position(|known| known == name) {
            Some(known) => Ok(known),
            None if self.players.len() == MAX_PLAYERS => {
                Err(Failure::new(format!("there are more players than the limit of {MAX_PLAYERS}")))
            }
            None => {
                self.players.push(name.to_owned());
                Ok(self.players.len() - 1)
            }
        }
    }
}

/// The digits of a date and a time, down to the milliseconds that Cute Chess writes.
fn time(text: &str) -> u64 {
    let fraction = text.get(19..23).and_then(|rest| rest.strip_prefix('.')?.parse().ok());
    let digits = text.chars().filter_map(|c| c.to_digit(10)).take(14);
    1000 * digits.fold(0, |time, digit| 10 * time + u64::from(digit)) + fraction.unwrap_or(0)
}

fn score(outline: &Outline<'_>) -> Result<Option<u8>> {
    let interrupted = outline.tag("Termination") == Some("unterminated");
    let (Some(result), false) = (outline.result, interrupted) else { return Ok(None) };
    match outline.tag("Result") {
        Some("*") => Ok(None),
        Some(tag @ ("1-0" | "0-1" | "1/2-1/2")) if tag != result.to_string() => {
            Err(Failure::new(format!("the Result tag is {tag}, but the moves end in {result}")))
        }
        _ => Ok(Some(match result {
            GameResult::WhiteWins => 2,
            GameResult::Draw => 1,
            GameResult::BlackWins => 0,
        })),
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
