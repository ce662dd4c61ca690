//! The line that shows how a run is going.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use console::{Term, truncate_str};
use indicatif::HumanDuration;
use rokade_proto::v1::{self, RunState, run_spec::Goal};

use super::figures::{Figures, games_per_pair, goal, has_elo, unit};
use super::standings::Standings;
use crate::terminal::{self, plain};

/// Between lines in a log.
const LOG_INTERVAL: Duration = Duration::from_secs(5);
const GAUGE_CELLS: usize = 31;
/// The columns of the LLR's line beside its gauge.
const GAUGE_LABELS: usize = 38;

/// Two lines that are redrawn on a terminal, or plain lines now and then in a log.
pub(crate) struct Progress {
    terminal: Option<Term>,
    drawn: bool,
    logged: Instant,
    said: String,
    /// The builds under way on this machine, if it plays.
    building: Option<Arc<AtomicUsize>>,
}

impl Progress {
    pub fn new(building: Option<Arc<AtomicUsize>>) -> Self {
        let terminal =
            Some(Term::buffered_stderr()).filter(|term| term.is_term() && !console::is_dumb());
        Self { terminal, drawn: false, logged: Instant::now(), said: String::new(), building }
    }

    pub fn show(&mut self, run: &v1::Run) {
        let figures = Figures::of(run);
        let waiting_for = run.activity.as_ref().map_or("", |activity| &activity.waiting_for);
        let building = self.building.as_ref().is_some_and(|builds| builds.load(Relaxed) > 0);
        let status = match run.state() {
            state if state.has_ended() => return,
            RunState::Paused => format!("paused; `rokade resume {}` goes on with it", run.id),
            _ if building => "building its engines".to_owned(),
            _ if !waiting_for.is_empty() => format!("waiting for {waiting_for}"),
            _ => pace(run, &figures),
        };
        let elo = match Standings::of(run) {
            Some(standings) => standings.summary(),
            None if has_elo(run) => format!("Elo {}", figures.elo()),
            None => String::new(),
        };
        let parts = [format!("{} {}", figures.penta.pairs(), unit(run)), elo, status.clone()];
        let line = plain(
            &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  "),
        );
        let llr = figures.sprt.map(|sprt| (figures.llr_text(), sprt.llr_bounds()));
        if let Some(term) = &self.terminal {
            let width = usize::from(term.size().1).max(2) - 1;
            let cells = width.saturating_sub(GAUGE_LABELS).clamp(5, GAUGE_CELLS);
            let top = match (llr, pairs_left(run, &figures)) {
                (Some((llr, (lower, upper))), _) => {
                    let place = (figures.llr.unwrap_or(0.0) - lower) / (upper - lower);
                    format!(
                        "LLR {llr:>5}  reject {lower:.2} {} {upper:.2} accept",
                        gauge(place, '─', cells)
                    )
                }
                (None, left) => {
                    let done = figures.penta.pairs() as f64;
                    gauge(left.map_or(0.0, |left| done / (done + left).max(1.0)), '━', cells)
                }
            };
            self.draw(Some([&top, &line].map(|text| truncate_str(text, width, "…").into_owned())));
        } else if run.state() == RunState::Paused
            || building
            || (!waiting_for.is_empty() && self.is_due())
        {
            self.say(&format!("Run {} is {status}", run.id));
        } else if self.is_due() {
            let llr =
                llr.map(|(llr, (lower, upper))| format!("LLR {llr} ({lower:.2}, {upper:.2})  "));
            self.say(&(llr.unwrap_or_default() + &line));
        }
    }

    /// A line that stays, unless it was the last one.
    pub fn say(&mut self, text: &str) {
        if text != self.said {
            self.draw(None);
            terminal::note(text);
            (self.logged, self.said) = (Instant::now(), text.to_owned());
        }
    }

    /// Replaces the lines drawn before. The cursor rests below them, where an echoed ^C moves nothing.
    fn draw(&mut self, lines: Option<[String; 2]>) {
        let Some(term) = &self.terminal else { return };
        if std::mem::replace(&mut self.drawn, lines.is_some()) {
            let _ = term.clear_line().and_then(|()| term.clear_last_lines(2));
        }
        let _ = lines.iter().flatten().try_for_each(|line| term.write_line(line));
        let _ = term.flush();
    }

    fn is_due(&self) -> bool {
        self.logged.elapsed() >= LOG_INTERVAL
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.draw(None);
    }
}

/// A marker at `place`, from 0 to 1, with `trail` to its left.
fn gauge(place: f64, trail: char, cells: usize) -> String {
    let at = (place.clamp(0.0, 1.0) * (cells - 1) as f64).round() as usize;
    let cell = |cell: usize| {
        if cell == at {
            '●'
        } else if cell < at {
            trail
        } else {
            '─'
        }
    };
    format!("├{}┤", (0..cells).map(cell).collect::<String>())
}

fn pace(run: &v1::Run, figures: &Figures) -> String {
    let speed = run.activity.as_ref().map_or(0.0, |activity| activity.games_per_second);
    if speed <= 0.0 {
        return if figures.penta.pairs() == 0 { "starting" } else { "" }.to_owned();
    }
    let left = pairs_left(run, figures)
        .and_then(|left| Duration::try_from_secs_f64(games_per_pair(run) * left / speed).ok());
    let left = left
        .map(|left| format!("  about {} left", HumanDuration(left.max(Duration::from_secs(1)))));
    let digits = if speed < 10.0 { 2 } else { 0 };
    format!("{speed:.digits$} games/s{}", left.unwrap_or_default())
}

fn pairs_left(run: &v1::Run, figures: &Figures) -> Option<f64> {
    let played = figures.penta.pairs() as f64;
    let (limit, expected) = match goal(run)? {
        Goal::Sprt(goal) => (goal.max_pairs, figures.sprt?.remaining_pairs(&figures.penta)),
        Goal::Match(goal) => {
            // An error bar shrinks with the square root of the pairs.
            let ratio =
                figures.estimate.elo_margin.zip(goal.margin).map(|(now, wanted)| now / wanted);
            (goal.pairs, ratio.map(|ratio| played * (ratio * ratio - 1.0)))
        }
        _ => (run.spec.as_ref()?.pair_limit(), None),
    };
    let to_limit = limit.map(|limit| limit as f64 - played);
    to_limit.into_iter().chain(expected).reduce(f64::min).map(|left| left.max(0.0))
}
