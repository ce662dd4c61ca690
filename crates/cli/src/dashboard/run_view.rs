//! One run: its figures, its plots, and lists of its setting and its workers.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};
use rokade_report::text::{join, plain};
use rokade_report::{self as report, Board, Overview, Plot, Tone, breakdown};
use rokade_runs::{Run, RunDetail};
use unicode_width::UnicodeWidthStr;

use super::charts;
use super::state::State;
use super::style::{cut, fitted, panel, spread, toned};

/// The least columns and lines of each of a tune's plots.
const SMALL_PLOT: (u16, u16) = (38, 4);
const HEADING_WIDTH: usize = 9;

pub(super) fn draw(state: &mut State, area: Rect, buffer: &mut Buffer) {
    let Some((detail, run)) = state.detail.as_ref().map(|it| (it, &it.run)) else {
        return;
    };
    let head = head(run, area.width);
    let [top, body] = Layout::vertical([Length(head.len() as u16), Fill(1)]).areas(area);
    Paragraph::new(head).render(top, buffer);
    if state.zoomed {
        return lists(run, detail, &mut state.scroll, body, buffer);
    }
    let for_lists = if body.height < 15 { 0 } else { (body.height / 3).max(5) };
    let [middle, bottom] = Layout::vertical([Fill(1), Length(for_lists)]).areas(body);
    if detail.tune.is_some() {
        parameters(&report::plots(detail), &mut state.scroll, middle, buffer);
        lists(run, detail, &mut 0, bottom, buffer);
    } else if let Some(board) = report::board(run) {
        changes(&board, &mut state.scroll, middle, buffer);
        lists(run, detail, &mut 0, bottom, buffer);
    } else {
        results(run, detail, middle, buffer);
        lists(run, detail, &mut state.scroll, bottom, buffer);
    }
}

fn head(run: &Run, width: u16) -> Vec<Line<'static>> {
    let overview = Overview::of(run);
    let start = vec![
        format!("Run {} ", run.id).bold(),
        toned(format!("{}  ", overview.state), overview.tone),
    ];
    let speed = if width >= 78 { &*overview.speed } else { "" };
    let pace = Span::raw(join([speed, &overview.outlook], " · "));
    let mut lines = vec![spread(start, overview.title.bold(), pace, width)];
    let warnings = run.warnings.iter().take(1).map(|text| ["Warning".to_owned(), text.clone()]);
    // The pentanomial has its bars.
    let findings = report::findings(run).into_iter().filter(|[heading, _]| heading != "Pairs");
    let rows = findings.take(6).chain(warnings);
    lines.extend(
        rows.map(|[heading, text]| headed(&heading, cut(&plain(&text), text_width(width)))),
    );
    lines
}

fn text_width(width: u16) -> usize {
    usize::from(width).saturating_sub(HEADING_WIDTH)
}

fn headed(heading: &str, text: String) -> Line<'static> {
    let tone = if matches!(heading, "Warning" | "Forfeits") { Tone::Wary } else { Tone::Calm };
    vec![toned(fitted(heading, HEADING_WIDTH), tone), text.into()].into()
}

/// A plot or the ratings, and beside that the scores and the endings.
fn results(run: &Run, detail: &RunDetail, area: Rect, buffer: &mut Buffer) {
    let [main, side] =
        Layout::horizontal([Fill(1), Length(side_width(area))]).spacing(2).areas(area);
    let ((title, scores), endings) = (breakdown::scores(run), breakdown::endings(detail));
    let [mut for_scores, mut for_endings] = Layout::vertical([Length(6), Fill(1)]).areas(side);
    if let Some(plot) = report::plots(detail).first() {
        charts::plot(plot, &format!("over {}", Overview::of(run).played), main, buffer);
    } else if let Some(table) = report::rating_table(run) {
        let lines = (table.lines().count() as u16 + 1).min(area.height);
        let [top, rest] = Layout::vertical([Length(lines), Fill(1)]).areas(area);
        Paragraph::new(table)
            .render(panel("Ratings", &Overview::of(run).played, top, buffer), buffer);
        // A tournament's scores would mix its players.
        (for_scores, for_endings) = (Rect::default(), rest);
    } else {
        (for_scores, for_endings) = (side, main);
    }
    charts::bars(title, &scores, for_scores, buffer);
    charts::bars("How games ended", &endings, for_endings, buffer);
}

