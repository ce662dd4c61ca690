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

/// The lines that a run takes.
const RUN_LINES: usize = 3;

/// The two parts of the list scroll apart, so that the active runs stay in view.
pub(super) fn draw(state: &mut State, area: Rect, buffer: &mut Buffer) {
    let (cursor, height) = (state.cursor(), usize::from(area.height));
    let Some(runs) = &state.runs else { return };
    if runs.is_empty() {
        let text = "\nNo runs yet. Start one in another terminal, such as:\n\n  \
                    rokade sprt --set material.knight.eg=200 --nodes 1000";
        return Paragraph::new(text).render(area, buffer);
    }
    let (active, recent): (Vec<_>, Vec<_>) =
        (0..runs.len()).partition(|&place| runs[place].state.is_active());
    let parts = [("Running and queued", active), ("Recent", recent)];
    let headings = parts.iter().filter(|(_, places)| !places.is_empty()).count();
    let room = height.saturating_sub(headings) / RUN_LINES;
    let is_in_recent = cursor.is_some_and(|place| parts[1].1.contains(&place));
    let for_recent = parts[1].1.len().min(if is_in_recent { (room / 3).max(1) } else { 0 });
    let for_active = parts[0].1.len().min(room.saturating_sub(for_recent));
    let digits = runs.iter().map(|run| run.id.0).max().unwrap_or(0).to_string().len();
    let mut lines = Vec::new();
    let shares = [for_active, room - for_active];
    for (((title, places), most), top) in parts.iter().zip(shares).zip(&mut state.list_tops) {
        let (all, at) = (places.len(), places.iter().position(|&place| Some(place) == cursor));
        let lowest = at.map_or(0, |at| at.min(*top)).min(all.saturating_sub(most));
        *top = lowest.max(at.map_or(0, |at| (at + 1).saturating_sub(most))).min(all);
        let shown = &places[*top..all.min(*top + most)];
        let count = match shown.len() {
            count if count == all || count == 0 => all.to_string(),
            count => format!("{} to {} of {all}", *top + 1, *top + count),
        };
        lines.extend((all > 0).then(|| rule(title, &count, area.width)));
        let entry =
            |&at: &usize| entry(&runs[at], Some(at) == cursor, digits, area.width, state.now);
        lines.extend(shown.iter().flat_map(entry));
    }
    Paragraph::new(lines).render(area, buffer);
}

fn entry(
    run: &Run,
    selected: bool,
    digits: usize,
    width: u16,
    now: i64,
) -> [Line<'static>; RUN_LINES] {
    let overview = Overview::of(run);
    let marker = || toned(if selected { "▌" } else { " " }, Tone::Busy);
    let state = toned(format!("{:<9} ", overview.state), overview.tone);
    let start = vec![marker(), format!("{:>digits$} ", run.id.0).bold(), state];
    let facts = join([overview.kind, &overview.played, &overview.speed], " · ");
    let title = if selected { overview.title.as_str().bold() } else { Span::raw(&overview.title) };
    let first = spread(start, title, facts.dim(), width);

    let (tested, indent) = (&overview.tested, || vec![marker(), " ".repeat(digits + 1).into()]);
    let mut start = indent();
    start.extend((tested.forfeits > 0).then(|| toned(tested.forfeits_text() + " ", Tone::Bad)));
    let origin = format!("{} · {} ago", overview.user, tested.age(now));
    let second = spread(start, tested.line().dim(), origin.dim(), width);

    let mut start = indent();
    start.extend(gauge(&overview, usize::from(width.saturating_sub(56) / 2).clamp(5, 41) | 1));
    start.push(format!("  {:<9}  ", overview.gauge.reading()).into());
    let outlook = match run.state {
        RunState::Running if !overview.speed.is_empty() => Span::raw(overview.outlook),
        RunState::Finished | RunState::Stopped if !run.flagged => overview.outlook.dim(),
        RunState::Failed => toned(overview.outlook, Tone::Bad),
        _ => toned(overview.outlook, Tone::Wary),
    };
    [first, second, spread(start, overview.elo.into(), outlook, width)]
}
