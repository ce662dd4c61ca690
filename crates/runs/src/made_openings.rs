//! Openings that workers make, each from the seed and its game's index alone. Stored runs depend on
//! this, so it never changes.

use rokade_arena::{Book, Digest, OpeningRef, Order, RandomOpenings, RandomPlies, StartPosition};
use rokade_chess::Position;

use crate::{Assignment, Error, Result, Spec, check_text};

/// A prime, so that any stride reaches every seed. OpenBench gives engines no more than 31 bits.
const GENFENS_SEEDS: u64 = 2_147_483_629;
const START_NAMES: [(StartPosition, &str); 3] = [
    (StartPosition::Standard, "standard"),
    (StartPosition::Chess960, "chess960"),
    (StartPosition::DoubleChess960, "double-chess960"),
];

/// How the openings are made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpeningRule {
    /// From random moves.
    Random(RandomPlies),
    /// By the engine that plays.
    Genfens(Genfens),
}

/// What an engine is told beside the count and the seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genfens {
    /// It gets the run's book.
    pub with_book: bool,
    /// Words that follow the book.
    pub args: String,
}

/// All that decides the openings of such a run, but for its book and its engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MadeOpenings {
    /// How they are made.
    pub rule: OpeningRule,
    /// The run's seed.
    pub seed: u64,
    /// The order of its book.
    pub order: Order,
    /// The openings that it passes over.
    pub skip: u64,
}

/// What a worker reports of an opening that it made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MadeOpening {
    /// Which line of random moves was the first that it found even enough.
    Attempt(u32),
    /// What its engine gave.
    Position(Box<Position>),
}

impl OpeningRule {
    /// Whether the run's book has a part in it.
    pub fn uses_book(&self) -> bool {
        match self {
            Self::Random(rule) => rule.start == StartPosition::Book,
            Self::Genfens(rule) => rule.with_book,
        }
    }

    /// Where its random moves begin, if it has any.
    pub fn start(&self) -> Option<StartPosition> {
        if let Self::Random(rule) = self { Some(rule.start) } else { None }
    }

    /// That start's name in flags, JSON and spec files, unless it is the book.
    pub fn start_name(&self) -> Option<&'static str> {
        START_NAMES.iter().find(|(start, _)| self.start() == Some(*start)).map(|(_, name)| *name)
    }

    /// The start of such a name, in any letter case, or as `frc` or `dfrc`.
    pub fn start_named(name: &str) -> Result<StartPosition> {
        let name = name.trim().to_lowercase().replace(['-', '_', ' '], "");
        let name = name.replace("dfrc", "doublefrc").replace("frc", "chess960");
        let found = START_NAMES.iter().find(|(_, known)| known.replace('-', "") == name);
        let unknown = || Error::invalid("a start is standard, chess960 or double-chess960");
        found.map(|(start, _)| *start).ok_or_else(unknown)
    }

    pub(crate) fn check(&self) -> Result {
        match self {
            Self::Random(rule) => rule.validate().map_err(Error::invalid),
            Self::Genfens(rule) => check_text("--genfens-args", &rule.args),
        }
    }
}

impl Genfens {
    /// The openings that an engine makes each time that it is started.
    pub const BLOCK: u64 = 16;
    /// The book, in the folder in which the engine runs. An absolute path might have spaces.
    pub const BOOK_FILE: &str = "rokade-openings.epd";

    /// What follows `genfens COUNT` for a block of a run with this `seed`. No two of its first two
    /// thousand million blocks get the same seed.
    pub fn words(&self, seed: u64, block: u64) -> String {
        let draw = Digest::of(&seed.to_le_bytes());
        let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| draw.as_bytes()[at + i]));
        let (first, stride) = (word(0) % GENFENS_SEEDS, 1 + word(8) % (GENFENS_SEEDS - 1));
        let seed = 1 + (first + block % GENFENS_SEEDS * stride) % GENFENS_SEEDS;
        let book = if self.with_book { Self::BOOK_FILE } else { "None" };
        format!("seed {seed} book {book} {}", self.args).trim_end().to_owned()
    }
}

impl MadeOpenings {
    /// Those of a run, if its workers make them.
    pub fn of(spec: &Spec) -> Option<Self> {
        let rule = spec.goal.opening_rule()?.clone();
        Some(Self { rule, seed: spec.seed, order: spec.order, skip: spec.skip_openings })
    }

    /// The place of a game's opening among all that the seed gives.
    pub fn number(&self, index: u64) -> u64 {
        self.skip.saturating_add(index)
    }

    /// Its lines of random moves by this `rule`.
    pub fn random<'a>(&self, rule: RandomPlies, book: &'a Book) -> RandomOpenings<'a> {
        RandomOpenings { rule, book, order: self.order, seed: self.seed }
    }

    /// Gives an assignment the opening that was `made` for it.
    pub fn place(&self, made: &MadeOpening, book: &Book, pair: &mut Assignment) -> Result {
        (pair.opening, pair.start) = match (&self.rule, made) {
            (&OpeningRule::Random(rule), &MadeOpening::Attempt(attempt)) => {
                let line = self.random(rule, book).line(self.number(pair.index), attempt);
                let line = line.ok_or_else(|| Error::invalid("the seed gives no such opening"))?;
                (line.opening, line.start.map(Box::new))
            }
            (OpeningRule::Genfens(_), MadeOpening::Position(position)) => {
                (OpeningRef::default(), Some(position.clone()))
            }
            _ => return Err(Error::invalid("its opening was not made by the run's rule")),
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn an_engine_is_told_the_same_in_every_version_and_never_the_same_seed_twice() {
        let plain = Genfens { with_book: false, args: String::new() };
        let full = Genfens { with_book: true, args: "moves 8".to_owned() };
        assert_eq!(plain.words(1, 0), "seed 1678076056 book None");
        assert_eq!(full.words(1, u64::MAX), "seed 1288063735 book rokade-openings.epd moves 8");
        let words: HashSet<_> = (0..20_000).map(|block| plain.words(5, block)).collect();
        assert_eq!(words.len(), 20_000);
    }

    #[test]
    fn a_worker_cannot_choose_a_position_in_place_of_random_moves() {
        let rule = RandomPlies { plies: 4, start: StartPosition::Standard, max_score: None };
        let (rule, order) = (OpeningRule::Random(rule), Order::Random);
        let openings = MadeOpenings { rule, seed: 1, order, skip: 0 };
        let place = |made| openings.place(&made, &Book::builtin(), &mut Assignment::default());
        assert_eq!(place(MadeOpening::Attempt(0)), Ok(()));
        assert!(place(MadeOpening::Attempt(1000)).is_err());
        assert!(place(MadeOpening::Position(Position::start().into())).is_err());
    }
}
