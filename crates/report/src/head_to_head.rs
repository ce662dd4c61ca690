//! How each player of a tournament did against each other.

use rokade_runs::Tally;
use rokade_stats::{Estimate, Penta};

use crate::figures::with_margin;
use crate::tone::Tone;

/// Each player's name and its meetings. The columns are in the order of the rows.
pub struct HeadToHead {
    pub rows: Vec<(String, Vec<Option<Meeting>>)>,
}

/// From the side of the row's player.
pub struct Meeting {
    /// Such as `+12.3 ± 4.5`.
    pub elo: String,
    /// Such as `+3 =5 -2`.
    pub games: String,
    /// Calm unless the 95% interval leaves zero out.
    pub tone: Tone,
}

impl Meeting {
    pub(crate) fn of(tally: &Tally, is_second: bool) -> Self {
        let (mut counts, mut games) = (tally.penta.counts(), tally.games);
        if is_second {
            counts.reverse();
            games.reverse();
        }
        let (Estimate { elo, elo_margin, .. }, [lost, drawn, won]) =
            (Estimate::of(&Penta::new(counts)), games);
        let tone = match elo.zip(elo_margin) {
            Some((elo, margin)) if elo > margin => Tone::Good,
            Some((elo, margin)) if elo < -margin => Tone::Bad,
            _ => Tone::Calm,
        };
        Self { elo: with_margin(elo, elo_margin), games: format!("+{won} ={drawn} -{lost}"), tone }
    }
}

impl HeadToHead {
    /// The games of each meeting, in aligned columns.
    pub(crate) fn text(&self) -> String {
        let names = || self.rows.iter().map(|(name, _)| &**name);
        let mut lines = vec![["Against"].into_iter().chain(names()).collect::<Vec<_>>()];
        for (name, meetings) in &self.rows {
            let games = meetings.iter().map(|it| it.as_ref().map_or("-", |it| &it.games));
            lines.push([&**name].into_iter().chain(games).collect());
        }
        let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        let widths: Vec<_> = (0..=self.rows.len()).map(width).collect();
        let padded = |(cell, &width): (&&str, &usize)| format!("{cell:width$}  ");
        lines
            .iter()
            .map(|line| line.iter().zip(&widths).map(padded).collect::<String>() + "\n")
            .collect()
    }
}
