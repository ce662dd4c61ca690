//! Tokens, of whose secrets only hashes are kept.

use rokade_arena::Digest;
use rokade_proto::v1;
use rokade_runs::{Role, Token};

use super::Db;
use super::checks::{TOKENS, keep};
use super::columns::{bytes, case_at, digest_at, now};
use crate::error::Result;

/// Oldest first, revoked ones too.
pub(crate) fn list(db: &Db) -> Result<Vec<(Digest, Token)>> {
    let mut select = db.sql.prepare(&format!(
        "SELECT hash, name, user, role, created_at, revoked_at, {}, approver FROM tokens
         ORDER BY rowid",
        TOKENS.intact()
    ))?;
    let tokens = select.query_map([], |row| {
        if !keep(row.get(6)?, "a token") {
            return Ok(None);
        }
        let role = case_at::<v1::Role, _>(row, 3)?;
        let token = Token {
            name: row.get(1)?,
            user: row.get(2)?,
            role,
            is_approver: row.get(7)?,
            created_at: row.get(4)?,
            revoked_at: row.get(5)?,
        };
        Ok(Some((digest_at(row, 0)?, token)))
    })?;
    Ok(tokens.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(crate) fn valid(db: &Db, name: &str) -> Result<Option<(Digest, Token)>> {
    Ok(list(db)?.into_iter().find(|(_, token)| token.name == name && token.revoked_at.is_none()))
}

pub(crate) fn insert(
    db: &Db,
    hash: Digest,
    name: &str,
    user: &str,
    (role, is_approver): (Role, bool),
) -> Result<Token> {
    let created_at = now();
    // A damaged token is not valid, and must not hold on to its name.
    db.sql.execute(&format!("DELETE FROM tokens WHERE NOT {}", TOKENS.intact()), [])?;
    let sql = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, NULL, NULL, ?)";
    db.sql.execute(
        sql,
        (bytes(hash), name, user, v1::Role::from(role) as i32, created_at, is_approver),
    )?;
    Ok(Token {
        name: name.to_owned(),
        user: user.to_owned(),
        role,
        is_approver,
        created_at,
        revoked_at: None,
    })
}

pub(crate) fn rename(db: &Db, hash: Digest, name: &str) -> Result<()> {
    db.sql.execute("UPDATE tokens SET name = ? WHERE hash = ?", (name, bytes(hash)))?;
    Ok(())
}

/// Returns when it was revoked.
pub(crate) fn revoke(db: &Db, hash: Digest) -> Result<i64> {
    let now = now();
    db.sql.execute("UPDATE tokens SET revoked_at = ? WHERE hash = ?", (now, bytes(hash)))?;
    Ok(now)
}
