//! The list of runs.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};
use rokade_report::text::join;
use rokade_report::{Overview, Tone};
use rokade_runs::{Run, State as RunState};

use super::state::State;
use super::style::{gauge, rule, spread, toned};

/// One line of the list.
#[derive(Clone, Copy, PartialEq)]
enum Row {
    Blank,
    Heading(&'static str, usize),
    /// The first of the two lines of the run in this place.
    Run(usize),
    Figures(usize),
}

pub(super) fn draw(state: &mut State, area: Rect, buffer: &mut Buffer) {
    let (cursor, height) = (state.cursor(), usize::from(area.height));
    let Some(runs) = &state.runs else { return };
    if runs.is_empty() {
        let text = "\nNo runs yet. Start one in another terminal, such as:\n\n  \
                    rokade sprt --set material.knight.eg=200 --nodes 1000";
        return Paragraph::new(text).render(area, buffer);
    }
    let rows = rows(runs);
    let at = rows.iter().position(|&row| Some(row) == cursor.map(Row::Run)).unwrap_or(0);
    let lowest = at.saturating_sub(2).min(rows.len().saturating_sub(height));
    state.list_top = state.list_top.min(lowest).max((at + 2).saturating_sub(height));
    let digits = runs.iter().map(|run| run.id.0).max().unwrap_or(0).to_string().len();
    let mut lines = Vec::new();
    for &row in rows.iter().skip(state.list_top).take(height) {
        match row {
            Row::Heading(title, count) => lines.push(rule(title, &count.to_string(), area.width)),
            Row::Run(place) => {
                lines.extend(entry(&runs[place], Some(place) == cursor, digits, area.width))
            }
            Row::Figures(_) if !lines.is_empty() => {}
            Row::Figures(_) | Row::Blank => lines.push(Line::default()),
        }
    }
    Paragraph::new(lines).render(area, buffer);
}

fn rows(runs: &[Run]) -> Vec<Row> {
    let is_active = |run: &Run| run.state.is_active();
    let (mut rows, mut places) = (Vec::new(), 0..);
    for group in runs.chunk_by(|a, b| is_active(a) == is_active(b)) {
        let title = if is_active(&group[0]) { "Running and queued" } else { "Recent" };
        rows.extend([Row::Blank, Row::Heading(title, group.len())]);
        let places = places.by_ref().take(group.len());
        rows.extend(places.flat_map(|place| [Row::Run(place), Row::Figures(place)]));
    }
    rows
}

fn entry(run: &Run, selected: bool, digits: usize, width: u16) -> [Line<'static>; 2] {
    let overview = Overview::of(run);
    let marker = || toned(if selected { "▌" } else { " " }, Tone::Busy);
    let state = toned(format!("{:<9} ", overview.state), overview.tone);
    let start = vec![marker(), format!("{:>digits$} ", run.id.0).bold(), state];
    let user = if width >= 98 { &*overview.user } else { "" };
    let facts = join([overview.kind, user, &overview.played, &overview.speed], " · ");
    let title = if selected { overview.title.bold() } else { overview.title.into() };
    let first = spread(start, title, facts.dim(), width);

    let mut start = vec![marker(), " ".repeat(digits + 1).into()];
    start.extend(gauge(overview.gauge, usize::from(width.saturating_sub(56) / 2).clamp(5, 41) | 1));
    start.push(format!("  {:<9}  ", overview.gauge.reading()).into());
    let outlook = match run.state {
        RunState::Running if !overview.speed.is_empty() => Span::raw(overview.outlook),
        RunState::Finished | RunState::Stopped if !run.flagged => overview.outlook.dim(),
        RunState::Failed => toned(overview.outlook, Tone::Bad),
        _ => toned(overview.outlook, Tone::Wary),
    };
    [first, spread(start, overview.elo.into(), outlook, width)]
}
