//! Gauges, plots and bars on a page. They stretch to any width, and their text does not.

use maud::{Markup, html};
use rokade_report::breakdown::Bar;
use rokade_report::{Gauge, Overview, Plot, Tone};

use crate::layout::class;

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

pub(crate) fn gauge(overview: &Overview) -> Markup {
    let gauge = overview.gauge;
    let [start, end] = gauge.bar();
    let bounds = match gauge {
        Gauge::Llr { lower, upper, .. } => Some([lower, upper].map(|bound| format!("{bound:.2}"))),
        Gauge::Share(_) => None,
    };
    html! {
        div.gauge {
            @if let Some([lower, _]) = &bounds { small { (lower) } }
            svg.(class(overview.gauge_tone)) aria-hidden="true" {
                rect.track width="100%" y="4" height="6" rx="3" {}
                rect x=(percent(start.min(end))) width=(percent((end - start).abs())) y="4" height="6" rx="3" {}
                @if bounds.is_some() {
                    line.zero x1=(percent(start)) x2=(percent(start)) y1="0" y2="14" {}
                }
                @if overview.has_failed {
                    svg x=(percent(end)) y="7" { path.cross d="M-5-5 5 5M5-5-5 5" {} }
                } @else if bounds.is_some() {
                    circle cx=(percent(end)) cy="7" r="5" {}
                }
            }
            @if let Some([_, upper]) = &bounds { small { (upper) } }
            b { (gauge.reading()) }
        }
    }
}

pub(crate) fn plot(plot: &Plot) -> Markup {
    let [low, high] = plot.range;
    let depth = |value: f64| (high - value) / (high - low);
    let points = |points: &mut dyn Iterator<Item = &(f64, f64)>| -> String {
        points
            .map(|&(x, y)| format!("{:.1},{:.1} ", 1e3 * x / plot.pairs, 1e3 * depth(y)))
            .collect()
    };
    let [under, over] = &plot.band;
    html! {
        figure.plot {
            figcaption { h2 { (plot.title) } small { (plot.caption) } }
            div.ticks { @for tick in plot.ticks.iter().rev() { small { (tick) } } }
            svg viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label={ (plot.title) " over the " (plot.unit) } {
                @if !under.is_empty() {
                    polygon.band points=(points(&mut under.iter().chain(over.iter().rev()))) {}
                }
                @for &(level, tone) in &plot.guides {
                    @let y = format!("{:.1}", 1e3 * depth(level));
                    line.guide.(class(tone)) x1="0" x2="1000" y1=(y) y2=(y) {}
                }
                polyline.busy points=(points(&mut plot.line.iter())) {}
            }
            div.pairs { small { "0" } small { (plot.pairs) " " (plot.unit) } }
        }
    }
}

/// An Elo with half its interval, on a scale from `-reach` to `reach`. What is beyond that is cut off.
pub(crate) fn interval(elo: Option<(f64, f64)>, reach: f64, tone: Tone) -> Markup {
    let place = |elo: f64| percent((0.5 + elo / (2.0 * reach)).clamp(0.0, 1.0));
    html! {
        svg.(class(tone)) aria-hidden="true" {
            line.zero x1="50%" x2="50%" y1="0" y2="100%" {}
            @if let Some((elo, margin)) = elo {
                line.whisker x1=(place(elo - margin)) x2=(place(elo + margin)) y1="50%" y2="50%" {}
                @if elo.abs() <= reach { circle cx=(place(elo)) cy="50%" r="4" {} }
            }
        }
    }
}

pub(crate) fn bars(title: &str, bars: &[Bar], link: impl Fn(&Bar) -> Option<String>) -> Markup {
    html! {
        section.card {
            h2 { (title) }
            div.bars {
                @for bar in bars {
                    @if let Some(url) = link(bar) { a href=(url) { (bar.label) } } @else { span { (bar.label) } }
                    span.count { (bar.count) }
                    svg.(class(bar.tone)) aria-hidden="true" {
                        rect width=(percent(bar.length)) height="100%" rx="2" {}
                    }
                }
            }
        }
    }
}
