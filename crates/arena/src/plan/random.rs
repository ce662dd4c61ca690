//! Openings of random moves. Each follows from the seed and its number alone, so any of them is
//! found at once. Stored runs depend on this, so it never changes.

use std::cell::RefCell;

use rokade_chess::{Game, Position};
use rokade_engine::{Control, Engine, EngineConfig, Limits, ParamSet};

use crate::dice::Dice;
use crate::setting::check_range;
use crate::{Book, OpeningRef, Order, PlayError, SettingError};

const MAX_PLIES: u32 = 100;
const JUDGING_NODES: u64 = 2000;
/// The lines that are tried for one opening.
const ATTEMPTS: u32 = 1000;
/// After so many, a book's opening is taken for lopsided itself, and others are drawn.
const ATTEMPTS_IN_PLACE: u32 = 16;
/// The last words of the keys of the dice, which keep them apart from a plan's.
const LINE_DICE: u64 = 1;
const ORDER_DICE: u64 = 2;

/// Where the random moves begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartPosition {
    /// At the end of one of the book's openings.
    Book,
    /// As in standard chess.
    Standard,
    /// At one of the 960 positions.
    Chess960,
    /// With one of those for each side.
    DoubleChess960,
}

/// How openings are made from random moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomPlies {
    /// The moves, each of which is any legal one.
    pub plies: u32,
    /// Where they begin.
    pub start: StartPosition,
    /// A line is dropped if a short search puts a side ahead by more centipawns.
    pub max_score: Option<u16>,
}

/// The openings of one run.
#[derive(Clone, Copy, Debug)]
pub struct RandomOpenings<'a> {
    /// How they are made.
    pub rule: RandomPlies,
    /// It matters only if they begin there.
    pub book: &'a Book,
    /// The order in which the book's openings are taken.
    pub order: Order,
    /// The seed of all choices.
    pub seed: u64,
}

/// Random moves that leave a game to play.
#[derive(Clone, Debug)]
pub struct RandomLine {
    /// The book's opening and the moves after it. With a `start`, only the moves count.
    pub opening: OpeningRef,
    /// Where they begin, unless that is in the book.
    pub start: Option<Position>,
    game: Game,
}

impl RandomPlies {
    /// Refuses settings that give no data worth having.
    pub fn validate(&self) -> Result<(), SettingError> {
        let least = u32::from(self.start == StartPosition::Standard);
        check_range("the number of random plies", self.plies, least..=MAX_PLIES)?;
        let score = self.max_score.unwrap_or(10);
        check_range("the largest score of an opening", score, 10..=20_000)
    }
}

impl RandomOpenings<'_> {
    /// The first attempt at this opening whose line is not lopsided.
    pub fn find(&self, number: u64, control: &Control) -> Result<u32, PlayError> {
        for attempt in 0..ATTEMPTS {
            let Some(line) = self.line(number, attempt) else { continue };
            let Some(most) = self.rule.max_score else { return Ok(attempt) };
            let score = judge(&line.game, control)?;
            if control.is_stopped() {
                return Err(PlayError::Cancelled);
            }
            if score <= most {
                return Ok(attempt);
            }
        }
        Err(PlayError::Setting(SettingError(format!(
            "{ATTEMPTS} lines of random plies were all lopsided or finished; \
             give fewer plies, or a larger --max-opening-score"
        ))))
    }

    /// The line of one attempt, without judging it. `None` if it ends the game, or is never tried.
    pub fn line(&self, number: u64, attempt: u32) -> Option<RandomLine> {
        if attempt >= ATTEMPTS {
            return None;
        }
        let mut dice = Dice::keyed([self.seed, number, attempt.into(), LINE_DICE]);
        let (mut index, mut variation) = (0, Vec::new());
        let start = match self.rule.start {
            StartPosition::Standard => Some(Position::start()),
            StartPosition::Chess960 => Some(set_up([back_rank(&mut dice); 2])?),
            StartPosition::DoubleChess960 => Some(set_up([(); 2].map(|()| back_rank(&mut dice)))?),
            StartPosition::Book => {
                let in_place = attempt < ATTEMPTS_IN_PLACE;
                index =
                    if in_place { self.place(number) } else { dice.below(self.book.len()) } as u32;
                None
            }
        };
        let mut game = start.clone().map(Game::new).or_else(|| self.book.game(index).ok())?;
        for _ in 0..self.rule.plies {
            // Sorted, so that the order in which moves are generated is free to change.
            let mut moves = game.position().legal_moves().to_vec();
            moves.sort_unstable();
            let mv = *moves.get(dice.below(moves.len()))?;
            game.try_play(mv).ok()?;
            variation.push(mv.to_bits());
        }
        let opening = OpeningRef { index, variation };
        game.outcome().is_none().then_some(RandomLine { opening, start, game })
    }

    /// Each pass takes every opening of the book once. A stride that shares no factor with the
    /// book's length does that with no list.
    fn place(&self, number: u64) -> usize {
        let (len, mut dice) = (self.book.len(), Dice::keyed([self.seed, 0, 0, ORDER_DICE]));
        let turn = number % len as u64;
        if self.order == Order::Sequential {
            return turn as usize;
        }
        let (first, mut stride) = (dice.below(len), dice.below(len));
        while common_factor(stride, len) != 1 {
            stride = dice.below(len);
        }
        ((first as u64 + turn * stride as u64) % len as u64) as usize
    }
}

