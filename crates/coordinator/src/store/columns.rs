//! Between values and columns.

use std::time::{SystemTime, UNIX_EPOCH};

use rokade_arena::Digest;
use rusqlite::Row;
use rusqlite::types::Type;

pub(super) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

pub(super) fn bytes(digest: Digest) -> [u8; 32] {
    digest.into()
}

pub(super) fn digest_at(row: &Row<'_>, column: usize) -> rusqlite::Result<Digest> {
    row.get::<_, [u8; 32]>(column).map(Digest::from)
}

pub(super) fn message_at<M: prost::Message + Default>(
    row: &Row<'_>,
    column: usize,
) -> rusqlite::Result<M> {
    M::decode(row.get_ref(column)?.as_blob()?).map_err(|error| damaged(column, error))
}

/// The error for a blob that is not what was written.
pub(super) fn damaged(
    column: usize,
    cause: impl std::error::Error + Send + Sync + 'static,
) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Blob, cause.into())
}

/// A column holds the number of a case of the protocol's enum `E`, and 0 for none.
pub(super) fn optional_case_at<E, T>(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<T>>
where
    E: TryFrom<i32> + Into<Option<T>>,
{
    let number: i32 = row.get(column)?;
    let unknown = |_| rusqlite::Error::IntegralValueOutOfRange(column, number.into());
    E::try_from(number).map(E::into).map_err(unknown)
}

pub(super) fn case_at<E, T>(row: &Row<'_>, column: usize) -> rusqlite::Result<T>
where
    E: TryFrom<i32> + Into<Option<T>>,
{
    optional_case_at::<E, T>(row, column)?
        .ok_or(rusqlite::Error::IntegralValueOutOfRange(column, 0))
}

/// A caller's number as SQLite can bind it. No row has one so high, so nothing else changes.
pub(super) fn bounded(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}
