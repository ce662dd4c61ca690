//! A datagen's settings, and what its games hold.

use rokade_runs::kinds::DatagenGoal;
use rokade_runs::{DataSummary, OpeningRule, Run, SCORE_CLASSES};
use serde_json::{Value, json};

use crate::breakdown::{Bar, bars};
use crate::text::{Row, counted, join, row, table};
use crate::tone::Tone;

/// How the openings are made, in words that go before the name of any book.
pub(crate) fn opening_rule(rule: &OpeningRule) -> String {
    match rule {
        OpeningRule::Random(random) => {
            let plies = if random.plies == 1 { "ply" } else { "plies" };
            let even =
                random.max_score.map(|most| format!(", within {most} cp,")).unwrap_or_default();
            let start =
                rule.start_name().map(|name| format!("the {name} start")).unwrap_or_default();
            format!("{} random {plies}{even} from {start}", random.plies)
        }
        OpeningRule::Genfens(rule) => {
            let words = join(["the engine's genfens", &rule.args], " ");
            if rule.with_book { words + ", from " } else { words }
        }
    }
}

pub(crate) fn settings_json(goal: &DatagenGoal) -> Value {
    let (random, genfens) = match &goal.openings {
        Some(OpeningRule::Random(rule)) => (Some(rule), None),
        Some(OpeningRule::Genfens(rule)) => (None, Some(rule)),
        None => (None, None),
    };
    json!({
        "games": goal.games,
        "soft_nodes": goal.soft_nodes,
        "random_plies": random.map(|rule| rule.plies),
        "start_position": goal.openings.as_ref().and_then(OpeningRule::start_name),
        "max_opening_score": random.and_then(|rule| rule.max_score),
        "genfens": genfens.is_some(),
        "genfens_args": genfens.map(|rule| &rule.args),
        "uses_book": goal.openings.as_ref().is_none_or(OpeningRule::uses_book),
    })
}

/// The games, the results and the repeated openings.
pub fn facts(run: &Run, data: &DataSummary) -> Vec<Row> {
    let (games, [black, draws, white]) = (data.games(), data.results);
    let seen = games.saturating_add(data.forfeits);
    let remarks = [
        format!("{} in {}", counted(data.positions(), "position"), counted(games, "game")),
        Some(format!("{} left out", counted(data.forfeits, "forfeit")))
            .filter(|_| data.forfeits > 0)
            .unwrap_or_default(),
        Some(format!("{} not summed up", run.tally.pairs().saturating_sub(seen)))
            .filter(|_| seen < run.tally.pairs())
            .unwrap_or_default(),
    ];
    let [white, draws, black] = [white, draws, black].map(|count| percent(count, games));
    let repeats = percent(data.openings_repeated, data.openings_sampled);
    let sample = match data.openings_sampled {
        sampled if sampled < games => format!(", in a sample of {sampled}"),
        _ => String::new(),
    };
    vec![
        row("Data", join(remarks, ", ")),
        row("Results", format!("{white} won by White, {draws} drawn, {black} won by Black")),
        row("Repeats", format!("{repeats} of the games begin as an earlier one does{sample}")),
    ]
}

/// The positions by the size of their score and by their pieces, each under its heading.
pub fn spreads(data: &DataSummary) -> [(&'static str, Vec<Bar>); 2] {
    let class = |(at, count): (usize, u64)| match SCORE_CLASSES.get(at + 1) {
        Some(next) => (format!("{}-{} cp", SCORE_CLASSES[at], next - 1), count),
        None => (format!("{}+ cp", SCORE_CLASSES[at]), count),
    };
    let mut scores: Vec<_> = data.scores.into_iter().enumerate().map(class).collect();
    scores.push(("mate".to_owned(), data.mates));
    scores.extend((data.unscored > 0).then(|| ("none".to_owned(), data.unscored)));
    let group = |(at, counts): (usize, &[u64])| {
        let count = counts.iter().fold(0, |sum: u64, &it| sum.saturating_add(it));
        (format!("{}-{}", (4 * at + 1).max(3), 4 * at + 4), count)
    };
    let pieces: Vec<_> = data.pieces.chunks(4).enumerate().map(group).collect();
    let plot = |counts: Vec<(String, u64)>| {
        bars(counts.iter().map(|(it, count)| (&**it, *count, Tone::Busy)))
    };
    [("Positions by size of score", plot(scores)), ("Positions by pieces", plot(pieces))]
}

pub(crate) fn text(run: &Run, data: &DataSummary) -> String {
    let [(_, scores), (_, pieces)] = spreads(data);
    let cells = |bars: &[Bar], at: usize| match bars.get(at) {
        Some(bar) => [bar.label.clone(), format!("{:>6}", percent(bar.count, data.positions()))],
        None => Default::default(),
    };
    let line = |at| {
        let ([score, of_score], [count, of_count]) = (cells(&scores, at), cells(&pieces, at));
        [score, of_score, count, of_count]
    };
    let headings = ["Score", "Positions", "Pieces", "Positions"].map(String::from);
    let lines = [headings].into_iter().chain((0..scores.len().max(pieces.len())).map(line));
    table(facts(run, data)) + "\n" + &table(lines)
}

pub(crate) fn json(data: &DataSummary) -> Value {
    let class = |(from, positions): (u16, u64)| json!({"from": from, "positions": positions});
    let count = |(pieces, positions): (u8, u64)| json!({"pieces": pieces, "positions": positions});
    json!({
        "games": data.games(),
        "forfeits": data.forfeits,
        "positions": data.positions(),
        "white_wins": data.results[2],
        "draws": data.results[1],
        "black_wins": data.results[0],
        "by_score": SCORE_CLASSES.into_iter().zip(data.scores).map(class).collect::<Value>(),
        "mate_positions": data.mates,
        "unscored_positions": data.unscored,
        "by_pieces": (1..).zip(data.pieces).skip(2).map(count).collect::<Value>(),
        "repeated_openings": data.repeated_share(),
        "openings_sampled": data.openings_sampled,
    })
}

fn percent(count: u64, of: u64) -> String {
    format!("{:.1}%", 100.0 * count as f64 / of.max(1) as f64)
}
