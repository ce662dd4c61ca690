//! Runs: their specs and where they stand.

use prost::Message;
use rokade_arena::Digest;
use rokade_proto::v1::{self, Promotion, Reason, RunState, Verdict, run_spec::Goal};
use rokade_scheduler::RunId;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde_json::json;

use super::{blobs, bounded, enum_at, message_at, now};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct RunRow {
    pub id: RunId,
    pub user: String,
    pub spec: v1::RunSpec,
    pub reproducible: bool,
    pub state: RunState,
    pub verdict: Verdict,
    pub reason: Reason,
    pub error: String,
    pub promotion: Promotion,
    pub attached: bool,
    pub extended: bool,
    pub pruned: bool,
    pub issued: u64,
    pub created_at: i64,
    /// When it entered its state.
    pub changed_at: i64,
    pub ended_at: Option<i64>,
    /// Set once the book is known to give no more pairs than this.
    pub openings: Option<u64>,
    /// How often a tune went back to an earlier pair.
    pub rewinds: u64,
    pub verification: Option<u64>,
    /// The last verification of an earlier segment that was accepted.
    pub incumbent: Option<u64>,
    /// The values that a tune last saved.
    pub saved: Option<Digest>,
    pub scaling: v1::ClockScaling,
    /// What could not be done when it ended.
    pub notice: String,
}

impl RunRow {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: RunId(row.get(0)?),
            user: row.get(1)?,
            spec: message_at(row, 2)?,
            reproducible: row.get(3)?,
            state: enum_at(row, 4)?,
            verdict: enum_at(row, 5)?,
            reason: enum_at(row, 6)?,
            error: row.get(7)?,
            promotion: enum_at(row, 8)?,
            attached: row.get(9)?,
            extended: row.get(10)?,
            pruned: row.get(11)?,
            issued: row.get(12)?,
            created_at: row.get(13)?,
            ended_at: row.get(14)?,
            openings: row.get(15)?,
            rewinds: row.get(16)?,
            verification: row.get(17)?,
            notice: row.get(18)?,
            saved: row.get::<_, Option<[u8; 32]>>(19)?.map(Digest::from),
            incumbent: row.get(20)?,
            scaling: message_at(row, 21)?,
            changed_at: row.get(22)?,
        })
    }

    /// Moves to a state, and forgets what belonged to the one before.
    pub fn enter(&mut self, state: RunState, reason: Reason) {
        (self.state, self.reason, self.verdict) = (state, reason, Verdict::Unspecified);
        self.error.clear();
        self.notice.clear();
        self.verification = None;
        self.changed_at = now();
        self.ended_at = state.has_ended().then_some(self.changed_at);
    }

    pub fn is_test(&self) -> bool {
        matches!(self.spec.goal, Some(Goal::Sprt(_)))
    }
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<RunRow>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT id, user, spec, reproducible, state, verdict, reason, error, promotion, attached,
                extended, pruned, issued, created_at, ended_at, openings, rewinds, verification,
                notice, saved, incumbent, scaling, changed_at
         FROM runs WHERE {condition}"
    ))?;
    let rows = select.query_map(params, RunRow::read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(crate) fn get(db: &Connection, id: RunId) -> Result<RunRow> {
    let row = select(db, "id = ?", [bounded(id.0)])?.pop();
    row.ok_or_else(|| Error::not_found(format!("there is no run {id}")))
}

/// The test of a tune's result, if there is one.
pub(crate) fn verification(db: &Connection, tune: &RunRow) -> Result<Option<RunRow>> {
    tune.verification.map(|id| get(db, RunId(id))).transpose()
}

pub(crate) fn newest(db: &Connection, asked: &v1::ListRunsRequest) -> Result<Vec<RunRow>> {
    let before = bounded(asked.before.unwrap_or(u64::MAX));
    let [states, kinds] = [json!(asked.states), json!(asked.kinds)].map(|list| list.to_string());
    select(
        db,
        "id < ?1 AND (?2 = '[]' OR state IN (SELECT value FROM json_each(?2)))
         AND (?3 = '[]' OR kind IN (SELECT value FROM json_each(?3)))
         AND ?4 IN ('', user) AND (?5 = '' OR instr(names, ?5))
         ORDER BY id DESC LIMIT ?6",
        (before, states, kinds, &asked.user, asked.name.to_lowercase(), asked.limit),
    )
}

/// Those that are not active, the last to end or be paused first.
pub(crate) fn recent(db: &Connection, limit: u32) -> Result<Vec<RunRow>> {
    let condition = "state NOT IN (?, ?) ORDER BY changed_at DESC, id DESC LIMIT ?";
    select(db, condition, (RunState::Queued as i32, RunState::Running as i32, limit))
}

pub(crate) fn count_by_state(db: &Connection) -> Result<Vec<v1::StateCount>> {
    let mut select = db.prepare_cached("SELECT state, count(*) FROM runs GROUP BY state")?;
    let count = |row: &Row<'_>| Ok(v1::StateCount { state: row.get(0)?, runs: row.get(1)? });
    Ok(select.query_map([], count)?.collect::<Result<_, _>>()?)
}

pub(crate) fn active(db: &Connection) -> Result<Vec<RunRow>> {
    select(db, "state IN (?, ?)", [RunState::Queued as i32, RunState::Running as i32])
}

pub(crate) fn ended_ago(db: &Connection, seconds: u64) -> Result<Vec<RunRow>> {
    select(db, "ended_at <= ? ORDER BY id", [now().saturating_sub(bounded(seconds))])
}

pub(crate) fn by_request(db: &Connection, user: &str, request_id: &str) -> Result<Option<RunId>> {
    let sql = "SELECT id FROM runs WHERE user = ? AND request_id = ?";
    Ok(db.query_row(sql, [user, request_id], |row| row.get(0).map(RunId)).optional()?)
}

pub(crate) fn insert(
    db: &Connection,
    user: &str,
    request_id: &str,
    spec: &v1::RunSpec,
    reproducible: bool,
) -> Result<RunRow> {
    let (bytes, state) = (spec.encode_to_vec(), RunState::Queued as i32);
    let labels = spec.players.iter().map(|player| &*player.label);
    let names =
        [&*spec.name].into_iter().chain(labels).collect::<Vec<_>>().join("\n").to_lowercase();
    let id = db.query_row(
        "INSERT INTO runs (user, request_id, kind, names, spec, reproducible, state, attached,
                           created_at)
         VALUES (?, nullif(?, ''), ?, ?, ?, ?, ?, 0, ?) RETURNING id",
        params![user, request_id, spec.kind(), names, bytes, reproducible, state, now()],
        |row| row.get(0).map(RunId),
    )?;
    blobs::keep_for(db, id, spec)?;
    get(db, id)
}

