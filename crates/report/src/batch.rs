//! How a batch is shown.

use rokade_runs::kinds::BatchGoal;
use rokade_runs::{BatchReport, ChangeRow, Run, State, TuneReport, Verdict};
use serde_json::{Value, json};

use crate::board::{Board, BoardLine};
use crate::figures::{Figures, bounds, sprt_json};
use crate::kinds::Shown;
use crate::result::status_of;
use crate::text::{FEW, Row, counted, first, join, plain, row, table};
use crate::tone::Tone;
use crate::{players, shared};

/// All changes, those that have ended, and those that were accepted.
fn counts(run: &Run) -> [u64; 3] {
    run.batch.as_ref().map_or([0; 3], |it| [it.changes, it.ended, it.accepted].map(u64::from))
}

impl Shown for BatchGoal {
    fn who(&self, run: &Run) -> String {
        format!("{} to {}", counted(counts(run)[0], "change"), players::short(&run.spec))
    }

    fn aim(&self) -> String {
        let lag = self.lag.map(|lag| format!(", with a lag of {lag}")).unwrap_or_default();
        format!("shared SPRT {}, up to {} at once{lag}", bounds(&self.test.sprt), self.at_once)
    }

    fn progress(&self, run: &Run) -> Vec<Row> {
        let [changes, ended, accepted] = counts(run);
        vec![
            row("Changes", format!("{ended} of {changes} have ended, {accepted} of them accepted")),
            row("Tests", self.aim()),
            row("Played", saving(run)),
        ]
    }

    fn standing(&self, run: &Run) -> Option<String> {
        let [changes, ended, accepted] = counts(run);
        let open =
            if ended < changes { format!(", {} to go", changes - ended) } else { String::new() };
        Some(format!("{accepted} of {changes} accepted{open}"))
    }

    fn sequel(&self, run: &Run) -> Option<String> {
        let accepted = counts(run)[2];
        // The tests of accepted changes may have been deleted since.
        let what = if accepted == 0 { "some changes".into() } else { counted(accepted, "change") };
        match run.successor {
            Some(next) => Some(shared::confirmation(&what, next, run.verdict)),
            None if run.state != State::Finished => None,
            None if accepted == 0 && run.verdict != Some(Verdict::Accepted) => {
                Some("none of its tests is accepted, so there is no confirmation".into())
            }
            None if self.verify && run.verdict != Some(Verdict::Accepted) => {
                Some(format!("shared games accepted {what}, but it has no confirmation"))
            }
            None => Some(format!("shared games accepted {what}, and the confirmation was skipped")),
        }
    }

    fn board(&self, run: &Run) -> Option<Board> {
        let rows = &run.batch.as_ref().filter(|batch| !batch.rows.is_empty())?.rows;
        Some(Board {
            title: "Changes",
            headings: ["Run", "State", "Pairs", "Elo (95%)", "LLR", "Change"],
            lines: rows.iter().map(|row| line(self, row)).collect(),
        })
    }

    fn json(&self, run: &Run, _: Option<&TuneReport>) -> Option<Value> {
        let BatchReport { changes, ended, accepted, member_pairs, rows } = run.batch.as_ref()?;
        let row = |row: &ChangeRow| {
            let figures = Figures::new(row.tally.penta, Some(self.test.sprt));
            json!({
                "id": row.run.map(|id| id.0),
                "label": row.label,
                "state": row.state.name(),
                "verdict": row.verdict.map(|verdict| verdict.name()),
                "pairs": row.tally.pairs(),
                "llr": figures.llr,
                "elo": figures.estimate.elo,
                "elo_margin": figures.estimate.elo_margin,
            })
        };
        Some(json!({
            "sprt": sprt_json(&self.test.sprt),
            "max_pairs": self.test.max_pairs,
            "at_once": self.at_once,
            "lag": self.lag,
            "verify": self.verify,
            "change_count": changes,
            "ended": ended,
            "accepted": accepted,
            "member_pairs": member_pairs,
            "rows": (!rows.is_empty()).then(|| rows.iter().map(row).collect::<Value>()),
        }))
    }
}

