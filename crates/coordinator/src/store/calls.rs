//! The answers to the latest calls that changed something.

use prost::Message;
use rokade_arena::Digest;
use rusqlite::OptionalExtension;

use super::Db;
use super::checks::crc32;
use super::columns::bytes;
use crate::error::{Error, Result};

/// A number and not an age, so that a step of the clock forgets none.
const KEPT: i64 = 10_000;

/// An answer is stored behind this check, which ties it to its call.
fn check(call: Digest, answer: &[u8]) -> [u8; 4] {
    crc32(&[&bytes(call), answer].concat()).to_le_bytes()
}

/// A damaged answer is an error, since its call must not have its effect again.
pub(crate) fn answer<M: Message + Default>(db: &Db, call: Digest) -> Result<Option<M>> {
    let mut select = db.sql.prepare_cached("SELECT answer FROM calls WHERE digest = ?")?;
    let stored: Option<Vec<u8>> = select.query_row([bytes(call)], |row| row.get(0)).optional()?;
    let Some(stored) = stored else { return Ok(None) };
    let intact = stored.split_first_chunk().filter(|(sum, answer)| **sum == check(call, answer));
    let cause = "the command had its effect, but its answer is damaged in the database";
    let answer = intact.and_then(|(_, answer)| M::decode(answer).ok());
    answer.map(Some).ok_or_else(|| Error::Damaged(cause.to_owned()))
}

pub(crate) fn record(db: &Db, call: Digest, answer: &impl Message) -> Result<()> {
    let answer = answer.encode_to_vec();
    let mut replace = db.sql.prepare_cached("REPLACE INTO calls (digest, answer) VALUES (?, ?)")?;
    let id = replace.insert((bytes(call), [&check(call, &answer), &answer[..]].concat()))?;
    db.sql.prepare_cached("DELETE FROM calls WHERE id <= ?")?.execute([id - KEPT])?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::open::tests::first_release;

    #[test]
    fn an_answer_with_any_flipped_bit_is_refused() {
        let ((db, _folder), call) = (first_release(""), Digest::of(b"call"));
        assert_eq!(answer::<u64>(&db, call), Ok(None));
        record(&db, call, &7_u64).unwrap();
        assert_eq!(answer(&db, call), Ok(Some(7_u64)));
        let whole: Vec<u8> =
            db.sql.query_row("SELECT answer FROM calls", [], |row| row.get(0)).unwrap();
        for bit in 0..8 * whole.len() {
            let mut flipped = whole.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            db.sql.execute("UPDATE calls SET answer = ?", [flipped]).unwrap();
            assert!(matches!(answer::<u64>(&db, call), Err(Error::Damaged(_))), "bit {bit}");
        }
    }
}
