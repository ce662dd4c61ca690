//! Both engines' scores and times over a game.

use std::time::Duration;

use maud::{Markup, html};
use rokade_chess::Color;

use super::plies::{Made, Ply, time_text};

/// In pawns. A game is decided long before a score is so high.
const HIGHEST_SCORE: f64 = 8.0;

/// `names` are White's and Black's, and `shown` is the ply that the board has.
pub(super) fn both(plies: &[Ply], names: [&str; 2], shown: usize) -> Markup {
    let time = |made: &Made| Some(made.search?.time.as_secs_f64());
    let most = |value: &dyn Fn(&Made) -> Option<f64>| {
        plies
            .iter()
            .filter_map(|ply| value(ply.made.as_ref()?))
            .fold(0.0, |most, it| it.abs().max(most))
    };
    let (pawns, seconds) =
        (most(&Made::score).ceil().clamp(1.0, HIGHEST_SCORE), most(&time).max(1e-6));
    let plot = |title: &str,
                [low, high]: [f64; 2],
                ticks: [String; 3],
                value: &dyn Fn(&Made) -> Option<f64>| {
        let across =
            |ply: usize| format!("{:.1}", 1e3 * ply as f64 / (plies.len() - 1).max(1) as f64);
        let points = |side: Color| -> String {
            let point = |(at, ply): (usize, &Ply)| {
                let value = value(ply.made.as_ref().filter(|made| made.side == side)?)?;
                Some(format!(
                    "{},{:.1} ",
                    across(at),
                    1e3 * (high - value.clamp(low, high)) / (high - low)
                ))
            };
            plies.iter().enumerate().filter_map(point).collect()
        };
        html! {
            figure.plot {
                figcaption { h2 { (title) } small.busy { "■ " (names[0]) " (White)" } small.wary { "■ " (names[1]) " (Black)" } }
                div.ticks { @for tick in ticks.iter().rev() { small { (tick) } } }
                svg.course viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label={ (title) " over the game" } {
                    @if low < 0.0 { line.guide.calm x1="0" x2="1000" y1="500" y2="500" {} }
                    polyline.busy points=(points(Color::White)) {}
                    polyline.wary points=(points(Color::Black)) {}
                    line.cursor x1=(across(shown)) x2=(across(shown)) y1="0" y2="1000" {}
                }
            }
        }
    };
    let times = [0.0, 0.5, 1.0].map(|share| time_text(Duration::from_secs_f64(share * seconds)));
    html! {
        div.courses {
            (plot("Score for White", [-pawns, pawns], [format!("−{pawns}"), "0".to_owned(), format!("+{pawns}")], &Made::score))
            (plot("Time a move", [0.0, seconds], times, &time))
        }
    }
}
