//! The statistics of some pairs, in words and in JSON.

use rokade_runs::kinds::Seating;
use rokade_runs::{Run, State};
use rokade_stats::{Adjusted, Estimate, Interval, Penta, Sprt};
use serde_json::{Value, json};

use crate::text::Row;

pub struct Figures {
    pub penta: Penta,
    pub sprt: Option<Sprt>,
    pub estimate: Estimate,
    pub llr: Option<f64>,
    /// The test ended by its own rule with these pairs.
    concluded: bool,
}

impl Figures {
    pub fn new(penta: Penta, sprt: Option<Sprt>) -> Self {
        let llr = sprt.and_then(|sprt| sprt.llr(&penta));
        Self { penta, sprt, estimate: Estimate::of(&penta), llr, concluded: false }
    }

    pub fn of(run: &Run) -> Self {
        let figures = Self::new(run.tally.penta, run.spec.goal.sprt());
        if has_elo(run) {
            Self { concluded: run.state == State::Finished, ..figures }
        } else {
            Self { estimate: Estimate::of(&Penta::default()), ..figures }
        }
    }

    /// Such as `+12.3 ± 4.5`.
    pub fn elo(&self) -> String {
        with_margin(self.estimate.elo, self.estimate.elo_margin)
    }

    pub(crate) fn llr_text(&self) -> String {
        self.llr.map_or_else(|| "-".to_owned(), |llr| format!("{llr:.2}"))
    }

    fn adjusted(&self) -> Option<Adjusted> {
        self.sprt.filter(|_| self.concluded)?.adjusted(&self.penta)
    }

    /// The lines of a result block, each with its heading.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        if let Some(sprt) = self.sprt {
            let ((lower, upper), llr) = (sprt.llr_bounds(), self.llr_text());
            rows.push([
                "LLR".into(),
                format!("{llr} ({lower:.2}, {upper:.2}) for {}", bounds(&sprt)),
            ]);
        }
        let Estimate { nelo, nelo_margin, los, .. } = self.estimate;
        let elo = match los {
            Some(los) => {
                let nelo = with_margin(nelo, nelo_margin);
                format!("{} (95%), nElo {nelo}, LOS {:.1}%", self.elo(), los * 100.0)
            }
            None => self.elo(),
        };
        rows.push(["Elo".into(), elo]);
        if let Some(Interval { value, low, high, .. }) = self.adjusted().and_then(|it| it.elo) {
            let text =
                format!("{value:+.1} ({low:+.1} to {high:+.1}), allowing for the stopping rule");
            rows.push([String::new(), text]);
        }
        rows.push(["Pairs".into(), format!("{} {:?}", self.penta.pairs(), self.penta.counts())]);
        rows
    }

    pub fn json(&self) -> Value {
        let adjusted = self.adjusted().map(|Adjusted { elo, nelo, .. }| {
            json!({
                "elo": elo.map(|elo| elo.value),
                "elo_interval": elo.map(|elo| [elo.low, elo.high]),
                "nelo": nelo.value,
                "nelo_interval": [nelo.low, nelo.high],
            })
        });
        json!({
            "pairs": self.penta.pairs(),
            "penta": self.penta.counts(),
            "llr": self.llr,
            "elo": self.estimate.elo,
            "elo_margin": self.estimate.elo_margin,
            "nelo": self.estimate.nelo,
            "nelo_margin": self.estimate.nelo_margin,
            "los": self.estimate.los,
            "adjusted": adjusted,
            "sprt": self.sprt.as_ref().map(sprt_json),
        })
    }
}

/// Whether the run's tally measures dev against base.
pub(crate) fn has_elo(run: &Run) -> bool {
    run.spec.goal.seating() == Seating::DevAgainstBase
}

/// Such as `[0, 5] nElo`.
pub fn bounds(sprt: &Sprt) -> String {
    format!("[{}, {}] {}", sprt.elo0(), sprt.elo1(), sprt.model().unit())
}

pub(crate) fn with_margin(value: Option<f64>, margin: Option<f64>) -> String {
    match (value, margin) {
        (Some(value), Some(margin)) => format!("{value:+.1} ± {margin:.1}"),
        (Some(value), None) => format!("{value:+.1} ± ?"),
        (None, _) => "-".to_owned(),
    }
}

pub fn sprt_json(sprt: &Sprt) -> Value {
    json!({
        "model": sprt.model().to_string(),
        "bounds": [sprt.elo0(), sprt.elo1()],
        "alpha": sprt.alpha(),
        "beta": sprt.beta(),
        "llr_bounds": sprt.llr_bounds(),
    })
}
