//! Who played a run, under which conditions, and what a reader should mind.

use std::fmt::Display;

use rokade_arena::{Adjudication, Order};
use rokade_runs::kinds::Seating;
use rokade_runs::{PinnedBook, Player, Promotion, Run, Spec};

use crate::text::{Row, join, row};
use crate::{data, kinds, players};

/// It lists at most so many of the players' `differences`.
pub fn setting(run: &Run, differences: usize) -> Vec<Row> {
    let (spec, mut rows) = (&run.spec, players::rows(run, differences));
    let name = if spec.name.is_empty() { String::new() } else { format!(" \"{}\"", spec.name) };
    let stage =
        if spec.stage.is_empty() { String::new() } else { format!(", stage {}", spec.stage) };
    let about = [format!("{}{name}{stage}", run.id), repeatability(run).to_owned()];
    rows.extend([row("Play", conditions(spec)), row("Book", book(spec))]);
    rows.extend(
        (!spec.requirements.is_empty()).then(|| row("Needs", spec.requirements.to_string())),
    );
    rows.extend([row("Run", format!("{}, Rokade {}", join(about, ", "), spec.build.label()))]);
    rows.extend(notes(run).map(|note| row("Note", note)));
    rows.extend(run.warnings.iter().map(|warning| row("Warning", warning.clone())));
    rows
}

/// Whether it would play the same games again, or else the plain reason why not.
fn repeatability(run: &Run) -> &'static str {
    let any = |is: fn(&Player) -> bool| run.spec.players.iter().any(is);
    match () {
        () if run.reproducible => "reproducible",
        () if any(|player| player.limit.is_timed()) => "timed",
        () if any(|player| player.threads > 1) => "multithreaded",
        () => "",
    }
}

/// The players' limits, and the rules of adjudication where they are not the usual ones.
pub(crate) fn conditions(spec: &Spec) -> String {
    let mut sides: Vec<_> = spec.players.iter().map(players::limits).collect();
    sides.dedup();
    let mut text = if sides.len() > 1 && spec.goal.seating() == Seating::Field {
        "the players' own limits and sizes".to_owned()
    } else {
        sides.join(" against ")
    };
    if let Some(nodes) = spec.goal.datagen().and_then(|goal| goal.soft_nodes) {
        text = format!("{nodes} soft nodes, at most {text}");
    }
    let rules = spec.adjudication;
    if (Adjudication { syzygy_pieces: None, ..rules }) != Adjudication::default() {
        text += &format!(", resign {}, draw {}", or_off(rules.resign), or_off(rules.draw));
    }
    if let Some(pieces) = rules.syzygy_pieces {
        text += &format!(", Syzygy for {pieces} pieces");
    }
    text
}

/// The least and the greatest factor by which its workers' wall clocks were scaled.
pub(crate) fn clock_factors(run: &Run) -> Option<[f64; 2]> {
    let scaling = run.clock_scaling?;
    Some([scaling.least_permille, scaling.most_permille].map(|it| f64::from(it) / 1000.0))
}

fn or_off(rule: Option<impl Display>) -> String {
    rule.map_or_else(|| "off".to_owned(), |rule| rule.to_string())
}

fn book(spec: &Spec) -> String {
    let PinnedBook { name, plies, openings, .. } = &spec.book;
    let skipped = Some(spec.skip_openings).filter(|&count| count > 0);
    let skipped = skipped.map(|count| format!(", after the first {count}")).unwrap_or_default();
    let order =
        if spec.order == Order::Sequential { " in order" } else { "" }.to_owned() + &skipped;
    let cut = plies.map(|plies| format!(" to ply {plies}")).unwrap_or_default();
    let rule = spec.goal.opening_rule().map(data::opening_rule).unwrap_or_default();
    match spec.book_in_use() {
        Some(_) => format!("{rule}{name}{cut} ({openings} openings{order}), seed {}", spec.seed),
        None => format!("{rule}{skipped}, seed {}", spec.seed),
    }
}

fn notes(run: &Run) -> impl Iterator<Item = String> {
    let promotion = run.promotion.map(|promotion| match promotion {
        Promotion::Promoted => "dev is the new baseline".to_owned(),
        Promotion::BaselineMoved => {
            "dev was not promoted: the baseline moved during the run".to_owned()
        }
    });
    let pruned = run.pruned.then(|| "some or all of its games were pruned".to_owned());
    let scaled = clock_factors(run).filter(|&factors| factors != [1.0; 2]).map(|[least, most]| {
        format!("clocks were scaled to its workers' speed, by {least:.2} to {most:.2}")
    });
    let idle = run.activity.as_ref().map(|activity| activity.idle_cores).filter(|&cores| cores > 0);
    let idle = idle.map(|cores| {
        let run = if run.spec.goal.tune().is_some() { "tune" } else { "run" };
        format!("its lag leaves {cores} cores idle; a {run} with a larger --lag can use them")
    });
    [promotion, pruned, scaled, idle, kinds::of(run).note(run)].into_iter().flatten()
}
