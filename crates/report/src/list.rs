//! Runs in a table.

use rokade_runs::Run;

use crate::figures::Figures;
use crate::result::{status, title};
use crate::text::listing;
use crate::{kinds, shared};

/// One line for each.
pub fn list(runs: &[Run]) -> String {
    let row = |run: &Run| {
        let figures = Figures::of(run);
        let shared = shared::company(run).map(|it| format!(" ({it})")).unwrap_or_default();
        [
            run.id.to_string(),
            run.spec.goal.name().to_owned(),
            status(run).to_owned() + &shared + if run.flagged { " (flagged)" } else { "" },
            figures.penta.pairs().to_string(),
            kinds::of(run).standing(run).unwrap_or_else(|| figures.elo()),
            figures.llr_text(),
            run.user.clone(),
            title(run),
        ]
    };
    listing(["Run", "Kind", "State", "Pairs", "Elo", "LLR", "User", "Name"], runs.iter().map(row))
}
