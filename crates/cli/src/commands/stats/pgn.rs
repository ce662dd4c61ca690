//! `stats` for the games of a PGN file.

use std::io;
use std::path::Path;

use rokade_input::{Input, Rules};
use rokade_report::text::{counted, listing, table};
use rokade_stats::{Penta, Rating, Sprt, ratings};
use serde_json::{Value, json};

use super::games::Games;
use super::pairs::{Pairs, Score};
use super::{dev, summary};
use crate::failure::{Failure, Result};
use crate::terminal::{self, Output};

/// A PGN is read as a stream, with limits on the size and the number of its games.
const RULES: Rules = Rules { max_bytes: None, extensions: &["pgn"] };

pub(super) fn run(output: Output, path: &Path, dev: Option<&str>, sprt: Sprt) -> Result {
    let (games, pairs) = read(path)?;
    let players = &games.players;
    let is_named = dev.is_some();
    let (dev, is_sure) = match dev {
        Some(name) => (dev::named(players, name)?, true),
        None => dev::likely(players, &pairs),
    };

    // A test is between two players, so a tournament has no LLR and no verdict.
    let base = match pairs.opponents(dev)[..] {
        [base] if is_named || pairs.pairings().len() == 1 => Some(&players[base]),
        _ => None,
    };
    let mut warnings = warnings(&pairs);
    if base.is_some() && !is_sure {
        let name = &players[dev];
        warnings.push(format!("dev is guessed to be {name:?}; give --dev to say which it is"));
    }
    terminal::warn(&warnings);

    let Score { penta, games: [losses, draws, wins] } = pairs.score(dev);
    let (mut document, mut rows) = summary(Penta::new(penta), base.map(|_| sprt));
    let standings = standings(players, &pairs);
    for (field, value) in [
        ("wins", json!(wins)),
        ("losses", json!(losses)),
        ("draws", json!(draws)),
        ("dev", json!(players[dev])),
        ("base", json!(base)),
        ("players", players.iter().map(|name| json!({"name": name})).collect()),
        ("ratings", standings.iter().map(Standing::json).collect()),
        ("unpaired_games", json!(pairs.unpaired)),
        ("unfinished_games", json!(pairs.unfinished)),
        ("repeated_pairs", json!(pairs.repeated)),
    ] {
        document[field] = value;
    }
    let text = || match base {
        Some(base) => {
            let games = format!("{wins} won, {losses} lost, {draws} drawn");
            rows.insert(0, ["Dev".into(), players[dev].clone()]);
            rows.insert(1, ["Base".into(), base.clone()]);
            rows.push(["Games".into(), games]);
            table(rows)
        }
        None => {
            let list = |group: &[Standing<'_>]| {
                listing(Standing::HEADINGS, group.iter().map(Standing::row)).trim_end().to_owned()
            };
            let groups = standings.chunk_by(|a, b| a.group == b.group);
            groups.map(list).collect::<Vec<_>>().join("\n\n")
        }
    };
    output.emit(|| document, text)
}

fn read(path: &Path) -> Result<(Games, Pairs)> {
    let (name, input) = if path == Path::new("-") {
        ("standard input".into(), Input::new(io::stdin(), RULES))
    } else {
        (path.to_string_lossy(), Input::open(path, RULES))
    };
    let games = input.map_err(Failure::new).and_then(Games::read);
    let games = games.map_err(|failure| failure.at(&name))?;
    let pairs = Pairs::of(&games);
    let cause = match pairs.unpaired {
        _ if !pairs.is_empty() => return Ok((games, pairs)),
        0 => "there are no finished games in it".to_owned(),
        games => format!(
            "there is no pair among its {}; a pair is one opening played twice with colours \
             swapped, as by -repeat in fastchess and Cute Chess",
            counted(games, "finished game")
        ),
    };
    Err(Failure::new(cause).at(name))
}

fn warnings(pairs: &Pairs) -> Vec<String> {
    let repeats =
        "with the same moves as an earlier one; the figures are surer than they should be";
    let all = [
        (pairs.unfinished, "unfinished game", "left out"),
        (pairs.unpaired, "game", "left out, as half a pair never counts"),
        (pairs.repeated, "pair", repeats),
    ];
    let found = all.into_iter().filter(|&(number, ..)| number > 0);
    let mixed = "pairs of the same players with different time controls are counted together";
    found
        .map(|(number, noun, rest)| format!("{} {rest}", counted(number, noun)))
        .chain(pairs.mixes_controls.then(|| mixed.to_owned()))
        .collect()
}

struct Standing<'a> {
    name: &'a str,
    group: usize,
    rating: Rating,
    score: Score,
}

/// A table for each group of players, since ratings mean nothing between groups that never met.
/// Each has the best first, and those without a rating last. Players without a pair end the last one.
fn standings<'a>(players: &'a [String], pairs: &Pairs) -> Vec<Standing<'a>> {
    let (groups, pairings) = (pairs.groups(), pairs.pairings());
    let mut standings: Vec<_> = (players.iter().enumerate())
        .map(|(at, name)| Standing {
            name,
            group: groups.len() - 1,
            rating: Rating::default(),
            score: pairs.score(at),
        })
        .collect();
    for (number, group) in groups.iter().enumerate() {
        let own: Vec<_> = pairings.iter().filter(|(a, ..)| group.contains(a)).copied().collect();
        let rated = ratings(players.len(), &own);
        group
            .iter()
            .for_each(|&at| (standings[at].group, standings[at].rating) = (number, rated[at]));
    }
    let elo = |standing: &Standing<'_>| standing.rating.elo.unwrap_or(f64::NEG_INFINITY);
    standings.sort_by(|a, b| {
        a.group.cmp(&b.group).then(elo(b).total_cmp(&elo(a))).then(a.name.cmp(b.name))
    });
    standings
}

impl Standing<'_> {
    const HEADINGS: [&'static str; 7] =
        ["Player", "Elo", "± (95%)", "Pairs", "Won", "Lost", "Drawn"];

    fn pairs(&self) -> u64 {
        self.score.penta.iter().sum()
    }

    fn row(&self) -> [String; 7] {
        let [losses, draws, wins] = self.score.games.map(|games| games.to_string());
        let elo = self.rating.elo.map_or("-".into(), |elo| format!("{elo:+.1}"));
        let margin = self.rating.elo_margin.map_or("-".into(), |margin| format!("{margin:.1}"));
        [self.name.to_owned(), elo, margin, self.pairs().to_string(), wins, losses, draws]
    }

    fn json(&self) -> Value {
        let [losses, draws, wins] = self.score.games;
        json!({
            "name": self.name,
            "group": self.group,
            "elo": self.rating.elo,
            "elo_margin": self.rating.elo_margin,
            "score": (2 * wins + draws) as f64 / (4 * self.pairs()) as f64,
            "pairs": self.pairs(),
            "wins": wins,
            "losses": losses,
            "draws": draws,
        })
    }
}
