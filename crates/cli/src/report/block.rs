//! A run in a few lines that suit a commit message.

use rokade_arena::Adjudication;
use rokade_proto::v1::{self, Promotion, Reason, run_spec::Goal};

use super::figures::{Figures, bounds, clock_factors, goal, has_elo, kind, unit, word};
use super::glance::{counted, join};
use super::standings::Standings;
use super::{incidents, players};
use crate::conditions::OrOff;
use crate::terminal;

pub(super) fn result(run: &v1::Run) -> String {
    summary(run) + &incidents::text(run)
}

/// The result without what engines and builds wrote.
pub(crate) fn summary(run: &v1::Run) -> String {
    let ratings = Standings::of(run).map(|standings| standings.table()).unwrap_or_default();
    let mut rows = vec![row("Result", outcome(run))];
    rows.extend(rows_under("Ratings", ratings.lines().map(String::from)));
    terminal::table(rows.into_iter().chain(findings(run)).chain(setting(run, players::FEW)))
}

/// What its pairs show, in rows under headings.
pub(crate) fn findings(run: &v1::Run) -> Vec<[String; 2]> {
    let (tally, mut rows) = (run.tally.clone().unwrap_or_default(), Vec::new());
    if has_elo(run) {
        rows.extend(Figures::of(run).rows());
        let (wins, losses, draws) = (tally.wins, tally.losses, tally.draws);
        rows.push(row("Games", format!("{wins} won, {losses} lost, {draws} drawn")));
    } else if let Some(Goal::Tournament(_)) = goal(run) {
        rows.push(row("Pairs", format!("{} of a {}", tally.to_penta().pairs(), goal_text(run))));
    } else {
        rows.push(row("Played", format!("{} of {}", tally.to_penta().pairs(), budget(run))));
    }
    rows.extend(incidents::forfeit_rows(run));
    rows
}

/// Who played, with so many of their differences, under which conditions, and what to mind.
pub(crate) fn setting(run: &v1::Run, changes: usize) -> Vec<[String; 2]> {
    let (spec, mut rows) = (run.spec.clone().unwrap_or_default(), players::rows(run, changes));
    rows.push(row("Play", conditions(&spec)));
    if let Some(book) = &spec.book {
        let mut order =
            if spec.order() == v1::Order::Sequential { " in order" } else { "" }.to_owned();
        if spec.skip_openings > 0 {
            order += &format!(", after the first {}", spec.skip_openings);
        }
        let cut = book.plies.map(|plies| format!(" to ply {plies}")).unwrap_or_default();
        let (name, openings, seed) = (&book.name, book.openings, spec.seed());
        rows.push(row("Book", format!("{name}{cut} ({openings} openings{order}), seed {seed}")));
    }
    let name = if spec.name.is_empty() { String::new() } else { format!(" \"{}\"", spec.name) };
    let repeatable = if run.reproducible { "reproducible" } else { "not reproducible" };
    let build = spec.build.clone().unwrap_or_default().label();
    rows.push(row("Run", format!("{}{name}, {repeatable}, Rokade {build}", run.id)));
    rows.extend(notes(run, &spec).into_iter().map(|note| row("Note", note)));
    rows.extend(run.warnings.iter().map(|warning| row("Warning", warning.clone())));
    rows
}

fn notes(run: &v1::Run, spec: &v1::RunSpec) -> Vec<String> {
    let promotion = match run.promotion() {
        Promotion::Promoted => Some("dev is the new baseline"),
        Promotion::BaselineMoved => Some("dev was not promoted: the baseline moved during the run"),
        Promotion::Unspecified => None,
    };
    let pruned = run.pruned.then_some("its games were pruned");
    let idle = run.activity.as_ref().map(|activity| activity.idle_cores).filter(|&cores| cores > 0);
    let idle = idle.map(|cores| {
        format!("its lag leaves {cores} cores idle; a tune with a larger --lag can use them")
    });
    let saved = spec.tune().filter(|_| run.saved);
    let saved = saved.map(|goal| format!("the result is saved as {}", goal.save));
    let scaled = clock_factors(run).filter(|&factors| factors != [1.0; 2]).map(|[least, most]| {
        format!("clocks were scaled to its workers' speed, by {least:.2} to {most:.2}")
    });
    let exportable = matches!(spec.goal, Some(Goal::Datagen(_))) && !run.pruned;
    let export =
        exportable.then(|| format!("`rokade export {} --out FILE` writes its positions", run.id));
    let stopped = spec
        .tune()
        .filter(|_| run.state() == v1::RunState::Stopped)
        .map(|_| format!("`rokade verify {}` tests its values so far", run.id));
    let fixed = promotion.into_iter().chain(pruned).map(String::from);
    fixed.chain([scaled, idle, saved, stopped, export].into_iter().flatten()).collect()
}

