//! The ratings of a tournament's players, or of a race's variants.

use std::collections::HashMap;

use rokade_runs::kinds::TournamentGoal;
use rokade_runs::{Run, Standing, Tally};
use rokade_stats::{Estimate, Penta, Rating, ratings};
use serde_json::{Value, json};

use crate::figures::with_margin;
use crate::forfeits::{Forfeits, forfeits_json};
use crate::head_to_head::{HeadToHead, Meeting};
use crate::text;

pub(crate) struct Standings<'a> {
    gauntlet: bool,
    /// The best first.
    lines: Vec<Line<'a>>,
    pairings: Vec<([&'a str; 2], &'a Tally)>,
}

pub(crate) struct Line<'a> {
    pub name: &'a str,
    /// Its place among the run's players.
    pub place: usize,
    pub rating: Rating,
    /// Wins, losses and draws.
    games: [u64; 3],
    forfeits: Forfeits,
    /// Its own results against the tournament's first player.
    against_first: Option<Estimate>,
}

impl<'a> Standings<'a> {
    pub(crate) fn of_tournament(run: &'a Run, goal: TournamentGoal) -> Self {
        Self { gauntlet: goal.gauntlet, ..Self::new(run, run.spec.players.len()) }
    }

    /// Those of so many first `players`.
    pub(crate) fn new(run: &'a Run, players: usize) -> Self {
        let spec = &run.spec;
        let players = players.min(spec.players.len());
        let places =
            |Standing { players: [a, b], tally }: &'a Standing| (*a as usize, *b as usize, tally);
        let met: Vec<_> =
            run.standings.iter().map(places).filter(|&(a, b, _)| a.max(b) < players).collect();
        let results: Vec<_> = met.iter().map(|&(a, b, tally)| (a, b, tally.penta)).collect();
        let rated = spec.players.iter().zip(ratings(players, &results)).enumerate();
        let mut lines: Vec<_> = rated
            .map(|(at, (player, rating))| Line {
                name: &player.name,
                place: at,
                rating,
                games: [0; 3],
                forfeits: Forfeits::default(),
                against_first: None,
            })
            .collect();
        for &(a, b, tally) in &met {
            let [losses, draws, wins] = tally.games;
            lines[a].add([wins, losses, draws], tally.forfeits[0]);
            lines[b].add([losses, wins, draws], tally.forfeits[1]);
            if a == 0 {
                let mut counts = tally.penta.counts();
                counts.reverse();
                lines[b].against_first = Some(Estimate::of(&Penta::new(counts)));
            }
        }
        let pairings =
            met.iter().map(|&(a, b, tally)| ([lines[a].name, lines[b].name], tally)).collect();
        lines.sort_by(|a, b| b.standing().total_cmp(&a.standing()));
        Self { gauntlet: false, lines, pairings }
    }

    pub(crate) fn lines(&self) -> &[Line<'a>] {
        &self.lines
    }

    /// The first player of a gauntlet, or the leader of a round-robin, with its rating.
    pub(crate) fn summary(&self) -> String {
        let line = self.lines.iter().find(|line| line.place == 0 || !self.gauntlet);
        line.map_or_else(String::new, |line| format!("{} {}", line.name, line.elo()))
    }

    pub(crate) fn forfeits(&self) -> Vec<(&'a str, Forfeits)> {
        self.lines.iter().map(|line| (line.name, line.forfeits)).collect()
    }

    pub(crate) fn table(&self) -> String {
        let first = self.lines.iter().find(|line| line.place == 0 && self.gauntlet);
        let against = first.map(|first| format!("Elo against {}", first.name)).unwrap_or_default();
        let row = |line: &Line<'_>| {
            let [wins, losses, draws] = line.games.map(|count| count.to_string());
            let against = line.against_first.filter(|_| self.gauntlet);
            let against = against.map(|e| with_margin(e.elo, e.elo_margin)).unwrap_or_default();
            [line.name.to_owned(), line.elo(), line.score_text(), wins, losses, draws, against]
        };
        text::listing(
            ["Player", "Elo (95%)", "Score", "Won", "Lost", "Drawn", &against],
            self.lines.iter().map(row),
        )
    }

    /// The best player comes first, in the rows and in the columns.
    pub(crate) fn head_to_head(&self) -> HeadToHead {
        let met: HashMap<_, _> = self.pairings.iter().copied().collect();
        let meeting = |own: &Line<'_>, other: &Line<'_>| match met.get(&[own.name, other.name]) {
            Some(tally) => Some(Meeting::of(tally, false)),
            None => met.get(&[other.name, own.name]).map(|tally| Meeting::of(tally, true)),
        };
        let row = |own: &Line<'_>| {
            (text::plain(own.name), self.lines.iter().map(|it| meeting(own, it)).collect())
        };
        HeadToHead { rows: self.lines.iter().map(row).collect() }
    }

    pub(crate) fn json(&self, goal: TournamentGoal) -> Value {
        json!({
            "gauntlet": goal.gauntlet,
            "pairs_each": goal.pairs,
            "ratings": self.lines.iter().map(Line::json).collect::<Value>(),
            "pairings": self.pairings_json(),
        })
    }

    pub(crate) fn pairings_json(&self) -> Value {
        let pairing = |(players, tally): &([&str; 2], &Tally)| {
            let (penta, estimate) = (tally.penta, Estimate::of(&tally.penta));
            json!({
                "players": players,
                "pairs": penta.pairs(),
                "penta": penta.counts(),
                "wins": tally.games[2],
                "losses": tally.games[0],
                "draws": tally.games[1],
                "elo": estimate.elo,
                "elo_margin": estimate.elo_margin,
            })
        };
        self.pairings.iter().map(pairing).collect()
    }
}

impl Line<'_> {
    fn add(&mut self, games: [u64; 3], forfeits: Forfeits) {
        let totals = self.games.iter_mut().chain(&mut self.forfeits);
        for (total, more) in totals.zip(games.into_iter().chain(forfeits)) {
            *total = total.saturating_add(more);
        }
    }

    pub(crate) fn json(&self) -> Value {
        let [wins, losses, draws] = self.games;
        json!({
            "name": self.name,
            "elo": self.rating.elo,
            "elo_margin": self.rating.elo_margin,
            "score": self.score(),
            "pairs": self.pairs(),
            "wins": wins,
            "losses": losses,
            "draws": draws,
            "forfeits": forfeits_json(self.forfeits),
        })
    }

    pub(crate) fn pairs(&self) -> u64 {
        self.games.iter().sum::<u64>() / 2
    }

    pub(crate) fn score_text(&self) -> String {
        self.score().map_or_else(|| "-".to_owned(), |score| format!("{:.1}%", score * 100.0))
    }

    pub(crate) fn elo(&self) -> String {
        with_margin(self.rating.elo, self.rating.elo_margin)
    }

    fn score(&self) -> Option<f64> {
        let [wins, losses, draws] = self.games.map(|count| count as f64);
        Some((wins + draws / 2.0) / (wins + losses + draws)).filter(|score| score.is_finite())
    }

    /// What ranks it. One that has no finite rating goes to the end at which its score puts it.
    fn standing(&self) -> f64 {
        self.rating
            .elo
            .unwrap_or_else(|| self.score().map_or(f64::MIN, |score| (score - 0.5) * 1e9))
    }
}
