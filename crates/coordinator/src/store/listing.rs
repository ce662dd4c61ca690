//! Lists of runs.

use rokade_proto::v1;
use rokade_runs::{RunFilter, Spec, State};
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, Row};
use serde_json::json;

use super::columns::{bounded, case_at};
use super::runs::{self, number};
use super::{Db, RunRow, specs};
use crate::error::Result;

/// A run shows the verdict of the run that tests its result, but a stage has its own.
const FILTER: &str =
    "id < ?1 AND (?2 = '[]' AND ?11 IS NULL OR state IN (SELECT value FROM json_each(?2))
        OR unapproved AND state = ?11)
    AND (?3 = '[]' AND kind != 'pool' OR kind IN (SELECT value FROM json_each(?3)))
    AND ?4 IN ('', user) AND (?5 = '' OR instr(names, ?5))
    AND (?6 = '[]' OR iif(successor IS NULL OR has_stages, verdict,
            (SELECT verdict FROM runs AS next WHERE next.id = runs.successor))
        IN (SELECT value FROM json_each(?6)))
    AND instr(engines, ?7) AND instr(branches, ?8)
    AND NOT (?9 AND EXISTS (SELECT 1 FROM members JOIN runs AS batch ON batch.id = members.pool
        WHERE members.run = runs.id AND batch.kind = 'batch'))";

/// `rest` follows the conditions.
fn select(db: &Db, filter: &RunFilter, rest: &str, limit: u32) -> Result<Vec<RunRow>> {
    let before = bounded(filter.before.map_or(u64::MAX, |id| id.0));
    let states: Vec<_> = filter.states.iter().copied().map(number).collect();
    let verdicts: Vec<_> = filter.verdicts.iter().map(|&it| v1::Verdict::from(it) as i32).collect();
    let [states, kinds, verdicts] =
        [json!(states), json!(filter.kinds), json!(verdicts)].map(|list| list.to_string());
    let [user, name] = [&filter.user, &filter.name].map(|text| text.as_deref().unwrap_or_default());
    let [engine, branch] = [&filter.engine, &filter.branch].map(|name| lines(name.as_deref()));
    let (name, folded) = (name.to_lowercase(), filter.without_batch_tests);
    let waiting = filter.unapproved.then(|| number(State::Queued));
    let params =
        (before, states, kinds, user, name, verdicts, engine, branch, folded, limit, waiting);
    runs::select(db, &format!("{FILTER} {rest} LIMIT ?10"), params)
}

pub(crate) fn newest(db: &Db, filter: &RunFilter, limit: u32) -> Result<Vec<RunRow>> {
    select(db, filter, "ORDER BY id DESC", limit)
}

/// Those that are queued or running, newest first.
pub(crate) fn active(db: &Db, filter: &RunFilter) -> Result<Vec<RunRow>> {
    let mut rows = select(db, filter, &format!("AND state IN {}", active_states()), u32::MAX)?;
    rows.retain(|row| row.state.is_active());
    rows.sort_by_key(|row| std::cmp::Reverse(row.id));
    Ok(rows)
}

/// The others, the last to end or be paused first.
pub(crate) fn recent(db: &Db, filter: &RunFilter, limit: u32) -> Result<Vec<RunRow>> {
    let rest = format!("AND state NOT IN {} ORDER BY changed_at DESC, id DESC", active_states());
    select(db, filter, &rest, limit)
}

fn active_states() -> String {
    format!("({}, {})", number(State::Queued), number(State::Running))
}

pub(crate) fn count_by_state(db: &Db) -> Result<Vec<(State, u64)>> {
    let mut select = db
        .sql
        .prepare_cached("SELECT state, count(*) FROM runs WHERE kind != 'pool' GROUP BY state")?;
    // A state that is no state is damage, which the run's own record tells of.
    let count = |row: &Row<'_>| Ok(case_at::<v1::RunState, _>(row, 0).ok().zip(Some(row.get(1)?)));
    Ok(select.query_map([], count)?.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// Names in lower case, each between two line ends, so that a whole one can be looked for.
pub(super) fn lines<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().fold("\n".to_owned(), |all, name| all + &name.to_lowercase() + "\n")
}

/// Gives a connection the functions with which a migration fills in the columns that repeat a spec.
pub(super) fn add_functions(db: &Connection) -> rusqlite::Result<()> {
    fn spec(call: &Context<'_>) -> Spec {
        let stored = call.get_raw(0).as_blob().unwrap_or_default();
        specs::decode(stored).unwrap_or_else(|_| specs::stand_in())
    }
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("spec_engines", 1, flags, |it| Ok(lines(spec(it).engines())))?;
    db.create_scalar_function("spec_branches", 1, flags, |it| Ok(lines(spec(it).branches())))?;
    db.create_scalar_function("spec_has_stages", 1, flags, |it| {
        Ok(!spec(it).later_stages.is_empty())
    })
}