pub(super) fn row(heading: &str, text: String) -> [String; 2] {
    [heading.to_owned(), text]
}

/// Rows of which only the first has the heading.
pub(super) fn rows_under(
    heading: &str,
    texts: impl IntoIterator<Item = String>,
) -> Vec<[String; 2]> {
    let headings = [heading].into_iter().chain(std::iter::repeat(""));
    headings.zip(texts).map(|(heading, text)| row(heading, text)).collect()
}

/// What is said when a run starts.
pub(crate) fn introduction(run: &v1::Run) -> String {
    let spec = run.spec.clone().unwrap_or_default();
    format!("Run {}: {}; {}; {}", run.id, pairing(&spec), goal_text(run), conditions(&spec))
}

fn goal_text(run: &v1::Run) -> String {
    match (Figures::of(run).sprt, goal(run)) {
        (Some(sprt), _) => format!("SPRT {}", bounds(&sprt)),
        (_, Some(Goal::Tournament(goal))) => {
            let form = if goal.gauntlet { "gauntlet" } else { "round-robin" };
            format!("{form} with {} for each pairing", counted(goal.pairs, "pair"))
        }
        (_, Some(Goal::Tune(_) | Goal::Datagen(_))) => format!("{} of {}", kind(run), budget(run)),
        _ => kind(run).to_owned(),
    }
}

/// What a tune or a datagen is to play.
fn budget(run: &v1::Run) -> String {
    match goal(run) {
        Some(Goal::Tune(goal)) => {
            let segments: Vec<_> = goal.segments.iter().map(u64::to_string).collect();
            format!("{} pairs, with a lag of {}", segments.join(" + "), goal.lag)
        }
        _ => format!(
            "{} {}",
            run.spec.as_ref().and_then(v1::RunSpec::pair_limit).unwrap_or(0),
            unit(run)
        ),
    }
}

/// Its name, or else its players.
pub(super) fn title(run: &v1::Run) -> String {
    let named =
        |spec: &v1::RunSpec| if spec.name.is_empty() { pairing(spec) } else { spec.name.clone() };
    run.spec.as_ref().map(named).unwrap_or_default()
}

fn pairing(spec: &v1::RunSpec) -> String {
    let each = |text: fn(&v1::Player) -> &str| spec.players.iter().map(text).collect::<Vec<_>>();
    match spec.goal {
        Some(Goal::Tournament(_)) => each(|player| &player.name).join(", "),
        Some(Goal::Tune(_) | Goal::Datagen(_)) => {
            each(|player| &player.label).into_iter().take(1).collect()
        }
        _ => each(|player| &player.label).join(" against "),
    }
}

pub(super) fn state(run: &v1::Run) -> String {
    word(run.state().as_str_name(), "RUN_STATE_").unwrap_or_default()
}

pub(super) fn verdict(run: &v1::Run) -> Option<String> {
    word(run.verdict().as_str_name(), "VERDICT_")
}

fn outcome(run: &v1::Run) -> String {
    join([verdict(run).unwrap_or_else(|| state(run)), detail(run)], ": ")
}

/// Why it is in its state, where that is worth saying.
pub(super) fn detail(run: &v1::Run) -> String {
    let waiting_for = run.activity.as_ref().map_or("", |activity| &activity.waiting_for);
    match run.reason() {
        _ if !run.error.is_empty() => run.error.clone(),
        _ if !waiting_for.is_empty() => format!("waiting for {waiting_for}"),
        Reason::NoDifference => "no difference in play".to_owned(),
        Reason::OutOfOpenings => "its book has no more distinct openings".to_owned(),
        Reason::Forfeits => "base forfeited most of its games".to_owned(),
        Reason::Interrupted => "interrupted".to_owned(),
        _ if run.verification.is_some() => {
            format!("its result is tested in run {}", run.verification())
        }
        Reason::PairLimit if verdict(run).is_some() => "it reached its limit of pairs".to_owned(),
        Reason::ByHand if verdict(run).is_some() => "stopped by hand".to_owned(),
        _ => String::new(),
    }
}

fn conditions(spec: &v1::RunSpec) -> String {
    let mut sides: Vec<_> = spec.players.iter().map(players::thinking).collect();
    sides.dedup();
    let mut text = match spec.goal {
        Some(Goal::Tournament(_)) if sides.len() > 1 => {
            "the players' own limits and sizes".to_owned()
        }
        _ => sides.join(" against "),
    };
    let Ok(rules) = Adjudication::try_from(spec.adjudication.unwrap_or_default()) else {
        return text;
    };
    if (Adjudication { syzygy_pieces: None, ..rules }) != Adjudication::default() {
        text += &format!(", resign {}, draw {}", OrOff(rules.resign), OrOff(rules.draw));
    }
    if let Some(pieces) = rules.syzygy_pieces {
        text += &format!(", Syzygy for {pieces} pieces");
    }
    text
}