/// A batch's changes or a race's variants, from the line `first` on.
fn changes(board: &Board, first: &mut usize, area: Rect, buffer: &mut Buffer) {
    let (all, height) = (board.lines.len(), usize::from(area.height).saturating_sub(2));
    *first = (*first).min(all.saturating_sub(height));
    let note = format!("{} to {} of {all}", *first + 1, all.min(*first + height));
    let area = panel(board.title, if all > height { &note } else { "" }, area, buffer);
    let table = board.table();
    let mut texts = table.lines().map(|text| cut(text.trim_end(), area.width.into()));
    let headings = Line::from(texts.next().unwrap_or_default().dim());
    let rows = texts.zip(&board.lines).map(|(text, line)| toned(text, line.tone).into());
    let lines: Vec<_> = [headings].into_iter().chain(rows.skip(*first).take(height)).collect();
    Paragraph::new(lines).render(area, buffer);
}

fn side_width(area: Rect) -> u16 {
    (area.width * 2 / 5).min(60)
}

/// A grid of plots, from the row `first` on.
fn parameters(plots: &[Plot], first: &mut usize, area: Rect, buffer: &mut Buffer) {
    let columns =
        usize::from((area.width + 2) / (SMALL_PLOT.0 + 2)).clamp(1, 3).min(plots.len().max(1));
    let needed = plots.len().div_ceil(columns);
    let rows = usize::from(area.height / SMALL_PLOT.1).min(needed).max(1);
    *first = (*first).min(needed.saturating_sub(rows));
    let lines = Layout::vertical(vec![Fill(1); rows]).split(area);
    let across = Layout::horizontal(vec![Fill(1); columns]).spacing(2);
    let cells = lines.iter().flat_map(|&line| across.split(line).to_vec());
    for (cell, plot) in cells.zip(plots.iter().skip(*first * columns)) {
        charts::plot(plot, &plot.caption, cell, buffer);
    }
    if rows < needed {
        let (from, to) = (*first * columns + 1, plots.len().min((*first + rows) * columns));
        let above = Rect { y: area.y.saturating_sub(1), height: 1, ..area };
        Line::from(format!(" {from} to {to} of {} parameters", plots.len()))
            .right_aligned()
            .render(above, buffer);
    }
}

/// The setting and the workers side by side, from the line `first` on.
fn lists(run: &Run, detail: &RunDetail, first: &mut usize, area: Rect, buffer: &mut Buffer) {
    let [left, right] =
        Layout::horizontal([Fill(1), Length(side_width(area))]).spacing(2).areas(area);
    let (setting, workers) = (setting(run, left.width), workers(detail, right.width));
    let height = usize::from(area.height).saturating_sub(1);
    *first = (*first).min(setting.len().max(workers.len()).saturating_sub(height));
    let title = format!("Workers ({})", detail.contributors);
    for (title, lines, area) in [("Setting", setting, left), (&*title, workers, right)] {
        let skipped = (*first).min(lines.len().saturating_sub(height));
        let hidden = lines.len().saturating_sub(skipped + height);
        let note = if hidden > 0 { format!("↓ {hidden} more") } else { String::new() };
        let lines: Vec<_> = lines.into_iter().skip(skipped).take(height).collect();
        Paragraph::new(lines).render(panel(title, &note, area, buffer), buffer);
    }
}

/// What differs comes first, and long texts take several lines.
fn setting(run: &Run, width: u16) -> Vec<Line<'static>> {
    let mut rows = report::setting(run, usize::MAX);
    if let Some(start) = rows.iter().position(|[heading, _]| heading == "Change") {
        let changes =
            1 + rows[start + 1..].iter().take_while(|[heading, _]| heading.is_empty()).count();
        rows[..start + changes].rotate_right(changes);
    }
    let lines = |[heading, text]: &[String; 2]| {
        let (text, headings) = (plain(text), [&**heading].into_iter().chain(std::iter::repeat("")));
        let parts = textwrap::wrap(&text, text_width(width).max(1));
        headings.zip(parts).map(|(heading, part)| headed(heading, part.into())).collect::<Vec<_>>()
    };
    rows.iter().flat_map(lines).collect()
}

fn workers(detail: &RunDetail, width: u16) -> Vec<Line<'static>> {
    let rows = breakdown::contributions(detail);
    let [pairs, elo] = [1, 2].map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |(place, [name, played, strength, forfeits]): (usize, &[String; 4])| {
        let figures = format!("{played:>pairs$}  {strength:>elo$}");
        let (figures, is_clean) = (figures.trim_end(), place == 0 || forfeits == "0");
        let name = if is_clean { name.clone() } else { format!("{forfeits} forfeited: {name}") };
        let text = format!(
            "{} {figures}",
            fitted(&name, usize::from(width).saturating_sub(figures.width() + 1))
        );
        match place {
            0 => text.dim().into(),
            _ if is_clean => text.into(),
            _ => toned(text, Tone::Wary).into(),
        }
    };
    rows.iter().enumerate().map(line).collect()
}
