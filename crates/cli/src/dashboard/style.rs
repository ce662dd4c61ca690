//! Colours, and the small pieces that every view is made of. Only the terminal's own sixteen
//! colours are used, so that it reads well on any background.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use rokade_report::{Gauge, Overview, Tone};
use unicode_width::UnicodeWidthStr;

pub(super) fn style(tone: Tone) -> Style {
    match tone {
        Tone::Good => Style::new().green(),
        Tone::Bad => Style::new().red(),
        Tone::Busy => Style::new().cyan(),
        Tone::Wary => Style::new().yellow(),
        Tone::Calm => Style::new().dim(),
    }
}

pub(super) fn toned(text: impl Into<String>, tone: Tone) -> Span<'static> {
    Span::styled(text.into(), style(tone))
}

/// Cut to `width` columns, with a mark if that lost anything.
pub(super) fn cut(text: &str, width: usize) -> String {
    console::truncate_str(text, width, if width > 0 { "…" } else { "" }).into_owned()
}

/// Cut or padded to `width` columns.
pub(super) fn fitted(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// `start`, then `middle` in what room `end` leaves at the right edge.
pub(super) fn spread(
    mut start: Vec<Span<'static>>,
    middle: Span<'_>,
    end: Span<'_>,
    width: u16,
) -> Line<'static> {
    let room = usize::from(width).saturating_sub(start.iter().map(Span::width).sum());
    // Each keeps half of the room, and whatever the other does not need.
    let for_end = (room / 2).max(room.saturating_sub(middle.width() + 2));
    let end = Span::styled(cut(&end.content, for_end), end.style);
    let middle_text = fitted(&middle.content, room.saturating_sub(end.width() + 2));
    let gap = " ".repeat(room.saturating_sub(middle_text.width() + end.width()));
    start.extend([Span::styled(middle_text, middle.style), gap.into(), end]);
    start.into()
}

/// A heading and a note, on a line across `width`.
pub(super) fn rule(title: &str, note: &str, width: u16) -> Line<'static> {
    let width = usize::from(width);
    let note = if note.is_empty() { String::new() } else { format!(" {}", cut(note, width / 2)) };
    let title = cut(title, width.saturating_sub(note.width() + 2));
    let dashes = "─".repeat(width.saturating_sub(title.width() + note.width() + 1));
    vec![title.bold(), format!(" {dashes}").dim(), note.into()].into()
}

/// Draws a rule on the first line of `area`, and gives the rest.
pub(super) fn panel(title: &str, note: &str, area: Rect, buffer: &mut Buffer) -> Rect {
    rule(title, note, area.width).render(area, buffer);
    Rect { y: area.y + area.height.min(1), height: area.height.saturating_sub(1), ..area }
}

/// A bar of `cells`, and for a test its bounds on either side. It takes 11 more columns.
pub(super) fn gauge(overview: &Overview, cells: usize) -> Vec<Span<'static>> {
    let Overview { gauge, gauge_tone: tone, has_failed, .. } = *overview;
    let Gauge::Llr { lower, upper, .. } = gauge else {
        return meter(gauge.bar()[1], tone, cells + 11);
    };
    let [zero, at] = gauge.bar().map(|place| (place * (cells - 1) as f64).round() as usize);
    let cell = |cell: usize| match cell {
        _ if cell == at => toned(if has_failed { "✕" } else { "●" }, tone),
        _ if cell == zero => "┼".dim(),
        _ if (zero.min(at)..zero.max(at)).contains(&cell) => toned("━", tone),
        _ => "─".dim(),
    };
    let [lower, upper] = [(lower, 5), (upper, 4)]
        .map(|(bound, width)| format!("{:>width$.width$}", format!("{bound:.2}")));
    let bar = [format!("{lower} ").dim()].into_iter().chain((0..cells).map(cell));
    bar.chain([format!(" {upper}").dim()]).collect()
}

/// A bar of `cells` with this share filled.
pub(super) fn meter(share: f64, tone: Tone, cells: usize) -> Vec<Span<'static>> {
    let filled = ((share * cells as f64).round() as usize).min(cells);
    vec![toned("━".repeat(filled), tone), "─".repeat(cells - filled).dim()]
}
