//! A run's result, in a few lines that suit a commit message.

use rokade_runs::{Reason, Run, State, TuneReport, Verdict};
use serde_json::Value;

use crate::blocks::without_benches;
use crate::closer_look::CloserLook;
use crate::conditions::{conditions, setting};
use crate::text::{FEW, Row, join, row, rows_under, table};
use crate::{approval, batch, board, history, incidents, json, kinds, players, rating_table, tune};

/// All that `show` tells of a run.
pub struct Report {
    pub run: Run,
    /// Where its parameters went, if it is a tune.
    pub tune: Option<TuneReport>,
    /// The run that tests its result.
    pub successor: Option<Run>,
    /// The test of each change, if it is a batch. Only those that failed are needed for the text.
    pub changes: Vec<Option<Run>>,
    pub closer: Option<CloserLook>,
}

impl Report {
    pub fn text(&self) -> String {
        let block = |run: &Run| summary(run) + &incidents::text(run);
        let values = self.run.spec.goal.tune().zip(self.tune.as_ref());
        let values = values.map(|(goal, report)| tune::table(goal, report));
        let successor = self.successor.as_ref();
        let parts = [
            Some(block(&self.run)),
            values,
            kinds::head_to_head(&self.run).map(|table| table.text()),
            board(&self.run).map(|board| board.table()),
            Some(batch::failures(&self.changes)),
            successor.map(block),
            self.closer.as_ref().map(CloserLook::text),
            Some(approval::text(&self.run)),
            Some(history::text(&self.run)),
            batch::closing(&self.run, successor),
        ];
        join(parts.into_iter().flatten(), "\n")
    }

    pub fn json(&self) -> Value {
        let mut document = json::run(&self.run, self.tune.as_ref());
        document["verification"] = self.successor.as_ref().map(|run| json::run(run, None)).into();
        if self.run.spec.goal.batch().is_some() {
            let test =
                |run: &Option<Run>| Value::from(run.as_ref().map(|run| json::run(run, None)));
            document["changes"] = self.changes.iter().map(test).collect();
        }
        for (name, value) in self.closer.iter().flat_map(CloserLook::fields) {
            document[name] = value;
        }
        document
    }
}

/// The result without what engines and builds wrote.
pub fn summary(run: &Run) -> String {
    let outcome = run.verdict.map_or(run.state.name(), |verdict| verdict.name());
    let mut rows = vec![row("Result", join([outcome, &explanation(run)], ": "))];
    let ratings = rating_table(run).unwrap_or_default();
    rows.extend(rows_under("Ratings", ratings.lines().map(String::from)));
    without_benches(&table(rows.into_iter().chain(findings(run)).chain(setting(run, FEW))))
}

/// What its pairs show.
pub fn findings(run: &Run) -> Vec<Row> {
    [kinds::of(run).progress(run), incidents::forfeit_rows(run)].concat()
}

/// What is said when a run starts.
pub fn introduction(run: &Run) -> String {
    let (who, aim) = (kinds::of(run).who(run), kinds::of(run).aim());
    let who =
        players::titled(&run.spec).map_or(who, |(dev, base)| format!("{dev}, against {base}"));
    format!("Run {}{}: {who}; {aim}; {}", run.id, stage(run), conditions(&run.spec))
}

/// Its name, or else dev's branch and subject, or else its players; and then its stage.
pub(crate) fn title(run: &Run) -> String {
    let name = Some(run.spec.name.clone()).filter(|name| !name.is_empty());
    let title = name.or_else(|| Some(players::titled(&run.spec)?.0));
    title.unwrap_or_else(|| kinds::of(run).who(run)) + &stage(run)
}

fn stage(run: &Run) -> String {
    if run.spec.stage.is_empty() { String::new() } else { format!(" ({})", run.spec.stage) }
}

/// Its verdict once it has finished, and else its state, or that it awaits approval.
pub(crate) fn status(run: &Run) -> &'static str {
    match run.state {
        State::Queued if run.awaits_approval => "unapproved",
        state => status_of(state, run.verdict),
    }
}

pub(crate) fn status_of(state: State, verdict: Option<Verdict>) -> &'static str {
    verdict.filter(|_| state == State::Finished).map_or(state.name(), |verdict| verdict.name())
}

/// Why it is in its state, where that is worth saying.
pub(crate) fn explanation(run: &Run) -> String {
    let waiting = || run.waiting_for().map(|what| format!("waiting for {what}"));
    let sequel = || kinds::of(run).sequel(run);
    run.error.clone().or_else(waiting).unwrap_or_else(|| match (run.reason, sequel()) {
        (Some(Reason::NoDifference), _) => "no difference in play".to_owned(),
        (Some(Reason::OutOfOpenings), _) => "its book has no more distinct openings".to_owned(),
        (Some(Reason::Forfeits), _) => "base forfeited most of its games".to_owned(),
        (Some(Reason::Interrupted), _) => "interrupted".to_owned(),
        (_, Some(sequel)) => sequel,
        _ if run.verdict.is_none() => String::new(),
        (Some(Reason::PairLimit), _) => "it reached its limit of pairs".to_owned(),
        (Some(Reason::ByHand), _) => "stopped by hand".to_owned(),
        _ => String::new(),
    })
}