fn line(goal: &BatchGoal, row: &ChangeRow) -> BoardLine {
    let figures = Figures::new(row.tally.penta, Some(goal.test.sprt));
    let (pairs, elo, llr, label) =
        (row.tally.pairs(), figures.elo(), figures.llr_text(), plain(&row.label));
    let (id, state) = match row.run {
        Some(id) => (id.to_string(), status_of(row.state, row.verdict)),
        None => ("-".to_owned(), "deleted"),
    };
    BoardLine {
        news: format!(
            "Run {id} {state}  LLR {llr}  Elo {elo}  {}  {label}",
            counted(pairs, "pair")
        ),
        cells: [id, state.to_owned(), pairs.to_string(), elo, llr, label],
        tone: Tone::of(row.state, row.verdict),
        elo: figures.estimate.elo.zip(figures.estimate.elo_margin),
        rounds: Vec::new(),
        run: row.run,
        has_ended: row.state.has_ended(),
        rank: match (row.state, row.verdict) {
            (State::Running, _) => 0,
            (_, Some(Verdict::Accepted)) => 1,
            (State::Failed | State::Paused, _) => 2,
            (State::Finished | State::Stopped, _) => 3,
            (State::Queued, _) => 4,
        },
    }
}

/// The pairs played, beside the sum of its tests' pairs.
fn saving(run: &Run) -> String {
    let (played, sum) = (run.tally.pairs(), run.batch.as_ref().map_or(0, |it| it.member_pairs));
    let times = (played > 0).then(|| format!(" ({:.1} times as many)", sum as f64 / played as f64));
    format!(
        "{}, which its tests counted as {sum}{}",
        counted(played, "pair"),
        times.unwrap_or_default()
    )
}

/// Why those of its tests failed that did.
pub(crate) fn failures(tests: &[Option<Run>]) -> String {
    let failure = |test: &Run| Some(format!("Run {} failed: {}", test.id, test.error.as_ref()?));
    let all = first(FEW, tests.iter().flatten().filter_map(failure).collect());
    all.iter().map(|line| plain(line) + "\n").collect()
}

/// The last words on a batch, as its table may have pushed the first ones off the screen.
pub(crate) fn closing(run: &Run, confirmation: Option<&Run>) -> Option<String> {
    let sequel = run.spec.goal.batch()?.sequel(run).unwrap_or_default();
    let outcome = join([status_of(run.state, run.verdict), &sequel], ": ");
    let more =
        confirmation.map(|it| format!("; the confirmation played {} more", it.tally.pairs()));
    Some(table([row("Batch", outcome), row("Played", saving(run) + &more.unwrap_or_default())]))
}

#[cfg(test)]
mod tests {
    use rokade_runs::kinds::SprtGoal;
    use rokade_runs::{Goal, RunId, Tally, examples};
    use rokade_stats::{Model, Sprt};

    use super::*;

    /// A thousand changes, of which 100 have ended and 16 play.
    fn batch() -> Run {
        let sprt = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.05).unwrap();
        let test = SprtGoal { sprt, max_pairs: None, promote: false, share: None };
        let goal = BatchGoal { changes: Vec::new(), test, at_once: 16, lag: None, verify: true };
        let row = |at: u64| {
            let (state, verdict) = match at {
                50 => (State::Finished, Some(Verdict::Accepted)),
                ..100 => (State::Finished, Some(Verdict::Rejected)),
                100..116 => (State::Running, None),
                _ => (State::Queued, None),
            };
            let (run, label) = (Some(RunId(at + 2)), format!("a={at}\n"));
            ChangeRow { run, label, state, verdict, tally: Tally::default() }
        };
        let rows = (0..1000).map(row).collect();
        let batch = BatchReport { changes: 1000, ended: 100, accepted: 1, member_pairs: 0, rows };
        Run { batch: Some(batch), ..examples::run(1, "", Goal::Batch(goal)) }
    }

    #[test]
    fn a_thousand_changes_fit_any_screen_and_those_that_play_come_first() {
        let board = crate::board(&batch()).unwrap();
        for height in [0, 1, 2, 3, 19, 1000, 1001, 2000] {
            assert!(board.excerpt(height).len() <= height);
        }
        assert_eq!(board.excerpt(1001).len(), 1001);
        let lines: Vec<_> = board.excerpt(19).into_iter().map(|(line, _)| line).collect();
        assert!(
            lines[1].starts_with("52   accepted") && lines[1].ends_with(r"a=50\n"),
            "{lines:?}"
        );
        assert!(lines[2..18].iter().all(|line| line.contains("running")));
        assert_eq!(lines[18], "and 983 more: 99 rejected, 884 queued");
    }

    #[test]
    fn the_last_words_say_if_the_confirmation_failed_or_was_skipped() {
        let words = |successor: Option<u64>, verdict| {
            let (state, successor) = (State::Finished, successor.map(RunId));
            closing(&Run { state, successor, verdict: Some(verdict), ..batch() }, None).unwrap()
        };
        let failed =
            "rejected: shared games accepted 1 change, but the confirmation failed in run 9";
        assert!(words(Some(9), Verdict::Rejected).contains(failed));
        assert!(words(None, Verdict::Accepted).contains("the confirmation was skipped"));
    }
}
