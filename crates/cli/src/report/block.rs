//! A run in a few lines that suit a commit message, and in one line of a list.

use rokade_arena::Adjudication;
use rokade_proto::v1::{self, Promotion, Reason};

use super::figures::{Figures, bounds, kind, word};
use crate::conditions::OrOff;
use crate::terminal::{self, plain};

const DIFFERENCES_SHOWN: usize = 6;

pub(super) fn result(run: &v1::Run) -> String {
    let (spec, tally) =
        (run.spec.clone().unwrap_or_default(), run.tally.clone().unwrap_or_default());
    let row = |heading: &str, text: String| [heading.to_owned(), text];
    let mut rows = vec![row("Result", outcome(run))];
    rows.extend(Figures::of(run).rows());
    rows.push(row(
        "Games",
        format!("{} won, {} lost, {} drawn", tally.wins, tally.losses, tally.draws),
    ));
    for (heading, dev, base) in [
        ("Flags", tally.time_losses, tally.opponent_time_losses),
        ("Crashes", tally.crashes, tally.opponent_crashes),
    ] {
        rows.extend((dev + base > 0).then(|| row(heading, format!("dev {dev}, base {base}"))));
    }
    rows.extend(
        spec.players.iter().zip(["Dev", "Base"]).map(|(p, heading)| row(heading, p.label.clone())),
    );
    let mut changes: Vec<_> = (run.differences.iter().take(DIFFERENCES_SHOWN))
        .map(|d| format!("{} {} -> {}", d.name, d.base, d.dev))
        .collect();
    if run.differences.len() > DIFFERENCES_SHOWN {
        changes.push(format!("and {} more", run.differences.len() - DIFFERENCES_SHOWN));
    }
    rows.extend(
        changes.into_iter().enumerate().map(|(at, c)| row(if at == 0 { "Change" } else { "" }, c)),
    );
    rows.push(row("Play", conditions(&spec)));
    if let Some(book) = &spec.book {
        let order = if spec.order() == v1::Order::Sequential { " in order" } else { "" };
        rows.push(row(
            "Book",
            format!("{} ({} openings{order}), seed {}", book.name, book.openings, spec.seed()),
        ));
    }
    let name = if spec.name.is_empty() { String::new() } else { format!(" \"{}\"", spec.name) };
    let repeatable = if run.reproducible { "reproducible" } else { "not reproducible" };
    let build = spec.build.unwrap_or_default().label();
    rows.push(row("Run", format!("{}{name}, {repeatable}, Rokade {build}", run.id)));
    let promotion = match run.promotion() {
        Promotion::Promoted => Some("dev is the new baseline"),
        Promotion::BaselineMoved => Some("dev was not promoted: the baseline moved during the run"),
        Promotion::Unspecified => None,
    };
    let pruned = run.pruned.then_some("its games were pruned");
    rows.extend(promotion.into_iter().chain(pruned).map(|note| row("Note", note.to_owned())));
    rows.extend(run.warnings.iter().map(|warning| row("Warning", warning.clone())));
    terminal::table(rows)
}

/// What is said when a run starts.
pub(crate) fn introduction(run: &v1::Run) -> String {
    let spec = run.spec.clone().unwrap_or_default();
    let goal = Figures::of(run)
        .sprt
        .map_or_else(|| "match".to_owned(), |sprt| format!("SPRT {}", bounds(&sprt)));
    format!("Run {}: {}; {goal}; {}", run.id, pairing(&spec), conditions(&spec))
}

pub(crate) fn listing(runs: &[v1::Run]) -> String {
    let row = |run: &v1::Run| {
        let (figures, spec) = (Figures::of(run), run.spec.clone().unwrap_or_default());
        let name = plain(&if spec.name.is_empty() { pairing(&spec) } else { spec.name });
        let state = verdict(run).filter(|_| run.state() == v1::RunState::Finished);
        [
            run.id.to_string(),
            kind(run).to_owned(),
            state.unwrap_or_else(|| self::state(run)) + if run.flagged { " (flagged)" } else { "" },
            figures.penta.pairs().to_string(),
            figures.elo(),
            figures.llr_text(),
            run.user.clone(),
            name,
        ]
    };
    terminal::listing(
        ["Run", "Kind", "State", "Pairs", "Elo", "LLR", "User", "Name"],
        runs.iter().map(row),
    )
}

fn pairing(spec: &v1::RunSpec) -> String {
    spec.players.iter().map(|player| player.label.as_str()).collect::<Vec<_>>().join(" against ")
}

fn state(run: &v1::Run) -> String {
    word(run.state().as_str_name(), "RUN_STATE_").unwrap_or_default()
}

fn verdict(run: &v1::Run) -> Option<String> {
    word(run.verdict().as_str_name(), "VERDICT_")
}

fn outcome(run: &v1::Run) -> String {
    let waiting_for = run.activity.as_ref().map_or("", |activity| &activity.waiting_for);
    let detail = match run.reason() {
        _ if !run.error.is_empty() => run.error.clone(),
        _ if !waiting_for.is_empty() => format!("waiting for {waiting_for}"),
        Reason::NoDifference => "no difference in play".to_owned(),
        Reason::OutOfOpenings => "its book has no more distinct openings".to_owned(),
        Reason::Interrupted => "interrupted".to_owned(),
        Reason::PairLimit if verdict(run).is_some() => "it reached its limit of pairs".to_owned(),
        Reason::ByHand if verdict(run).is_some() => "stopped by hand".to_owned(),
        _ => String::new(),
    };
    let headline = verdict(run).unwrap_or_else(|| state(run));
    if detail.is_empty() { headline } else { format!("{headline}: {detail}") }
}

fn conditions(spec: &v1::RunSpec) -> String {
    let describe = |player: &v1::Player| {
        let limit = player.to_limit().map(|limit| limit.to_string()).unwrap_or_default();
        let threads = if player.threads > 1 {
            format!(", {} threads", player.threads)
        } else {
            String::new()
        };
        format!("{limit}{threads}, {} MB hash", player.hash_mb)
    };
    let mut sides: Vec<_> = spec.players.iter().map(describe).collect();
    sides.dedup();
    let mut text = sides.join(" against ");
    let rules = spec.adjudication.unwrap_or_default().try_into();
    if let Some(Adjudication { resign, draw }) =
        rules.ok().filter(|rules| *rules != Adjudication::default())
    {
        text += &format!(", resign {}, draw {}", OrOff(resign), OrOff(draw));
    }
    text
}
