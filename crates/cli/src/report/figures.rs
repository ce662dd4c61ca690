//! The statistics of some pairs, in words and in JSON.

use rokade_proto::v1::{self, run_spec::Goal};
use rokade_stats::{Adjusted, Estimate, Interval, Penta, Sprt};
use serde_json::{Value, json};

pub(crate) struct Figures {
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

    pub fn of(run: &v1::Run) -> Self {
        let sprt = match goal(run) {
            Some(Goal::Sprt(goal)) => Sprt::try_from(&goal).ok(),
            _ => None,
        };
        let figures = Self::new(run.tally.clone().unwrap_or_default().to_penta(), sprt);
        if has_elo(run) {
            Self { concluded: run.state() == v1::RunState::Finished, ..figures }
        } else {
            Self { estimate: Estimate::of(&Penta::default()), ..figures }
        }
    }

    /// Such as `+12.3 ± 4.5`.
    pub fn elo(&self) -> String {
        with_margin(self.estimate.elo, self.estimate.elo_margin)
    }

    pub fn llr_text(&self) -> String {
        self.llr.map_or_else(|| "-".to_owned(), |llr| format!("{llr:.2}"))
    }

    fn adjusted(&self) -> Option<Adjusted> {
        self.sprt.filter(|_| self.concluded)?.adjusted(&self.penta)
    }

    /// The lines of a result block, each with its heading.
    pub fn rows(&self) -> Vec<[String; 2]> {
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

pub(crate) fn sprt_json(sprt: &Sprt) -> Value {
    json!({
        "model": sprt.model().to_string(),
        "bounds": [sprt.elo0(), sprt.elo1()],
        "alpha": sprt.alpha(),
        "beta": sprt.beta(),
        "llr_bounds": sprt.llr_bounds(),
    })
}

pub(super) fn goal(run: &v1::Run) -> Option<Goal> {
    run.spec.as_ref()?.goal.clone()
}

pub(super) fn kind(run: &v1::Run) -> &'static str {
    run.spec.as_ref().map_or("unknown", v1::RunSpec::kind)
}

/// Whether the run's tally measures dev against base.
pub(super) fn has_elo(run: &v1::Run) -> bool {
    matches!(goal(run), Some(Goal::Sprt(_) | Goal::Match(_)))
}

/// What the run counts.
pub(super) fn unit(run: &v1::Run) -> &'static str {
    if matches!(goal(run), Some(Goal::Datagen(_))) { "games" } else { "pairs" }
}

pub(super) fn games_per_pair(run: &v1::Run) -> f64 {
    if unit(run) == "games" { 1.0 } else { 2.0 }
}

/// Such as `[0, 5] nElo`.
pub(crate) fn bounds(sprt: &Sprt) -> String {
    format!("[{}, {}] {}", sprt.elo0(), sprt.elo1(), sprt.model().unit())
}

pub(super) fn with_margin(value: Option<f64>, margin: Option<f64>) -> String {
    match (value, margin) {
        (Some(value), Some(margin)) => format!("{value:+.1} ± {margin:.1}"),
        (Some(value), None) => format!("{value:+.1} ± ?"),
        (None, _) => "-".to_owned(),
    }
}

/// A protocol enum's name without its prefix, in lower case; `None` if it is unspecified.
pub(crate) fn word(name: &str, prefix: &str) -> Option<String> {
    name.strip_prefix(prefix).filter(|&word| word != "UNSPECIFIED").map(str::to_ascii_lowercase)
}

/// Seconds since 1970 in RFC 3339.
pub(crate) fn timestamp(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// The least and the greatest factor by which its workers' wall clocks were scaled.
pub(super) fn clock_factors(run: &v1::Run) -> Option<[f64; 2]> {
    let scaling = run.clock_scaling?;
    Some(
        [scaling.least_permille, scaling.most_permille]
            .map(|permille| f64::from(permille) / 1000.0),
    )
}
