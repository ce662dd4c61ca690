//! The link between a run and the run that its end started. Nothing else writes it.

use rokade_proto::v1;
use rokade_runs::RunId;

use super::{Db, RunRow, runs};
use crate::error::Result;

pub(crate) fn join(db: &Db, parent: &mut RunRow, successor: RunId) -> Result<()> {
    parent.successor = Some(successor);
    db.sql.execute("UPDATE runs SET successor = ?2 WHERE id = ?1", [parent.id.0, successor.0])?;
    db.sql.execute("UPDATE runs SET parent = ?1 WHERE id = ?2", [parent.id.0, successor.0])?;
    Ok(())
}

/// For a run that goes on by itself. What was its successor stays its child.
pub(crate) fn clear_successor(db: &Db, row: &mut RunRow) -> Result<()> {
    row.successor = None;
    db.sql.execute("UPDATE runs SET successor = NULL WHERE id = ?", [row.id.0])?;
    Ok(())
}

/// For a run that is deleted. Its parent and its children stay.
pub(super) fn remove(db: &Db, id: RunId) -> Result<()> {
    db.sql.execute("UPDATE runs SET parent = NULL WHERE parent = ?", [id.0])?;
    db.sql.execute(
        "UPDATE runs SET successor = NULL, notice = iif(kind = 'sprt',
            'the test that followed it was deleted', 'its verification was deleted')
         WHERE successor = ?",
        [id.0],
    )?;
    Ok(())
}

/// The end of the chain of a run's successors, if it has one. Ids grow along a chain.
pub(crate) fn last_successor(db: &Db, row: &RunRow) -> Result<Option<RunRow>> {
    let (mut next, mut last) = (row.successor, None);
    while let Some(id) = next {
        next = last.insert(runs::get(db, id)?).successor;
    }
    Ok(last)
}

pub(crate) fn last_accepted_child(db: &Db, id: RunId) -> Result<Option<RunRow>> {
    let condition = "parent = ? AND verdict = ? ORDER BY id DESC LIMIT 1";
    Ok(runs::select(db, condition, (id.0, v1::Verdict::Accepted as i32))?.pop())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::open::tests::{first_release, linked};

    #[test]
    fn a_chain_of_any_kinds_is_followed_to_its_end_and_cut_by_a_deletion() {
        let (db, _folder) = first_release("");
        let row = |id| runs::get(&db, RunId(id)).unwrap();
        let last = |id| last_successor(&db, &row(id)).unwrap().map(|last| last.id.0);
        join(&db, &mut row(2), RunId(4)).unwrap();
        assert_eq!([last(2), last(4), last(5)], [Some(5), Some(5), None]);

        runs::delete(&db, RunId(4)).unwrap();
        assert_eq!((linked(&db), last(2)), (Vec::new(), None));
        assert_eq!(row(2).notice, "its verification was deleted");
    }

    #[test]
    fn a_run_that_goes_on_keeps_its_successor_as_a_child() {
        let (db, _folder) = first_release("");
        clear_successor(&db, &mut runs::get(&db, RunId(4)).unwrap()).unwrap();
        assert_eq!(linked(&db), [(5, Some(4), None)]);
    }
}