/// Stores all that can change but `issued` and `rewinds`.
pub(crate) fn update(db: &Connection, row: &RunRow) -> Result<()> {
    db.prepare_cached(
        "UPDATE runs SET spec = ?, state = ?, verdict = ?, reason = ?, error = ?, promotion = ?,
                         attached = ?, extended = ?, pruned = ?, ended_at = ?, openings = ?,
                         verification = ?, notice = ?, saved = ?, incumbent = ?, scaling = ?,
                         changed_at = ?
         WHERE id = ?",
    )?
    .execute(params![
        row.spec.encode_to_vec(),
        row.state as i32,
        row.verdict as i32,
        row.reason as i32,
        row.error,
        row.promotion as i32,
        row.attached,
        row.extended,
        row.pruned,
        row.ended_at,
        row.openings,
        row.verification,
        row.notice,
        row.saved.map(super::bytes),
        row.incumbent,
        row.scaling.encode_to_vec(),
        row.changed_at,
        row.id.0,
    ])?;
    Ok(())
}

pub(crate) fn set_issued(db: &Connection, id: RunId, issued: u64) -> Result<()> {
    db.prepare_cached("UPDATE runs SET issued = ? WHERE id = ?")?.execute([issued, id.0])?;
    Ok(())
}

/// Takes a tune back to where `pair` is the next to be handed out.
pub(super) fn rewind(db: &Connection, id: RunId, pair: u64) -> Result<()> {
    db.execute("UPDATE runs SET issued = ?, rewinds = rewinds + 1 WHERE id = ?", [pair, id.0])?;
    Ok(())
}

pub(crate) fn setup_failure(db: &Connection, id: RunId) -> Result<Option<v1::SetupFailure>> {
    let mut select = db.prepare_cached("SELECT failure FROM setup_failures WHERE run = ?")?;
    Ok(select.query_row([id.0], |row| message_at(row, 0)).optional()?)
}

pub(crate) fn set_setup_failure(
    db: &Connection,
    id: RunId,
    failure: Option<&v1::SetupFailure>,
) -> Result<()> {
    match failure.map(Message::encode_to_vec) {
        Some(bytes) => db.execute("REPLACE INTO setup_failures VALUES (?, ?)", (id.0, bytes))?,
        None => db.execute("DELETE FROM setup_failures WHERE run = ?", [id.0])?,
    };
    Ok(())
}

/// Deletes a run whose games are gone already.
pub(crate) fn delete(db: &Connection, id: RunId) -> Result<()> {
    for table in ["pairs", "standings", "contributions", "flags", "setup_failures"] {
        db.execute(&format!("DELETE FROM {table} WHERE run = ?"), [id.0])?;
    }
    db.execute("DELETE FROM runs WHERE id = ?", [id.0])?;
    db.execute("UPDATE runs SET incumbent = NULL WHERE incumbent = ?", [id.0])?;
    db.execute(
        "UPDATE runs SET verification = NULL, notice = 'its verification was deleted'
         WHERE verification = ?",
        [id.0],
    )?;
    blobs::release(db, id)
}
