//! What a result from shared games says of them.

use rokade_runs::{Reason, Run, RunId, Verdict};
use serde_json::{Value, json};

use crate::text::{self, Row, counted};

/// The most other changes in one of its pairs, if it is a shared test.
fn others(run: &Run) -> Option<u32> {
    run.spec.goal.share().map(|_| run.sharing.map_or(0, |sharing| sharing.others))
}

fn batch(run: &Run) -> Option<RunId> {
    run.sharing.filter(|sharing| sharing.is_in_batch).map(|sharing| sharing.pool)
}

/// Such as `shared with 15`.
pub(crate) fn company(run: &Run) -> Option<String> {
    others(run).map(
        |others| if others == 0 { "shared".to_owned() } else { format!("shared with {others}") },
    )
}

pub(crate) fn row(run: &Run) -> Option<Row> {
    let mut text = match others(run)? {
        0 => "from shared games, with no other change".to_owned(),
        1 => "from shared games, with 1 other change".to_owned(),
        others => format!("from shared games, with up to {others} other changes"),
    };
    text.extend(batch(run).map(|batch| format!(", in batch {batch}")));
    if let Some(skipped @ 1..) = run.sharing.map(|sharing| sharing.skipped_pairs) {
        text += &format!("; {} skipped, as an engine broke down", counted(skipped, "pair"));
    }
    Some(text::row("Shared", text))
}

/// Whether an ordinary test has confirmed its acceptance.
pub(crate) fn sequel(run: &Run) -> Option<String> {
    if let Some(next) = run.successor {
        return Some(confirmation("it", next, run.verdict));
    }
    let is_unconfirmed =
        (run.reason, run.verdict) == (Some(Reason::BoundCrossed), Some(Verdict::Inconclusive));
    if is_unconfirmed && run.spec.goal.share().is_some() {
        return Some("shared games accepted it, but it has no confirmation".to_owned());
    }
    let share = run.spec.goal.share().filter(|_| run.verdict == Some(Verdict::Accepted))?;
    match batch(run) {
        Some(batch) if share.verify => {
            Some(format!("in shared games only; batch {batch} has the confirmation"))
        }
        _ if others(run) == Some(0) => None,
        _ => Some("in shared games only; the confirmation was skipped".to_owned()),
    }
}

/// What the run `next` has made of `what` shared games accepted.
pub(crate) fn confirmation(what: &str, next: RunId, verdict: Option<Verdict>) -> String {
    let outcome = match verdict {
        None => format!("and run {next} is to confirm that"),
        Some(Verdict::Accepted) => format!("and run {next} confirmed that"),
        Some(Verdict::Rejected) => format!("but the confirmation failed in run {next}"),
        Some(Verdict::Inconclusive) => {
            format!("but the confirmation in run {next} was inconclusive")
        }
    };
    format!("shared games accepted {what}, {outcome}")
}

pub(crate) fn json(run: &Run) -> Option<Value> {
    let share = run.spec.goal.share()?;
    Some(json!({
        "others": others(run),
        "pool_id": run.sharing.map(|sharing| sharing.pool.0),
        "batch_id": batch(run).map(|batch| batch.0),
        "skipped_pairs": run.sharing.map_or(0, |sharing| sharing.skipped_pairs),
        "verify": share.verify,
        "lag": share.lag,
    }))
}
