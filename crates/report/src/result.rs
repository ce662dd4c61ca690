//! A run's result, in a few lines that suit a commit message.

use rokade_runs::{Reason, Run, State, TuneReport};
use serde_json::Value;

use crate::conditions::{conditions, setting};
use crate::text::{FEW, Row, join, row, rows_under, table};
use crate::{incidents, json, kinds, players, rating_table, tune};

/// All that `show` tells of a run.
pub struct Report {
    pub run: Run,
    /// Where its parameters went, if it is a tune.
    pub tune: Option<TuneReport>,
    /// The run that its end started.
    pub successor: Option<Run>,
}

impl Report {
    pub fn text(&self) -> String {
        let block = |run: &Run| summary(run) + &incidents::text(run);
        let values = self.run.spec.goal.tune().zip(self.tune.as_ref());
        let values = values.map(|(goal, report)| tune::table(goal, report));
        let parts = [Some(block(&self.run)), values, self.successor.as_ref().map(block)];
        join(parts.into_iter().flatten(), "\n")
    }

    pub fn json(&self) -> Value {
        let mut document = json::run(&self.run, self.tune.as_ref());
        document["verification"] = self.successor.as_ref().map(|run| json::run(run, None)).into();
        document
    }
}

/// The result without what engines and builds wrote.
pub fn summary(run: &Run) -> String {
    let outcome = run.verdict.map_or(run.state.name(), |verdict| verdict.name());
    let mut rows = vec![row("Result", join([outcome, &explanation(run)], ": "))];
    let ratings = rating_table(run).unwrap_or_default();
    rows.extend(rows_under("Ratings", ratings.lines().map(String::from)));
    table(rows.into_iter().chain(findings(run)).chain(setting(run, FEW)))
}

/// What its pairs show.
pub fn findings(run: &Run) -> Vec<Row> {
    [kinds::of(run).progress(run), incidents::forfeit_rows(run)].concat()
}

/// What is said when a run starts.
pub fn introduction(run: &Run) -> String {
    let (who, aim) = (players::short(&run.spec), kinds::of(run).aim());
    format!("Run {}: {who}; {aim}; {}", run.id, conditions(&run.spec))
}

/// Its name, or else its players.
pub(crate) fn title(run: &Run) -> String {
    if run.spec.name.is_empty() { players::short(&run.spec) } else { run.spec.name.clone() }
}

/// Its verdict once it has finished, and else its state.
pub(crate) fn status(run: &Run) -> &'static str {
    let verdict = run.verdict.filter(|_| run.state == State::Finished);
    verdict.map_or(run.state.name(), |verdict| verdict.name())
}

/// Why it is in its state, where that is worth saying.
pub(crate) fn explanation(run: &Run) -> String {
    let waiting = || run.waiting_for().map(|what| format!("waiting for {what}"));
    run.error.clone().or_else(waiting).unwrap_or_else(|| match (run.reason, run.successor) {
        (Some(Reason::NoDifference), _) => "no difference in play".to_owned(),
        (Some(Reason::OutOfOpenings), _) => "its book has no more distinct openings".to_owned(),
        (Some(Reason::Forfeits), _) => "base forfeited most of its games".to_owned(),
        (Some(Reason::Interrupted), _) => "interrupted".to_owned(),
        (_, Some(next)) => format!("its result is tested in run {next}"),
        _ if run.verdict.is_none() => String::new(),
        (Some(Reason::PairLimit), _) => "it reached its limit of pairs".to_owned(),
        (Some(Reason::ByHand), _) => "stopped by hand".to_owned(),
        _ => String::new(),
    })
}
