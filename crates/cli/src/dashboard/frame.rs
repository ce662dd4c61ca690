//! What is around every view: the fleet above, and keys and messages below.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use rokade_report::text::{counted, plain};
use rokade_report::{Tone, health, speed_text};

use super::state::State;
use super::style::{cut, meter, spread, toned};
use super::{overview, run_view};

const LEAST_SIZE: (u16, u16) = (60, 12);

pub(super) fn draw(frame: &mut Frame<'_>, state: &mut State) {
    let (area, (width, height)) = (frame.area(), LEAST_SIZE);
    state.cramped = area.width < width || area.height < height;
    if state.cramped {
        let advice = format!("Make the window {width}×{height} or more; q quits.");
        return frame.render_widget(Paragraph::new(advice).wrap(Wrap { trim: true }), area);
    }
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [top, body, bottom] = Layout::vertical(rows).areas(area.inner(Margin::new(1, 0)));
    frame.render_widget(header(state, top.width), top);
    match state.open {
        Some(_) => run_view::draw(state, body, frame.buffer_mut()),
        None => overview::draw(state, body, frame.buffer_mut()),
    }
    frame.render_widget(footer(state, bottom.width), bottom);
    if !state.colour {
        for cell in &mut frame.buffer_mut().content {
            cell.set_fg(Color::Reset).set_bg(Color::Reset);
        }
    }
}

fn header(state: &State, width: u16) -> Line<'static> {
    let (fleet, mut start) = (&state.fleet, vec![" Rokade ".bold().reversed(), " ".into()]);
    if let Some(cause) = &state.outage {
        let text = format!("Reconnecting: {}", plain(cause));
        return spread(start, toned(text, Tone::Bad).bold(), Span::default(), width);
    }
    let (health, tone) = health(fleet);
    if tone != Tone::Bad {
        start.push(format!("{}  ", counted(fleet.workers.into(), "worker")).into());
        start.extend(meter(fleet.busy_cores as f64 / fleet.cores.max(1) as f64, Tone::Busy, 8));
        let speed = speed_text(fleet.games_per_second);
        start.push(format!(" {}/{} cores  {speed}  ", fleet.busy_cores, fleet.cores).into());
    }
    let used: usize = start.iter().map(Span::width).sum();
    let has_room = used + health.len() + 2 + state.place.len() <= width.into();
    let place = if has_room { &*state.place } else { "" };
    spread(start, toned(health, tone), place.dim(), width)
}

fn footer(state: &State, width: u16) -> Line<'static> {
    if let Some(id) = state.stopping {
        let question = format!("Stop run {id} without a verdict? Only y stops it.");
        return toned(question, Tone::Wary).bold().into();
    }
    if let Some((message, tone)) = &state.message {
        return toned(cut(message, width.into()), *tone).into();
    }
    let moves = match state.open {
        Some(_) if state.zoomed => &[("↑↓", "scroll"), ("tab", "plots"), ("esc", "runs")][..],
        Some(_) => &[("↑↓", "scroll"), ("tab", "lists"), ("esc", "runs")],
        None => &[("↑↓", "move"), ("enter", "open")],
    };
    let controls = [("p", "pause"), ("r", "resume"), ("s", "stop"), ("q", "quit")];
    let hint = |&(key, does): &(&'static str, &str)| [key.bold(), format!(" {does}  ").dim()];
    let from = |first| moves[first..].iter().chain(&controls).flat_map(hint).collect::<Line<'_>>();
    let fitting = (0..=moves.len()).map(from).find(|line| line.width() <= usize::from(width) + 2);
    fitting.unwrap_or_default()
}
