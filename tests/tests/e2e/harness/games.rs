//! Reads PGN without the product's help.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Debug, PartialEq, Eq)]
pub struct Game {
    pub tags: BTreeMap<String, String>,
    /// The moves that came from the book.
    pub opening: Vec<String>,
    /// The others, each with its score and depth.
    pub moves: Vec<(String, String)>,
}

impl Game {
    fn dev_half_points(&self) -> u8 {
        let results = ["0-1", "1/2-1/2", "1-0"];
        let white = results.iter().position(|result| *result == self.tags["Result"]).unwrap() as u8;
        if self.tags["White"].starts_with("dev") { white } else { 2 - white }
    }
}

/// Leaves out what differs between two plays of a run: its name, date and wall times.
pub(super) fn read(pgn: &str) -> Vec<Game> {
    let sections: Vec<_> = pgn.split_terminator("\n\n").collect();
    let game = |parts: &[&str]| {
        let tags = parts[0].lines().map(|line| {
            let (name, value) = line[1..line.len() - 2].split_once(" \"").unwrap();
            (name.to_owned(), value.to_owned())
        });
        let tags = tags.filter(|(name, _)| name != "Event" && name != "Date").collect();
        let mut game = Game { tags, opening: Vec::new(), moves: Vec::new() };
        for (before, comment) in parts[1].split('}').filter_map(|part| part.split_once('{')) {
            let Some(san) = before.split_whitespace().last() else { continue };
            match comment.split([' ', '\n', ',']).next().unwrap() {
                "book" => game.opening.push(san.to_owned()),
                score => game.moves.push((san.to_owned(), score.to_owned())),
            }
        }
        game
    };
    sections.chunks(2).map(game).collect()
}

/// Dev's half points in each pair.
pub fn pair_scores(games: &[Game]) -> Vec<u8> {
    games.chunks(2).map(|pair| pair[0].dev_half_points() + pair[1].dev_half_points()).collect()
}

#[track_caller]
pub(super) fn assert_recount(games: &[Game], run: &Value) {
    let (mut penta, mut results) = ([0; 5], [0; 3]);
    for (at, game) in games.iter().enumerate() {
        assert_eq!(game.tags["Round"], format!("{}.{}", at / 2, at % 2 + 1));
        results[usize::from(game.dev_half_points())] += 1;
    }
    pair_scores(games).into_iter().for_each(|score| penta[usize::from(score)] += 1);
    assert_eq!(
        json!([games.len() / 2, penta, results]),
        json!([run["pairs"], run["penta"], [run["losses"], run["draws"], run["wins"]]]),
        "a recount of the PGN differs from the totals"
    );
}

#[track_caller]
pub(super) fn assert_same_games(ours: &[Game], theirs: &[Game]) {
    assert!(!ours.is_empty());
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

#[track_caller]
pub fn assert_same_result(ours: &Value, theirs: &Value) {
    for field in ["verdict", "pairs", "penta", "wins", "losses", "draws", "llr", "elo", "nelo"] {
        assert_eq!(ours[field], theirs[field], "{field}");
    }
}
