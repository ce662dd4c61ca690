//! The lines that show how a run is going.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use console::{Style, Term, truncate_str};
use rokade_report::stages::{self, Branch};
use rokade_report::text::{join, plain};
use rokade_report::{Board, Gauge, Overview, Tone, board};
use rokade_runs::{Run, State};

use crate::terminal;

/// Between lines in a log.
const LOG_INTERVAL: Duration = Duration::from_secs(5);
/// A table is logged after this many of those.
const TABLE_INTERVALS: u32 = 6;
const GAUGE_CELLS: usize = 31;
/// The columns of the LLR's line beside its gauge.
const GAUGE_LABELS: usize = 38;
/// The lines of a screen that a board leaves: the introduction, the two below it, and the cursor's.
const BESIDE_BOARD: usize = 5;

/// Lines that are redrawn on a terminal, or plain lines now and then in a log.
pub(super) struct Progress {
    terminal: Option<Term>,
    /// The lines that are on it.
    drawn: usize,
    logged: Instant,
    said: String,
    /// For each line of the board as it was last seen, whether it had ended.
    ended: Vec<bool>,
    /// The builds under way on this machine, if it plays.
    building: Option<Arc<AtomicUsize>>,
}

impl Progress {
    pub fn new(building: Option<Arc<AtomicUsize>>) -> Self {
        let terminal = Some(Term::buffered_stderr())
            .filter(|term| term.is_term() && !console::is_dumb() && !terminal::notes_are_json());
        let (drawn, said, ended) = Default::default();
        Self { terminal, drawn, logged: Instant::now(), said, ended, building }
    }

    pub fn show(&mut self, run: &Run) {
        let overview = Overview::of(run);
        let waiting_for = run.waiting_for().unwrap_or_default();
        let building = self.building.as_ref().is_some_and(|builds| builds.load(Relaxed) > 0);
        let status = match run.state {
            state if state.has_ended() => return,
            State::Paused => format!("paused; `rokade resume {}` goes on with it", run.id),
            _ if building => "building its engines".to_owned(),
            _ if !waiting_for.is_empty() => format!("waiting for {waiting_for}"),
            _ if overview.speed.is_empty() && run.tally.pairs() == 0 => "starting".to_owned(),
            _ => join([&overview.speed, &overview.outlook], "  "),
        };
        let line = plain(&join([&overview.played, &overview.elo, &status], "  "));
        let [_, place] = overview.gauge.bar();
        let board = board(run);
        if self.terminal.is_none() {
            board.iter().for_each(|board| self.log_ends(board));
        }
        if let Some(term) = &self.terminal {
            let height = usize::from(term.size().0).saturating_sub(BESIDE_BOARD);
            let width = usize::from(term.size().1).max(2) - 1;
            let cells = width.saturating_sub(GAUGE_LABELS).clamp(5, GAUGE_CELLS);
            let top = match overview.gauge {
                Gauge::Llr { llr, lower, upper } => {
                    let gauge = gauge(place, '─', cells);
                    format!("LLR {llr:>5.2}  reject {lower:.2} {gauge} {upper:.2} accept")
                }
                Gauge::Share(_) => gauge(place, '━', cells),
            };
            let rows = board.iter().flat_map(|board| board.excerpt(height));
            let fit = |(text, tone): (String, Option<Tone>)| {
                style(tone).apply_to(truncate_str(&text, width, "…")).to_string()
            };
            self.draw(&rows.chain([(top, None), (line, None)]).map(fit).collect::<Vec<_>>());
        } else if run.state == State::Paused
            || building
            || (!waiting_for.is_empty() && self.is_due())
        {
            self.say(&format!("Run {} is {status}", run.id));
        } else if self.is_due() {
            self.say(&match overview.gauge {
                Gauge::Llr { llr, lower, upper } => {
                    format!("LLR {llr:.2} ({lower:.2}, {upper:.2})  {line}")
                }
                Gauge::Share(_) => line,
            });
        }
    }

    /// A line for each branch, and one for the builds.
    pub fn show_branches(&mut self, branches: &[Branch]) {
        let building = self.building.as_ref().is_some_and(|builds| builds.load(Relaxed) > 0);
        if self.terminal.is_none() && self.logged.elapsed() < LOG_INTERVAL * TABLE_INTERVALS {
            return;
        }
        let table = stages::table(branches);
        let lines = table.lines().chain(building.then_some("Building engines")).map(plain);
        if let Some(term) = &self.terminal {
            let (height, width) =
                (usize::from(term.size().0), usize::from(term.size().1).max(2) - 1);
            let fit = |line: String| truncate_str(&line, width, "…").into_owned();
            self.draw(&lines.take(height.saturating_sub(1)).map(fit).collect::<Vec<_>>());
        } else {
            lines.for_each(|line| terminal::note(line.trim_end()));
            self.logged = Instant::now();
        }
    }

    /// A line for each change or variant that has ended since the last look.
    fn log_ends(&mut self, board: &Board) {
        let ended = board.lines.iter().map(|line| line.has_ended).collect();
        let before = std::mem::replace(&mut self.ended, ended);
        for (line, _) in board.lines.iter().zip(before).filter(|(it, had)| it.has_ended && !had) {
            terminal::note(&line.news);
        }
    }

    /// A line that stays, unless it was the last one.
    pub fn say(&mut self, text: &str) {
        if text != self.said {
            self.draw(&[]);
            terminal::note(text);
            (self.logged, self.said) = (Instant::now(), text.to_owned());
        }
    }

    /// Replaces the lines drawn before. The cursor rests below them, where an echoed ^C moves nothing.
    fn draw(&mut self, lines: &[String]) {
        let Some(term) = &self.terminal else { return };
        if let drawn @ 1.. = std::mem::replace(&mut self.drawn, lines.len()) {
            let _ = term.clear_line().and_then(|()| term.clear_last_lines(drawn));
        }
        let _ = lines.iter().try_for_each(|line| term.write_line(line));
        let _ = term.flush();
    }

    fn is_due(&self) -> bool {
        self.logged.elapsed() >= LOG_INTERVAL
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.draw(&[]);
    }
}

fn style(tone: Option<Tone>) -> Style {
    let style = Style::new().for_stderr();
    match tone {
        Some(Tone::Good) => style.green(),
        Some(Tone::Bad) => style.red(),
        Some(Tone::Calm | Tone::Wary) => style.dim(),
        Some(Tone::Busy) | None => style,
    }
}

/// A marker at `place`, from 0 to 1, with `filler` to its left.
fn gauge(place: f64, filler: char, cells: usize) -> String {
    let at = (place.clamp(0.0, 1.0) * (cells - 1) as f64).round() as usize;
    let cell = |cell: usize| {
        if cell == at {
            '●'
        } else if cell < at {
            filler
        } else {
            '─'
        }
    };
    format!("├{}┤", (0..cells).map(cell).collect::<String>())
}
