//! A run, and the fleet, in the few words that the dashboard and the pages have room for.

use rokade_runs::{Fleet, Run, RunId, State, Verdict};

use crate::figures::{Figures, has_elo};
use crate::result::{explanation, status, title};
use crate::tested::Tested;
use crate::text::{counted, join, plain};
use crate::time_left::{pairs_left, seconds_left, speed, speed_text, time_left_text};
use crate::tone::Tone;
use crate::{kinds, shared};

#[derive(Clone, Copy)]
pub enum Gauge {
    /// A test's LLR between its bounds.
    Llr { llr: f64, lower: f64, upper: f64 },
    /// The share of any other run that is played.
    Share(f64),
}

impl Gauge {
    /// Where its bar starts and ends, each from 0 to 1.
    pub fn bar(self) -> [f64; 2] {
        match self {
            Self::Llr { llr, lower, upper } => [0.0, llr].map(|x| (x - lower) / (upper - lower)),
            Self::Share(share) => [0.0, share],
        }
        .map(|place| place.clamp(0.0, 1.0))
    }

    /// Only a run that may still succeed, or has, looks as if it did.
    fn tone(self, run: &Run) -> Tone {
        let is_idle = run.state == State::Stopped || run.tally.pairs() == 0;
        match self {
            _ if run.state == State::Failed => Tone::Bad,
            Self::Llr { .. } if is_idle || run.verdict == Some(Verdict::Inconclusive) => Tone::Calm,
            Self::Llr { llr, .. } if llr < 0.0 => Tone::Bad,
            Self::Llr { .. } => Tone::Good,
            Self::Share(_) => Tone::Busy,
        }
    }

    /// Such as `LLR 1.23` or `45%`.
    pub fn reading(self) -> String {
        match self {
            Self::Llr { llr, .. } => format!("LLR {:.2}", (100.0 * llr).round() / 100.0 + 0.0),
            Self::Share(share) => format!("{:.0}%", (100.0 * share).floor()),
        }
    }
}

/// Its texts are safe for a terminal, and empty where there is nothing to say.
pub struct Overview {
    pub title: String,
    pub kind: &'static str,
    pub user: String,
    /// Its verdict, or else its state.
    pub state: &'static str,
    pub tone: Tone,
    pub gauge: Gauge,
    pub gauge_tone: Tone,
    pub has_failed: bool,
    pub tested: Tested,
    pub played: String,
    pub elo: String,
    pub speed: String,
    /// The time that is left, or what it waits for, or why it ended.
    pub outlook: String,
}

impl Overview {
    pub fn of(run: &Run) -> Self {
        let (figures, finished) = (Figures::of(run), run.state == State::Finished);
        let pairs = figures.penta.pairs();
        let gauge = match figures.sprt.map(|sprt| sprt.llr_bounds()) {
            Some((lower, upper)) => Gauge::Llr { llr: figures.llr.unwrap_or(0.0), lower, upper },
            None if finished => Gauge::Share(1.0),
            None => Gauge::Share(match (&run.batch, pairs_left(run, &figures)) {
                (Some(batch), _) => f64::from(batch.ended) / f64::from(batch.changes.max(1)),
                (None, Some([left, _])) => pairs as f64 / (pairs as f64 + left).max(1.0),
                (None, None) => 0.0,
            }),
        };
        let elo = match kinds::of(run).standing(run) {
            _ if pairs == 0 => String::new(),
            Some(standing) => standing,
            None if has_elo(run) => format!("Elo {}", figures.elo()),
            None => String::new(),
        };
        let outlook = seconds_left(run, &figures).map_or_else(|| explanation(run), time_left_text);
        let flag = if run.flagged { "flagged: a worker of it is quarantined" } else { "" };
        let played = counted(pairs, run.spec.goal.unit().plural().trim_end_matches('s'));
        Self {
            title: plain(&title(run)),
            kind: run.spec.goal.name(),
            user: plain(&run.user),
            state: status(run),
            tone: if run.flagged { Tone::Wary } else { Tone::of(run.state, run.verdict) },
            gauge,
            gauge_tone: gauge.tone(run),
            has_failed: run.state == State::Failed,
            tested: Tested::of(run),
            played: join([played, shared::company(run).unwrap_or_default()], " "),
            elo: plain(&elo),
            speed: speed(run).map(speed_text).unwrap_or_default(),
            outlook: plain(&join([flag, &outlook], "; ")),
        }
    }

    /// All of it on one line, for a log.
    pub fn line(&self, id: RunId) -> String {
        let gauge = match self.gauge {
            Gauge::Llr { lower, upper, .. } => {
                format!("{} ({lower:.2}, {upper:.2})", self.gauge.reading())
            }
            Gauge::Share(_) => self.gauge.reading(),
        };
        let Self { kind, state, played, elo, speed, outlook, title, tested, user, .. } = self;
        let (start, forfeits) = (format!("Run {id} {kind} {state}"), tested.forfeits_text());
        let about = format!("{title} ({}, by {user})", tested.line());
        join([&start, &gauge, elo, played, &forfeits, speed, outlook, &about], "  ")
    }
}

/// The worst that can be said of the fleet.
pub fn health(fleet: &Fleet) -> (String, Tone) {
    if let Some(error) = &fleet.storage_error {
        (plain(error), Tone::Bad)
    } else if fleet.quarantined > 0 {
        (format!("{} quarantined", fleet.quarantined), Tone::Wary)
    } else if fleet.undelivered > 0 {
        (format!("{} for the webhook", fleet.undelivered), Tone::Wary)
    } else if fleet.workers == 0 {
        ("nobody plays".to_owned(), Tone::Calm)
    } else {
        ("healthy".to_owned(), Tone::Good)
    }
}
