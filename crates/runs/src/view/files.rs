//! Files that the coordinator keeps under a name.

use rokade_arena::Digest;

/// A book or a network with a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredFile {
    /// What stands for it in flags and in project files.
    pub name: String,
    /// Of the blob that holds it.
    pub digest: Digest,
    /// Its size.
    pub bytes: u64,
    /// Who added it.
    pub user: String,
    /// When it was added.
    pub added_at: i64,
}
