//! All that differs from one kind of run to another in how it is shown.

use rokade_runs::kinds::{
    DatagenGoal, MatchGoal, PoolGoal, SprtGoal, TournamentGoal, TuneGoal, UnknownGoal,
};
use rokade_runs::{Goal, Kind, Run, RunDetail, State, TuneReport};
use serde_json::{Value, json};

use crate::board::Board;
use crate::figures::{Figures, bounds};
use crate::head_to_head::HeadToHead;
use crate::plot::Plot;
use crate::standings::Standings;
use crate::text::{Row, counted, row};
use crate::{data, players, shared, stages, tune};

pub(crate) fn of(run: &Run) -> &dyn Shown {
    match &run.spec.goal {
        Goal::Sprt(kind) => kind,
        Goal::Match(kind) => kind,
        Goal::Tournament(kind) => kind,
        Goal::Tune(kind) => kind,
        Goal::Datagen(kind) => kind,
        Goal::Batch(kind) => kind,
        Goal::Race(kind) => kind,
        Goal::Pool(kind) => kind,
        Goal::Unknown(kind) => kind,
    }
}

/// A test's LLR, a match's Elo, or each parameter of a tune.
pub fn plots(detail: &RunDetail) -> Vec<Plot> {
    of(&detail.run).plots(detail)
}

/// A tournament's ratings in aligned lines.
pub fn rating_table(run: &Run) -> Option<String> {
    let standings = of(run).standings(run).filter(|_| board(run).is_none());
    standings.map(|standings| standings.table())
}

/// A tournament's results between each two players, once any have met.
pub fn head_to_head(run: &Run) -> Option<HeadToHead> {
    let standings =
        of(run).standings(run).filter(|_| board(run).is_none() && !run.standings.is_empty());
    standings.map(|standings| standings.head_to_head())
}

/// The changes of a batch, or the variants of a race.
pub fn board(run: &Run) -> Option<Board> {
    of(run).board(run)
}

/// How a kind of run is shown. The defaults are those of pairs between dev and base.
pub(crate) trait Shown: Kind {
    /// Who plays, on one line.
    fn who(&self, run: &Run) -> String {
        players::short(&run.spec)
    }

    /// What it is to play, for the line that introduces it.
    fn aim(&self) -> String {
        self.name().to_owned()
    }

    /// How far it has come.
    fn progress(&self, run: &Run) -> Vec<Row> {
        let [losses, draws, wins] = run.tally.games;
        let games = row("Games", format!("{wins} won, {losses} lost, {draws} drawn"));
        Figures::of(run).rows().into_iter().chain([games]).chain(shared::row(run)).collect()
    }

    /// Where it stands in a few words, if no Elo of dev says that.
    fn standing(&self, run: &Run) -> Option<String> {
        self.standings(run).map(|standings| standings.summary())
    }

    /// What came of the test that follows it, or why none does.
    fn sequel(&self, run: &Run) -> Option<String> {
        run.successor.map(|next| format!("its result is tested in run {next}"))
    }

    /// A line for each of its changes or variants, if it has any.
    fn board(&self, _run: &Run) -> Option<Board> {
        None
    }

    /// Its players' ratings, if it has a table of them.
    fn standings<'a>(&self, _run: &'a Run) -> Option<Standings<'a>> {
        None
    }

    /// What to do with its result.
    fn note(&self, _run: &Run) -> Option<String> {
        None
    }

    fn plots(&self, _detail: &RunDetail) -> Vec<Plot> {
        Vec::new()
    }

    /// The JSON field that is named after the kind, if it has one.
    fn json(&self, _run: &Run, _tune: Option<&TuneReport>) -> Option<Value> {
        None
    }

    /// The other JSON fields that it fills in.
    fn fields(&self, _run: &Run) -> Vec<(&'static str, Value)> {
        Vec::new()
    }
}

impl Shown for SprtGoal {
    fn aim(&self) -> String {
        format!("{}SPRT {}", if self.share.is_some() { "shared " } else { "" }, bounds(&self.sprt))
    }

    fn sequel(&self, run: &Run) -> Option<String> {
        if run.spec.later_stages.is_empty() { shared::sequel(run) } else { stages::sequel(run) }
    }

    fn plots(&self, detail: &RunDetail) -> Vec<Plot> {
        vec![Plot::llr(&self.sprt, &detail.path)]
    }
}

impl Shown for MatchGoal {
    fn plots(&self, detail: &RunDetail) -> Vec<Plot> {
        vec![Plot::elo(&Figures::of(&detail.run).estimate, &detail.path)]
    }
}

impl Shown for TournamentGoal {
    fn aim(&self) -> String {
        let form = if self.gauntlet { "gauntlet" } else { "round-robin" };
        format!("{form} with {} for each pairing", counted(self.pairs, "pair"))
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        vec![row("Pairs", format!("{} of a {}", run.tally.pairs(), self.aim()))]
    }

    fn standings<'a>(&self, run: &'a Run) -> Option<Standings<'a>> {
        Some(Standings::of_tournament(run, *self))
    }

    fn json(&self, run: &Run, _: Option<&TuneReport>) -> Option<Value> {
        Some(Standings::of_tournament(run, *self).json(*self))
    }
}

impl Shown for TuneGoal {
    fn aim(&self) -> String {
        format!("tune of {}", tune::length(self))
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        vec![row("Played", format!("{} of {}", run.tally.pairs(), tune::length(self)))]
    }

    fn note(&self, run: &Run) -> Option<String> {
        match &self.save {
            Some(save) if run.saved => Some(format!("the result is saved as {}", save.name)),
            _ => (run.state == State::Stopped)
                .then(|| format!("`rokade verify {}` tests its values so far", run.id)),
        }
    }

    fn plots(&self, detail: &RunDetail) -> Vec<Plot> {
        let Some(report) = &detail.tune else { return Vec::new() };
        tune::lines(self, report).map(|line| Plot::parameter(&line, &report.path_pairs)).collect()
    }

    fn json(&self, run: &Run, report: Option<&TuneReport>) -> Option<Value> {
        Some(tune::json(self, run.saved, report))
    }
}

impl Shown for DatagenGoal {
    fn aim(&self) -> String {
        format!("datagen of {} games", self.games)
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        vec![row("Played", format!("{} of {} games", run.tally.pairs(), self.games))]
    }

    fn note(&self, run: &Run) -> Option<String> {
        let (format, what) = match (&self.openings, self.soft_nodes) {
            (None, None) => ("", "positions"),
            _ => (" --format viri", "games for a trainer"),
        };
        (!run.pruned)
            .then(|| format!("`rokade export {}{format} --out FILE` writes its {what}", run.id))
    }

    fn json(&self, _: &Run, _: Option<&TuneReport>) -> Option<Value> {
        Some(data::settings_json(self))
    }
}

impl Shown for PoolGoal {
    fn who(&self, run: &Run) -> String {
        format!("shared games on {}", players::short(&run.spec))
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        vec![row("Played", format!("{} for shared tests", counted(run.tally.pairs(), "pair")))]
    }

    fn json(&self, _: &Run, _: Option<&TuneReport>) -> Option<Value> {
        Some(json!({"at_once": self.at_once, "lag": self.lag}))
    }
}

impl Shown for UnknownGoal {
    fn progress(&self, run: &Run) -> Vec<Row> {
        vec![row("Played", counted(run.tally.pairs(), "pair"))]
    }
}
