//! The table of a batch's changes, or of a race's variants.

use rokade_runs::RunId;

use crate::text::listing;
use crate::tone::Tone;

pub struct Board {
    pub title: &'static str,
    pub headings: [&'static str; 6],
    /// In the order given.
    pub lines: Vec<BoardLine>,
}

/// Its texts are safe for a terminal.
pub struct BoardLine {
    /// Its name, its state, three figures, and its label.
    pub cells: [String; 6],
    /// The same for a log, which has no headings.
    pub news: String,
    pub tone: Tone,
    /// Its Elo, and half its 95% interval.
    pub elo: Option<(f64, f64)>,
    /// For a variant: how it stands in each round of its race, up to where it left or the race is.
    pub rounds: Vec<Option<Tone>>,
    /// The run that tells more of it.
    pub run: Option<RunId>,
    pub has_ended: bool,
    /// Where there is no room for all lines, those with the lowest rank are shown.
    pub(crate) rank: usize,
}

impl Board {
    /// How far from zero a plot of the intervals should reach. A line with only a few pairs has
    /// a vast one, which would squeeze the others, so the widest tenth may be cut off.
    pub fn reach(&self) -> f64 {
        let ends =
            self.lines.iter().filter_map(|line| line.elo).map(|(elo, margin)| elo.abs() + margin);
        let mut ends: Vec<_> = ends.collect();
        ends.sort_by(f64::total_cmp);
        ends.get(ends.len() * 9 / 10).map_or(10.0, |end| (end / 5.0).ceil().max(1.0) * 5.0)
    }

    /// The headings, and then each line.
    pub fn table(&self) -> String {
        listing(self.headings, self.lines.iter().map(|line| line.cells.clone()))
    }

    /// At most so many lines of text: the headings, the lines that matter most, and a count of the
    /// rest.
    pub fn excerpt(&self, height: usize) -> Vec<(String, Option<Tone>)> {
        let mut places: Vec<_> = (0..self.lines.len()).collect();
        let room = if places.len() < height { places.len() } else { height.saturating_sub(2) };
        if room == 0 {
            return Vec::new();
        }
        places.sort_by_key(|&at| self.lines[at].rank);
        let (shown, rest) = places.split_at_mut(room);
        shown.sort_unstable();
        let table = listing(self.headings, shown.iter().map(|&at| self.lines[at].cells.clone()));
        let tones = [None].into_iter().chain(shown.iter().map(|&at| Some(self.lines[at].tone)));
        let lines = table.lines().map(|line| line.trim_end().to_owned()).zip(tones);
        lines.chain(self.count(rest).map(|text| (text, None))).collect()
    }

    /// Such as `and 40 more: 10 rejected, 30 queued`.
    fn count(&self, places: &[usize]) -> Option<String> {
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for state in places.iter().map(|&at| &*self.lines[at].cells[1]) {
            match counts.iter_mut().find(|(counted, _)| *counted == state) {
                Some((_, count)) => *count += 1,
                None => counts.push((state, 1)),
            }
        }
        let counts: Vec<_> =
            counts.iter().map(|(state, count)| format!("{count} {state}")).collect();
        (!places.is_empty()).then(|| format!("and {} more: {}", places.len(), counts.join(", ")))
    }
}
