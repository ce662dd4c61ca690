//! Full-length games that pass the coordinator's check, made without a search.

use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use rokade_arena::{Book, Ending, GameRecord, OpeningPlan, Order, PlayedMove};
use rokade_chess::{Game, GameResult};
use rokade_engine::Score;

/// After the opening. Rokade's own games average fewer.
pub const PLIES: usize = 130;
/// The default resignation rule needs this many plies of large scores.
const DECISIVE_PLIES: usize = 6;

/// The games of each pair of a run, by index.
pub type Stock = Vec<Vec<Vec<u8>>>;

/// Games for the first `pairs` of a run on the built-in book. They are made beforehand, since a real
/// fleet does not play on the coordinator's cores.
pub fn stock(seed: u64, pairs: u64) -> Result<Stock> {
    let (book, mut random) = (Book::builtin(), Rng::with_seed(seed));
    let mut plan = OpeningPlan::new(book.clone(), Order::Random, seed);
    (0..pairs).map(|index| Ok(pair(&book.opening(&plan.opening(index))?, &mut random))).collect()
}

/// Two games along one random line, each resigned by a side chosen at random.
fn pair(opening: &Game, random: &mut Rng) -> Vec<Vec<u8>> {
    let line =
        std::iter::repeat_with(|| random_line(opening, random)).flatten().next().expect("endless");
    [PLIES - 2, PLIES + 1]
        .map(|plies| resigned(&line, opening, plies + random.usize(..2), random).encode())
        .into()
}

/// `None` if the game ends too early by the rules.
fn random_line(opening: &Game, random: &mut Rng) -> Option<Game> {
    let mut game = opening.clone();
    for _ in 0..PLIES + 2 {
        let moves = game.position().legal_moves();
        game.try_play(*random.choice(moves.iter())?).ok()?;
        if game.outcome().is_some() {
            return None;
        }
    }
    Some(game)
}

/// Scores, depths and times vary as in real games, so that the record is as large.
fn resigned(line: &Game, opening: &Game, plies: usize, random: &mut Rng) -> GameRecord {
    let played = |(ply, &mv)| {
        let left: usize = plies - ply;
        let size = if left <= DECISIVE_PLIES { 700 } else { 100 } + random.i16(0..60);
        let score = Score::from_raw(if left % 2 == 1 { -size } else { size });
        let time = Duration::from_micros(random.u64(50_000..250_000));
        PlayedMove { mv, score: Some(score), depth: random.u8(12..20), time }
    };
    let moves =
        line.moves()[opening.moves().len()..][..plies].iter().enumerate().map(played).collect();
    let first = opening.position().side_to_move();
    let winner = if plies.is_multiple_of(2) { first } else { !first };
    GameRecord {
        moves,
        result: GameResult::win_for(winner),
        ending: Ending::Resignation,
        report: String::new(),
    }
}
