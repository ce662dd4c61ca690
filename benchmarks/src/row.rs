//! What the benchmarks give: the rows of a table.

use anyhow::Result;

pub struct Row {
    pub measure: String,
    pub result: String,
    pub detail: String,
    /// What is held against another build's.
    pub figure: Option<Figure>,
}

pub struct Figure {
    pub value: f64,
    pub unit: &'static str,
    pub more_is_better: bool,
}

impl Row {
    pub fn new(measure: impl Into<String>, result: String, detail: String) -> Self {
        Self { measure: measure.into(), result, detail, figure: None }
    }

    /// A row that is only ever compared with another build's.
    pub fn named(measure: impl Into<String>) -> Self {
        Self::new(measure, String::new(), String::new())
    }

    /// With a figure of which more is better.
    pub fn speed(self, value: f64, unit: &'static str) -> Self {
        Self { figure: Some(Figure { value, unit, more_is_better: true }), ..self }
    }

    /// With a figure of which less is better.
    pub fn cost(self, value: f64, unit: &'static str) -> Self {
        Self { figure: Some(Figure { value, unit, more_is_better: false }), ..self }
    }
}

/// Two figures that were measured one after the other.
#[derive(Clone, Copy)]
pub struct Duel {
    ours: f64,
    theirs: f64,
}

impl Duel {
    /// The round with the median ratio.
    pub fn median(rounds: u32, round: impl Fn() -> Result<(f64, f64)>) -> Result<Self> {
        Ok(Self::median_of((0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?))
    }

    pub fn median_of(rounds: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut all: Vec<_> =
            rounds.into_iter().map(|(ours, theirs)| Self { ours, theirs }).collect();
        all.sort_by(|a, b| (a.ours / a.theirs).total_cmp(&(b.ours / b.theirs)));
        all[(all.len() - 1) / 2]
    }

    /// A row whose detail gives both figures in multiples of `scale`.
    pub fn row(self, measure: impl Into<String>, scale: f64, unit: &str) -> Row {
        let detail = format!("{:.2} against {:.2} {unit}", self.ours / scale, self.theirs / scale);
        Row::new(measure, format!("{:.2}×", self.ours / self.theirs), detail)
    }
}
