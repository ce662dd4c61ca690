//! Runs in a table.

use rokade_runs::Run;

use crate::figures::Figures;
use crate::kinds;
use crate::result::{status, title};
use crate::text::listing;

/// One line for each.
pub fn list(runs: &[Run]) -> String {
    let row = |run: &Run| {
        let (figures, standings) = (Figures::of(run), kinds::of(run).standings(run));
        [
            run.id.to_string(),
            run.spec.goal.name().to_owned(),
            status(run).to_owned() + if run.flagged { " (flagged)" } else { "" },
            figures.penta.pairs().to_string(),
            standings.map_or_else(|| figures.elo(), |standings| standings.summary()),
            figures.llr_text(),
            run.user.clone(),
            title(run),
        ]
    };
    listing(["Run", "Kind", "State", "Pairs", "Elo", "LLR", "User", "Name"], runs.iter().map(row))
}
