//! Runs in a table, one a line.

use rokade_proto::v1;

use super::block::{state, title, verdict};
use super::figures::{Figures, kind};
use super::standings::Standings;
use crate::terminal;

pub(crate) fn listing(runs: &[v1::Run]) -> String {
    let row = |run: &v1::Run| {
        let figures = Figures::of(run);
        let state = verdict(run).filter(|_| run.state() == v1::RunState::Finished);
        [
            run.id.to_string(),
            kind(run).to_owned(),
            state.unwrap_or_else(|| self::state(run)) + if run.flagged { " (flagged)" } else { "" },
            figures.penta.pairs().to_string(),
            Standings::of(run).map_or_else(|| figures.elo(), |standings| standings.summary()),
            figures.llr_text(),
            run.user.clone(),
            title(run),
        ]
    };
    terminal::listing(
        ["Run", "Kind", "State", "Pairs", "Elo", "LLR", "User", "Name"],
        runs.iter().map(row),
    )
}
