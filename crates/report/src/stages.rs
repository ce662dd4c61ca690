//! What `test` tells of each branch: the runs of its stages, and the last one's verdict.

use rokade_runs::{Run, RunId, Verdict};
use serde_json::{Value, json};

use crate::figures::Figures;
use crate::result::{explanation, status, summary};
use crate::text::{counted, join, listing, plain};
use crate::{Overview, Tone};
use crate::{incidents, json};

/// A branch, with the runs that were started for it. There is at least one.
pub struct Branch {
    pub name: String,
    pub runs: Vec<Run>,
}

impl Branch {
    /// One that is named after the dev of its first run.
    pub fn of(run: Run) -> Self {
        let dev = &run.spec.players[0];
        let branch = dev.source().map(|source| &source.branch).filter(|name| !name.is_empty());
        Self { name: branch.unwrap_or(&dev.label).clone(), runs: vec![run] }
    }

    pub fn last(&self) -> &Run {
        &self.runs[self.runs.len() - 1]
    }

    /// Takes in news of its last run, or the run after that.
    pub fn update(&mut self, run: &Run) {
        self.runs.pop_if(|last| last.id == run.id);
        self.runs.push(run.clone());
    }

    /// One line on how its last run has ended.
    pub fn news(&self) -> String {
        let run = self.last();
        let outcome = join([status(run), &explanation(run)], ": ");
        format!(
            "{} ({}, run {}) after {}: {outcome}",
            self.name,
            stage(run),
            run.id,
            counted(run.tally.pairs(), "pair")
        )
    }

    /// An acceptance is none while a later stage is still to run.
    pub fn verdict(&self) -> Option<Verdict> {
        let last = self.last();
        let is_unfinished =
            |verdict| verdict == Verdict::Accepted && !last.spec.later_stages.is_empty();
        last.verdict
            .map(|verdict| if is_unfinished(verdict) { Verdict::Inconclusive } else { verdict })
    }
}

pub fn json(branches: &[Branch]) -> Value {
    let entry = |branch: &Branch| {
        json!({
            "branch": branch.name,
            "stages": branch.runs.iter().map(|run| json::run(run, None)).collect::<Value>(),
            "verdict": branch.verdict().map(|verdict| verdict.name()),
        })
    };
    branches.iter().map(entry).collect()
}

/// The block of each run, and after several branches a line for each.
pub fn text(branches: &[Branch]) -> String {
    let runs = branches.iter().flat_map(|branch| &branch.runs);
    let blocks = runs.map(|run| summary(run) + &incidents::text(run));
    join(blocks.chain((branches.len() > 1).then(|| table(branches))), "\n")
}

/// Where each branch stands.
pub fn table(branches: &[Branch]) -> String {
    let row = |branch: &Branch| {
        let run = branch.last();
        let figures = Figures::of(run);
        let note = if run.verdict.is_some_and(Verdict::is_final) {
            String::new()
        } else {
            explanation(run)
        };
        [
            branch.name.clone(),
            run.id.to_string(),
            stage(run).to_owned(),
            figures.penta.pairs().to_string(),
            figures.elo(),
            figures.llr_text(),
            join([status(run), &note], ": "),
        ]
    };
    listing(["Branch", "Run", "Stage", "Pairs", "Elo", "LLR", "State"], branches.iter().map(row))
}

/// One link in a chain of runs, such as a stage. Its texts are safe for a terminal.
pub struct Step {
    pub name: String,
    /// `None` for a stage that has not started.
    pub run: Option<RunId>,
    pub state: &'static str,
    pub tone: Tone,
    /// Its limit and its bounds.
    pub conditions: String,
    /// Its Elo and its pairs.
    pub figures: String,
}

/// Runs of which each started the next, and then the stages that are still to come. Empty if that
/// is only one.
pub fn steps(chain: &[Run]) -> Vec<Step> {
    let step = |run: &Run| {
        let Overview { state, tone, elo, played, tested, .. } = Overview::of(run);
        let (conditions, figures) =
            (join([tested.limit, tested.bounds], ", "), join([elo, played], ", "));
        Step { name: plain(stage(run)), run: Some(run.id), state, tone, conditions, figures }
    };
    let mut steps: Vec<_> = chain.iter().map(step).collect();
    if let Some(last) = chain.last() {
        let state =
            if last.verdict.is_some_and(Verdict::is_final) { "not played" } else { "to come" };
        steps.extend(last.spec.later_stages.iter().map(|spec| {
            let planned = step(&Run::new(last.id, String::new(), spec.clone()));
            Step { run: None, state, tone: Tone::Calm, figures: String::new(), ..planned }
        }));
    }
    if steps.len() > 1 { steps } else { Vec::new() }
}

/// A line for each step, if the chain is of stages.
pub(crate) fn steps_text(chain: &[Run]) -> String {
    let steps = steps(chain);
    if steps.is_empty() || chain.iter().all(|run| run.spec.stage.is_empty()) {
        return String::new();
    }
    let row = |Step { name, run, state, conditions, figures, .. }| {
        let run = run.map_or_else(|| "-".to_owned(), |id: RunId| id.to_string());
        [name, run, String::from(state), conditions, figures]
    };
    listing(["Stage", "Run", "State", "Play", ""], steps.into_iter().map(row))
}

fn stage(run: &Run) -> &str {
    match &*run.spec.stage {
        "" if run.parent.is_some() => "confirmation",
        "" => run.spec.goal.name(),
        name => name,
    }
}

/// What follows a stage that is accepted.
pub(crate) fn sequel(run: &Run) -> Option<String> {
    let next = run.spec.later_stages.first().filter(|_| run.verdict == Some(Verdict::Accepted))?;
    Some(match run.next_stage() {
        Some(id) => format!("the stage {} is run {id}", next.stage),
        None => format!("but the stage {} has no run", next.stage),
    })
}
