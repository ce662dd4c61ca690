//! Plots and bars in a terminal.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::Line;
use ratatui::widgets::canvas::{self, Canvas, Points};
use ratatui::widgets::{Paragraph, Widget};
use rokade_report::breakdown::Bar;
use rokade_report::{Plot, Tone};
use unicode_width::UnicodeWidthStr;

use super::style::{fitted, panel, style, toned};

const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub(super) fn plot(plot: &Plot, note: &str, area: Rect, buffer: &mut Buffer) {
    let area = panel(&plot.title, note, area, buffer);
    let widest = plot.ticks.iter().map(|tick| tick.width()).max().unwrap_or(0).max(4);
    let columns = [Constraint::Length(widest as u16 + 1), Constraint::Fill(1)];
    let [axis, field] = Layout::horizontal(columns).areas(area);
    let last = usize::from(area.height).saturating_sub(1);
    let mut ticks = vec![Line::default(); last + 1];
    // The middle tick needs a middle line.
    for (row, tick) in [(last / 2, 1), (last, 0), (0, 2)].into_iter().skip(last % 2) {
        ticks[row] = format!("{:>widest$}", plot.ticks[tick]).dim().into();
    }
    Paragraph::new(ticks).render(axis, buffer);

    let colour = |tone| style(tone).fg.unwrap_or(Color::DarkGray);
    let canvas = Canvas::default().marker(Marker::Braille);
    let canvas = canvas.x_bounds([0.0, plot.pairs]).y_bounds(plot.range).paint(|context| {
        // Guides are dotted, so that they differ from the line without colour too.
        let across = |step| plot.pairs * f64::from(step) / (f64::from(field.width) - 0.5);
        for &(level, tone) in &plot.guides {
            let coords: Vec<_> = (0..field.width).map(|step| (across(step), level)).collect();
            context.draw(&Points { coords: &coords, color: colour(tone) });
        }
        for edge in &plot.band {
            context.draw(&Points { coords: edge, color: Color::Blue });
        }
        context.layer();
        for (&(x1, y1), &(x2, y2)) in plot.line.iter().zip(plot.line.iter().skip(1)) {
            context.draw(&canvas::Line { x1, y1, x2, y2, color: colour(Tone::Busy) });
        }
    });
    canvas.render(field, buffer);
}

/// Bars that do not fit are added up in the last line.
pub(super) fn bars(title: &str, bars: &[Bar], area: Rect, buffer: &mut Buffer) {
    let area = panel(title, "", area, buffer);
    let height = usize::from(area.height);
    let (shown, rest) =
        bars.split_at(if bars.len() > height { height.saturating_sub(1) } else { bars.len() });
    let label = shown
        .iter()
        .map(|bar| bar.label.width())
        .max()
        .unwrap_or(0)
        .min(usize::from(area.width) * 3 / 5);
    let digits = bars.iter().map(|bar| bar.count.to_string().len()).max().unwrap_or(0);
    let cells = usize::from(area.width).saturating_sub(label + digits + 2);
    let line = |bar: &Bar| {
        let eighths = (bar.length * 8.0 * cells as f64).ceil() as usize;
        let text = format!("{} {:>digits$} ", fitted(&bar.label, label), bar.count);
        Line::from(vec![
            text.into(),
            toned("█".repeat(eighths / 8) + EIGHTHS[eighths % 8], bar.tone),
        ])
    };
    let mut lines: Vec<_> = shown.iter().map(line).collect();
    if !rest.is_empty() {
        let count: u64 = rest.iter().map(|bar| bar.count).sum();
        let any_bad = rest.iter().any(|bar| bar.tone == Tone::Bad);
        let text = format!("{} {count:>digits$}", fitted("other", label));
        lines.push(Line::styled(text, if any_bad { style(Tone::Bad) } else { Style::new() }));
    }
    Paragraph::new(lines).render(area, buffer);
}