fn common_factor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_factor(b, a % b) }
}

/// One of the 960 back ranks, all equally likely.
fn back_rank(dice: &mut Dice) -> [char; 8] {
    let mut rank = [' '; 8];
    rank[2 * dice.below(4)] = 'b';
    rank[2 * dice.below(4) + 1] = 'b';
    // The king takes the middle one of the last three squares.
    for (piece, choices) in [('q', 6), ('n', 5), ('n', 4), ('r', 1), ('k', 1), ('r', 1)] {
        let free = rank.iter_mut().filter(|square| **square == ' ');
        free.skip(dice.below(choices)).take(1).for_each(|square| *square = piece);
    }
    rank
}

/// The position with White's and Black's back ranks, and all castling rights.
fn set_up(ranks: [[char; 8]; 2]) -> Option<Position> {
    let [white, black] = ranks.map(String::from_iter);
    let white = white.to_uppercase();
    Position::from_fen(&format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1")).ok()
}

/// The size of the score of a short search.
fn judge(game: &Game, control: &Control) -> Result<u16, PlayError> {
    thread_local!(static JUDGE: RefCell<Option<Engine>> = const { RefCell::new(None) });
    JUDGE.with_borrow_mut(|judge| {
        let config = EngineConfig { threads: 1, hash_mb: 1 };
        let judge = match judge {
            Some(judge) => judge,
            // Every build must judge alike, so these may never be weights that change.
            none => none.insert(Engine::new(config, &ParamSet::v0_1())?),
        };
        judge.new_game();
        let limits = Limits { nodes: Some(JUDGING_NODES), ..Limits::default() };
        let found = judge.search(game, &limits, control);
        Ok(found.map_or(u16::MAX, |found| found.score.raw().unsigned_abs()))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Digest;

    fn openings(book: &Book, plies: u32, start: StartPosition) -> RandomOpenings<'_> {
        let rule = RandomPlies { plies, start, max_score: Some(200) };
        RandomOpenings { rule, book, order: Order::Random, seed: 7 }
    }

    fn found(openings: &RandomOpenings<'_>, number: u64) -> RandomLine {
        openings.line(number, openings.find(number, &Control::default()).unwrap()).unwrap()
    }

    #[test]
    fn the_openings_of_a_seed_are_the_same_in_every_version() {
        use StartPosition::{Book as InBook, Chess960, DoubleChess960, Standard};
        let (book, mut fens) = (Book::builtin(), String::new());
        for start in [InBook, Standard, Chess960, DoubleChess960] {
            let openings = openings(&book, 8, start);
            for number in (0..30).chain([10_000_000, u64::MAX]) {
                fens += &format!("{}\n", found(&openings, number).game.position());
            }
        }
        assert_eq!(format!("{:.16}", Digest::of(fens.as_bytes())), "9a169d0a821273a1");
    }

    #[test]
    fn lopsided_lines_are_passed_over_and_no_others() {
        let (book, control) = (Book::builtin(), Control::default());
        let (openings, mut passed_over) = (openings(&book, 8, StartPosition::Standard), 0);
        for number in 0..120 {
            let score = |at| openings.line(number, at).map(|it| judge(&it.game, &control).unwrap());
            let attempt = openings.find(number, &control).unwrap();
            assert!(score(attempt).unwrap() <= 200);
            assert!((0..attempt).filter_map(score).all(|score| score > 200));
            passed_over += attempt;
        }
        assert!(passed_over > 10);
    }

    #[test]
    fn chess960_has_its_960_positions_and_the_double_form_one_for_each_side() {
        let book = Book::builtin();
        let starts = |start| -> HashSet<_> {
            let line = |number| openings(&book, 0, start).line(number, 0).unwrap();
            (0..15_000).map(|number| line(number).game.position().to_string()).collect()
        };
        let single = starts(StartPosition::Chess960);
        assert!(single.len() == 960 && single.contains(&Position::start().to_string()));
        assert!(starts(StartPosition::DoubleChess960).len() > 14_800);
    }

    #[test]
    fn each_pass_takes_every_opening_of_the_book_once() {
        let book = Book::builtin();
        let (openings, len) = (openings(&book, 2, StartPosition::Book), book.len() as u64);
        let places: HashSet<_> = (len..2 * len).map(|number| openings.place(number)).collect();
        assert_eq!(places.len(), book.len());
        let line = found(&RandomOpenings { order: Order::Sequential, ..openings }, len + 5);
        assert_eq!((line.opening.index, book.opening(&line.opening).unwrap()), (5, line.game));
    }

    #[test]
    fn a_book_of_lopsided_openings_gives_an_error() {
        let file = tempfile::NamedTempFile::with_suffix(".epd").unwrap();
        std::fs::write(&file, "7k/8/8/8/8/8/PPPP4/KQRR4 w - -\n").unwrap();
        let book = Book::read(file.path()).unwrap().0;
        let error = openings(&book, 1, StartPosition::Book).find(0, &Control::default());
        assert!(error.unwrap_err().to_string().contains("a larger --max-opening-score"));
    }
}
