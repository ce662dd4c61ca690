//! Games to write, read and fit.

use std::io::Cursor;
use std::sync::LazyLock;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_arena::{
    Adjudication, Book, Ending, GameRecord, Limit, OpeningPlan, Order, PairSetup, PlayedMove,
    Player, Table,
};
use rokade_chess::{Game, GameResult, Move};
use rokade_engine::{Control, ParamSet, Score, params};
use rokade_fit::{Format, LabelledGame, Reader, Writer};

pub type Played = (Game, GameRecord);

/// Quick games of the engine against itself, which stay the same when the defaults change.
pub fn self_play() -> &'static [Played] {
    static GAMES: LazyLock<Vec<Played>> = LazyLock::new(|| {
        let (book, mut table) = (Book::builtin(), Table::new());
        let mut plan = OpeningPlan::new(book.clone(), Order::Random, 1);
        let weights = ParamSet::textbook()
            .iter()
            .filter(|it| !it.0.starts_with("search."))
            .collect::<Vec<_>>();
        let mut params = ParamSet::from_pinned(weights).unwrap().0;
        for info in params::select("mobility.*") {
            let squares: i64 = info.name.split('.').nth(2).unwrap().parse().unwrap();
            params.set(info.name, 3 * squares - 15).unwrap();
        }
        let player = Player::new(params, Limit::Nodes(100));
        let play = |index| {
            let opening = book.opening(&plan.opening(index)).unwrap();
            let setup = PairSetup {
                players: [&player, &player],
                opening: &opening,
                chess960: false,
                adjudication: Adjudication::default(),
            };
            let record = table.play_game(&setup, &Control::default()).unwrap();
            (opening, record)
        };
        (0..200).map(play).collect()
    });
    &GAMES
}

/// A game that White won, of these moves with their scores from the mover's side.
pub fn won_by_white(fen: &str, moves: Vec<(Move, Option<i16>)>) -> Played {
    let played = |(mv, score): (Move, Option<i16>)| PlayedMove {
        mv,
        score: score.map(Score::from_raw),
        depth: 1,
        time: Duration::ZERO,
    };
    let record = GameRecord {
        moves: moves.into_iter().map(played).collect(),
        result: GameResult::WhiteWins,
        ending: Ending::Resignation,
        report: String::new(),
    };
    (Game::new(fen.parse().unwrap()), record)
}

/// Random moves from a Chess960 position, with castling whenever it is legal.
pub fn chess960(seed: u64) -> Played {
    const FEN: &str = "rr2k1r1/ppppppp1/8/8/8/8/PPPPPPP1/RR2K1R1 w GBgb - 0 1";
    let (mut game, mut rng) = (Game::new(FEN.parse().unwrap()), ChaCha8Rng::seed_from_u64(seed));
    while game.outcome().is_none() && game.moves().len() < 120 {
        let moves = game.position().legal_moves();
        let castling = moves.iter().find(|mv| mv.is_castling() && game.moves().len() > 3);
        game.try_play(*castling.unwrap_or(&moves[rng.next_u32() as usize % moves.len()])).unwrap();
    }
    let scored = |&mv| (mv, Some((rng.next_u32() % 60_000).wrapping_sub(30_000) as i16));
    won_by_white(FEN, game.moves().iter().map(scored).collect())
}

pub fn written(games: &[Played], format: Format) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), format).unwrap();
    games.iter().for_each(|(opening, record)| writer.write_game(opening, record).unwrap());
    writer.finish().unwrap()
}

pub fn quiet(games: &[Played]) -> Vec<LabelledGame> {
    games.iter().map(|(opening, record)| LabelledGame::quiet(opening, record)).collect()
}

pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<LabelledGame>, String> {
    let games = Reader::new("data", Cursor::new(bytes.into())).and_then(Iterator::collect);
    games.map_err(|error| error.to_string())
}
