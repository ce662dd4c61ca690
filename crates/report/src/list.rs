//! Runs in a table.

use rokade_runs::Run;

use crate::figures::Figures;
use crate::result::{status, title};
use crate::tested::Tested;
use crate::text::{join, listing};
use crate::{kinds, shared};

/// One line for each. `now` is in seconds since 1970.
pub fn list(runs: &[Run], now: i64) -> String {
    let row = |run: &Run| {
        let (figures, tested) = (Figures::of(run), Tested::of(run));
        let shared = shared::company(run).map(|it| format!(" ({it})")).unwrap_or_default();
        [
            run.id.to_string(),
            run.spec.goal.name().to_owned(),
            status(run).to_owned() + &shared + if run.flagged { " (flagged)" } else { "" },
            figures.penta.pairs().to_string(),
            kinds::of(run).standing(run).unwrap_or_else(|| figures.elo()),
            figures.llr_text(),
            tested.bounds.clone(),
            tested.limit.clone(),
            Some(tested.forfeits)
                .filter(|&count| count > 0)
                .map(|it| it.to_string())
                .unwrap_or_default(),
            run.user.clone(),
            tested.age(now),
            tested.engine.clone(),
            join([title(run), tested.commit], " · "),
        ]
    };
    let headings = [
        "Run", "Kind", "State", "Pairs", "Elo", "LLR", "Bounds", "Limit", "Forfeits", "User",
        "Age", "Engine", "Name",
    ];
    listing(headings, runs.iter().map(row))
}
