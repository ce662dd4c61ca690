//! What `show` tells beyond a run's totals: its stages, its data, its results by worker, and each forfeit.

use rokade_runs::{Contribution, Run, RunDetail};
use rokade_stats::Estimate;
use serde_json::{Value, json};

use crate::figures::has_elo;
use crate::forfeits::forfeits_json;
use crate::game::Forfeit;
use crate::text::{counted, join, table};
use crate::{breakdown, data, stages};

pub struct CloserLook {
    pub detail: RunDetail,
    /// The run among those that led to it and follow it.
    pub chain: Vec<Run>,
    /// In the order of their games. `None` if the coordinator is too old to find them.
    pub forfeits: Option<Vec<Forfeit>>,
}

impl CloserLook {
    pub fn text(&self) -> String {
        let RunDetail { run, data, .. } = &self.detail;
        let data = data.iter().filter(|it| it.games() > 0).map(|it| data::text(run, it)).collect();
        join(
            [stages::steps_text(&self.chain), data, self.workers_text(), self.forfeits_text()],
            "\n",
        )
    }

    fn workers_text(&self) -> String {
        let RunDetail { contributions, contributors, .. } = &self.detail;
        if contributions.is_empty() {
            return String::new();
        }
        let games = |it: &Contribution| it.tally.games.map(|count| count.to_string());
        let games = [["Lost", "Drawn", "Won"].map(String::from)]
            .into_iter()
            .chain(contributions.iter().map(games));
        // Only where there is a dev do wins belong to one player.
        let has_dev = has_elo(&self.detail.run);
        let games = games.map(|games| if has_dev { games } else { Default::default() });
        let row =
            |([name, pairs, elo, forfeits], [lost, drawn, won]): ([String; 4], [String; 3])| {
                [name, pairs, won, lost, drawn, forfeits, elo]
            };
        let more = u64::from(*contributors).saturating_sub(contributions.len() as u64);
        let more =
            (more > 0).then(|| format!("and {} with fewer pairs\n", counted(more, "worker")));
        table(breakdown::contributions(&self.detail).into_iter().zip(games).map(row))
            + &more.unwrap_or_default()
    }

    fn forfeits_text(&self) -> String {
        let (run, Some(listed)) = (&self.detail.run, &self.forfeits) else { return String::new() };
        let rest = match run.tally.forfeited().saturating_sub(listed.len() as u64) {
            0 => String::new(),
            count if run.pruned => {
                format!("Not listed: {}, as games were pruned.\n", counted(count, "forfeit"))
            }
            count => format!(
                "And {count} more, which `rokade pgn {} --ending forfeit` writes.\n",
                run.id
            ),
        };
        join(listed.iter().map(Forfeit::text).chain([rest]), "\n")
    }

    pub(crate) fn fields(&self) -> [(&'static str, Value); 3] {
        let worker = |Contribution { worker, name, tally }: &Contribution| {
            let estimate = Some(Estimate::of(&tally.penta)).filter(|_| has_elo(&self.detail.run));
            json!({
                "id": worker.0,
                "name": name,
                "pairs": tally.pairs(),
                "penta": tally.penta.counts(),
                "wins": tally.games[2],
                "losses": tally.games[0],
                "draws": tally.games[1],
                "elo": estimate.and_then(|it| it.elo),
                "elo_margin": estimate.and_then(|it| it.elo_margin),
                "forfeits": forfeits_json(tally.forfeits[0]),
                "base_forfeits": forfeits_json(tally.forfeits[1]),
            })
        };
        let forfeits =
            self.forfeits.as_ref().map(|all| all.iter().map(Forfeit::json).collect::<Value>());
        [
            ("by_worker", self.detail.contributions.iter().map(worker).collect()),
            ("forfeited_games", forfeits.into()),
            ("data", self.detail.data.as_ref().map(data::json).into()),
        ]
    }
}
