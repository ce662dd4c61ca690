//! The parts of a run that has several: its stages, its changes or variants, and its meetings.

use maud::{Markup, html};
use rokade_report::stages::Step;
use rokade_report::{Board, HeadToHead};
use rokade_runs::Run;

use crate::frame::Frame;
use crate::layout::{self, class};
use crate::svg;

pub(super) fn chain(frame: &Frame, run: &Run, steps: &[Step]) -> Markup {
    html! {
        ol.chain {
            @for step in steps {
                li.card aria-current=[(step.run == Some(run.id)).then_some("step")] {
                    @if let Some(id) = step.run {
                        a href=(frame.run_link(id, "")) { span.calm { (id) } " " (step.name) }
                    } @else {
                        b { (step.name) }
                    }
                    span.state.(class(step.tone)) { (step.state) }
                    small { (step.conditions) }
                    small { (step.figures) }
                }
            }
        }
    }
}

/// Each change or variant with its Elo and the 95% interval, all on one scale. The variants that
/// stayed longest come first.
pub(super) fn forest(frame: &Frame, board: &Board) -> Markup {
    let (reach, mut lines) = (board.reach(), Vec::from_iter(&board.lines));
    lines.sort_by_key(|line| {
        (
            line.has_ended && !line.rounds.is_empty(),
            std::cmp::Reverse(line.rounds.iter().flatten().count()),
        )
    });
    html! {
        section.card {
            h2 { (board.title) }
            ol.forest {
                li.scale aria-hidden="true" { div.interval { small { "−" (reach) } small { "Elo" } small { "+" (reach) } } }
                @for line in lines {
                    @let [_, state, pairs, elo, figure, label] = &line.cells;
                    li {
                        div.what {
                            @if let Some(run) = line.run { a href=(frame.run_link(run, "")) { (label) } } @else { b { (label) } }
                            small { (pairs) " pairs · " (board.headings[4]) " " (figure) }
                        }
                        div.fate {
                            span.(class(line.tone)) { (state) }
                            span.rounds aria-hidden="true" { @for round in &line.rounds { i class=[round.map(class)] {} } }
                        }
                        div.interval { (svg::interval(line.elo, reach, line.tone)) }
                        span.count { (elo) }
                    }
                }
            }
        }
    }
}

pub(super) fn head_to_head(table: &HeadToHead) -> Markup {
    let headings: Vec<_> =
        ["Against"].into_iter().chain(table.rows.iter().map(|(name, _)| &**name)).collect();
    let rows = html! {
        @for (name, meetings) in &table.rows {
            tr {
                td { b { (name) } }
                @for meeting in meetings {
                    td { @if let Some(it) = meeting { div.(class(it.tone)) { (it.elo) } small { (it.games) } } }
                }
            }
        }
    };
    html! { section.card { h2 { "Head to head" } (layout::table(&headings, rows)) } }
}
