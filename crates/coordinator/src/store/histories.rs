//! The folded first pairs of long runs, so that nobody who looks at one waits for all of them.

use std::collections::{BTreeMap, HashMap};

use prost::Message;
use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_runs::{DataFold, RunId, Tally, WorkerId};
use rokade_stats::Penta;
use rusqlite::OptionalExtension;

use super::Db;
use super::checks::crc32;
use crate::error::Result;

/// What some first pairs of a run show.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Folded {
    pub total: Tally,
    /// After every 2^`thinnings` pairs.
    pub checkpoints: Vec<Penta>,
    pub thinnings: u32,
    pub endings: HashMap<Ending, u64>,
    pub workers: HashMap<WorkerId, Tally>,
    /// Only of a datagen. It takes the games themselves, and so may lag behind the rest.
    pub data: Option<DataFold>,
}

impl Folded {
    /// The pairs that all of it has seen.
    pub fn pairs(&self) -> u64 {
        self.data.as_ref().map_or(self.total.pairs(), |data| data.next)
    }
}

#[derive(Message)]
struct Stored {
    #[prost(message, required, tag = "1")]
    total: v1::Tally,
    #[prost(message, repeated, tag = "2")]
    checkpoints: Vec<v1::Checkpoint>,
    #[prost(uint32, tag = "3")]
    thinnings: u32,
    /// By their codes.
    #[prost(map = "uint32, uint64", tag = "4")]
    endings: HashMap<u32, u64>,
    #[prost(map = "uint64, message", tag = "5")]
    workers: HashMap<u64, v1::Tally>,
    #[prost(message, optional, tag = "6")]
    data: Option<StoredData>,
}

#[derive(Message)]
struct StoredData {
    #[prost(uint64, tag = "1")]
    next: u64,
    #[prost(message, required, tag = "2")]
    summary: v1::DataSummary,
    #[prost(btree_map = "fixed64, uint64", tag = "3")]
    openings: BTreeMap<u64, u64>,
}

pub(crate) fn get(db: &Db, run: RunId) -> Result<Option<Folded>> {
    let sql = "SELECT history FROM histories WHERE run = ? AND crc = crc32(history)";
    let bytes: Option<Vec<u8>> =
        db.sql.prepare_cached(sql)?.query_row([run.0], |row| row.get(0)).optional()?;
    let ending =
        |(code, games): (u32, u64)| Some((Ending::from_code(code.try_into().ok()?)?, games));
    Ok(bytes.and_then(|bytes| Stored::decode(&bytes[..]).ok()).map(|stored| Folded {
        total: stored.total.into(),
        checkpoints: stored.checkpoints.iter().map(v1::Checkpoint::to_penta).collect(),
        thinnings: stored.thinnings,
        endings: stored.endings.into_iter().filter_map(ending).collect(),
        workers: stored.workers.into_iter().map(|(id, it)| (WorkerId(id), it.into())).collect(),
        data: stored.data.map(|StoredData { next, summary, openings }| DataFold {
            next,
            summary: summary.into(),
            openings,
        }),
    }))
}

pub(crate) fn put(db: &Db, run: RunId, folded: Folded) -> Result<()> {
    let checkpoint = |penta: Penta| v1::Checkpoint { penta: penta.counts().to_vec() };
    let pairs = folded.pairs();
    let stored = Stored {
        data: folded.data.map(|DataFold { next, summary, openings }| StoredData {
            next,
            summary: summary.into(),
            openings,
        }),
        total: folded.total.into(),
        checkpoints: folded.checkpoints.into_iter().map(checkpoint).collect(),
        thinnings: folded.thinnings,
        endings: folded.endings.into_iter().map(|(it, games)| (it.code().into(), games)).collect(),
        workers: folded.workers.into_iter().map(|(id, it)| (id.0, it.into())).collect(),
    };
    let bytes = stored.encode_to_vec();
    db.sql.execute(
        "REPLACE INTO histories VALUES (?, ?, ?, ?)",
        (run.0, pairs, crc32(&bytes), bytes),
    )?;
    Ok(())
}

/// For a run whose counted pairs are deleted.
pub(crate) fn delete(db: &Db, run: RunId) -> Result<()> {
    db.sql.prepare_cached("DELETE FROM histories WHERE run = ?")?.execute([run.0])?;
    Ok(())
}

/// The runs that have counted at least so many `pairs` more than are folded here, newest first.
pub(crate) fn behind(db: &Db, pairs: u64) -> Result<Vec<RunId>> {
    let mut select = db.sql.prepare_cached(
        "SELECT run FROM standings LEFT JOIN histories USING (run)
         WHERE second_player = 0 AND ll + ld + dd + dw + ww - coalesce(pairs, 0) >= ?
         ORDER BY run DESC",
    )?;
    Ok(select.query_map([pairs], |row| row.get(0).map(RunId))?.collect::<Result<_, _>>()?)
}

#[cfg(test)]
mod tests {
    use rokade_runs::DataSummary;

    use super::*;
    use crate::store::open::tests::first_release;
    use crate::store::tallies;

    #[test]
    fn a_fold_comes_back_as_it_was_stored_unless_it_is_damaged() {
        let (db, _folder) = first_release("");
        let (run, total) = (RunId(2), tallies::standing(&db, RunId(2)).unwrap());
        assert!(behind(&db, total.pairs()).unwrap().contains(&run));
        let (endings, workers) = ([(Ending::Crash, 7)].into(), [(WorkerId(3), total)].into());
        let (summary, openings) = (DataSummary { mates: 4, ..Default::default() }, [(9, 2)].into());
        let data = Some(DataFold { next: total.pairs(), summary, openings });
        let folded =
            Folded { total, checkpoints: vec![total.penta], thinnings: 2, endings, workers, data };
        put(&db, run, folded.clone()).unwrap();
        assert_eq!(get(&db, run).unwrap(), Some(folded));
        assert!(!behind(&db, 1).unwrap().contains(&run));
        db.sql
            .execute("UPDATE histories SET history = substr(history, 1, length(history) - 1)", [])
            .unwrap();
        assert_eq!(get(&db, run).unwrap(), None);
    }
}
