//! Tokens, of whose secrets only hashes are kept.

use rokade_arena::Digest;
use rokade_proto::v1;
use rusqlite::Connection;

use super::{bytes, digest_at, now};
use crate::error::Result;

/// Oldest first, revoked ones too.
pub(crate) fn list(db: &Connection) -> Result<Vec<(Digest, v1::Token)>> {
    let sql = "SELECT hash, name, user, role, created_at, revoked_at FROM tokens ORDER BY rowid";
    let mut select = db.prepare(sql)?;
    let tokens = select.query_map([], |row| {
        let (_, name, user, role, created_at, revoked_at): (Vec<u8>, _, _, _, _, _) =
            row.try_into()?;
        Ok((digest_at(row, 0)?, v1::Token { name, user, role, created_at, revoked_at }))
    })?;
    Ok(tokens.collect::<Result<_, _>>()?)
}

pub(crate) fn valid(db: &Connection, name: &str) -> Result<Option<(Digest, v1::Token)>> {
    Ok(list(db)?.into_iter().find(|(_, token)| token.name == name && token.revoked_at.is_none()))
}

pub(crate) fn insert(
    db: &Connection,
    hash: Digest,
    name: &str,
    user: &str,
    role: v1::Role,
) -> Result<v1::Token> {
    let (role, created_at) = (i32::from(role), now());
    let sql = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, NULL)";
    db.execute(sql, (bytes(hash), name, user, role, created_at))?;
    Ok(v1::Token {
        name: name.to_owned(),
        user: user.to_owned(),
        role,
        created_at,
        revoked_at: None,
    })
}

/// Returns when it was revoked.
pub(crate) fn revoke(db: &Connection, hash: Digest) -> Result<i64> {
    let now = now();
    db.execute("UPDATE tokens SET revoked_at = ? WHERE hash = ?", (now, bytes(hash)))?;
    Ok(now)
}
