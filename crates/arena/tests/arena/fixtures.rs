use std::time::Duration;

use rokade_arena::{
    Adjudication, Book, BookError, BookReport, CheckError, Ending, GameRecord, Limit, PairRecord,
    PairSetup, PlayedMove, Player, check_pair,
};
use rokade_chess::{Game, GameResult, Position};
use rokade_engine::{ParamSet, Score};

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// Reads `content` as a file named `book.dat`.
pub fn read_book(content: impl AsRef<[u8]>) -> Result<(Book, BookReport), BookError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.dat");
    std::fs::write(&path, content).unwrap();
    Book::read(path)
}

pub fn book(content: impl AsRef<[u8]>) -> Book {
    read_book(content).unwrap().0
}

pub fn game(fen: &str, line: &str) -> Game {
    let mut game = Game::new(Position::from_fen(fen).unwrap());
    for san in line.split_whitespace() {
        game.try_play(game.position().parse_san(san).unwrap()).unwrap();
    }
    game
}

/// A record of `line`, in which a move may have a score: `e4:25 e5`.
pub fn record(opening: &Game, line: &str, result: GameResult, ending: Ending) -> GameRecord {
    let mut position = opening.position().clone();
    let moves = line.split_whitespace().map(|word| {
        let (san, score) = word.split_once(':').unwrap_or((word, ""));
        let mv = position.parse_san(san).unwrap();
        position = position.play(mv);
        let score = score.parse().ok().map(Score::from_raw);
        PlayedMove { mv, score, depth: 9, time: Duration::from_micros(12_345) }
    });
    GameRecord { moves: moves.collect(), result, ending, report: String::new() }
}

/// Checks a pair that has `record` for both games.
pub fn check(
    opening: &Game,
    limits: [Limit; 2],
    adjudication: Adjudication,
    record: &GameRecord,
) -> Result<(), CheckError> {
    let players = limits.map(|limit| Player::new(ParamSet::default(), limit));
    let setup = PairSetup { players: players.each_ref(), opening, chess960: false, adjudication };
    check_pair(&setup, &PairRecord { games: [record.clone(), record.clone()] })
}

/// The raw score for mate in `moves`, which is negative when mated.
pub fn mate_score(moves: i32) -> i16 {
    (i16::MIN + 1..=i16::MAX).find(|&raw| Score::from_raw(raw).mate_in() == Some(moves)).unwrap()
}
