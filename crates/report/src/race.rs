//! How a race is shown.

use rokade_runs::kinds::{Race, RaceGoal};
use rokade_runs::{Reason, Run, TuneReport, Verdict};
use serde_json::{Value, json};

use crate::board::{Board, BoardLine};
use crate::figures::{bounds, sprt_json};
use crate::kinds::Shown;
use crate::standings::{Line, Standings};
use crate::text::{Row, counted, plain, row};
use crate::tone::Tone;

/// Where a race stands.
struct Field<'a> {
    run: &'a Run,
    race: Race,
    left_in: Vec<Option<usize>>,
    standings: Standings<'a>,
}

impl<'a> Field<'a> {
    fn of(goal: &RaceGoal, run: &'a Run) -> Self {
        let race = goal.after(run.spec.seed, &run.standings);
        let standings = Standings::new(run, goal.variants as usize);
        Self { run, left_in: race.left_in(), race, standings }
    }

    fn winner(&self) -> Option<&'a str> {
        Some(&self.run.spec.players.get(self.race.winner()?)?.label)
    }

    /// Each variant in the order given, with its label and the round in which it left.
    fn variants(&self) -> impl Iterator<Item = (&Line<'a>, &'a str, Option<usize>)> {
        let mut lines: Vec<_> = self.standings.lines().iter().collect();
        lines.sort_by_key(|line| line.place);
        let labels = self.run.spec.players.iter().map(|player| player.label.as_str());
        lines
            .into_iter()
            .zip(labels)
            .zip(&self.left_in)
            .map(|((it, label), &left)| (it, label, left))
    }

    /// How a variant that `left` in some round, or has not, fared in this one.
    fn fate(&self, round: usize, left: Option<usize>) -> Option<Tone> {
        let done = self.race.rounds_done();
        match left {
            Some(left) if round > left => None,
            Some(left) if round == left => Some(Tone::Bad),
            _ if round <= done => Some(Tone::Good),
            _ => (round == done + 1).then_some(Tone::Busy),
        }
    }

    /// Such as `round 2 of 3, with 4 variants`.
    fn round(&self) -> String {
        let left = self.left_in.iter().filter(|round| round.is_none()).count() as u64;
        let (round, all) = (self.race.rounds_done() + 1, self.race.rounds());
        format!("round {round} of {all}, with {}", counted(left, "variant"))
    }
}

impl Shown for RaceGoal {
    fn who(&self, run: &Run) -> String {
        let base = run.spec.players.last().map_or("", |base| &base.label);
        format!("{} variants of {base}", self.variants)
    }

    fn aim(&self) -> String {
        let rounds = counted(self.after(0, &[]).rounds() as u64, "round");
        format!("race of {rounds}, then SPRT {}", bounds(&self.test.sprt))
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        let (field, all) = (Field::of(self, run), run.spec.pair_limit().unwrap_or(0));
        let played = format!("{} of {all} pairs, in a {}", run.tally.pairs(), self.aim());
        let standing = match field.winner() {
            Some(winner) => row("Winner", winner.to_owned()),
            None => row("Now", field.round()),
        };
        vec![standing, row("Played", played)]
    }

    fn standing(&self, run: &Run) -> Option<String> {
        let field = Field::of(self, run);
        Some(field.winner().map_or_else(|| field.round(), |winner| format!("{winner:.40} won")))
    }

    fn sequel(&self, run: &Run) -> Option<String> {
        let Some(next) = run.successor else {
            let has_winner = run.reason == Some(Reason::PairLimit);
            return has_winner.then(|| "it has a winner, but no test of that against base".into());
        };
        Some(match run.verdict {
            None => format!("run {next} tests the winner against base"),
            Some(Verdict::Inconclusive) => {
                format!("the winner's test in run {next} has no verdict")
            }
            Some(verdict) => format!("run {next} {} the winner against base", verdict.name()),
        })
    }

    fn standings<'a>(&self, run: &'a Run) -> Option<Standings<'a>> {
        Some(Standings::new(run, self.variants as usize))
    }

    fn board(&self, run: &Run) -> Option<Board> {
        let field = Field::of(self, run);
        let line = |(line, label, left): (&Line<'_>, &str, Option<usize>)| {
            let (state, tone) = match left {
                Some(round) => (format!("left in round {round}"), Tone::Calm),
                None if field.winner().is_some() => ("winner".to_owned(), Tone::Good),
                None => ("in the race".to_owned(), Tone::Busy),
            };
            let (name, pairs, elo, label) =
                (plain(line.name), line.pairs(), line.elo(), plain(label));
            BoardLine {
                news: format!("{name} {state}  Elo {elo}  {}  {label}", counted(pairs, "pair")),
                cells: [name, state, pairs.to_string(), elo, line.score_text(), label],
                tone,
                elo: line.rating.elo.zip(line.rating.elo_margin),
                rounds: (1..=field.race.rounds()).map(|round| field.fate(round, left)).collect(),
                run: run.successor.filter(|_| left.is_none()),
                has_ended: left.is_some(),
                rank: left.map_or(0, |round| usize::MAX - round),
            }
        };
        Some(Board {
            title: "Variants",
            headings: ["Name", "State", "Pairs", "Elo (95%)", "Score", "Variant"],
            lines: field.variants().map(line).collect(),
        })
    }

    fn json(&self, run: &Run, _: Option<&TuneReport>) -> Option<Value> {
        let field = Field::of(self, run);
        Some(json!({
            "sprt": sprt_json(&self.test.sprt),
            "max_pairs": self.test.max_pairs,
            "round_pairs": self.round_pairs,
            "rounds": field.race.rounds(),
            "rounds_done": field.race.rounds_done(),
            "pairings": field.standings.pairings_json(),
        }))
    }

    fn fields(&self, run: &Run) -> Vec<(&'static str, Value)> {
        let field = Field::of(self, run);
        let variant = |(line, label, left): (&Line<'_>, &str, Option<usize>)| {
            let mut variant = line.json();
            (variant["label"], variant["left_in_round"]) = (json!(label), json!(left));
            variant
        };
        vec![
            ("variants", field.variants().map(variant).collect()),
            ("winner", json!(field.winner())),
        ]
    }
}
