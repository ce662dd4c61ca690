//! How dev's source differs from base's.

/// A diff is cut after so many bytes.
pub const MAX_DIFF_BYTES: usize = 512 << 10;

/// The files that differ, by their paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// The first of them.
    pub files: Vec<FileDiff>,
    /// How many there are in all.
    pub changed_files: u32,
    /// Lines or files are left out.
    pub is_cut: bool,
}

/// How one file differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDiff {
    /// From the top of the repository.
    pub path: String,
    /// What its lines do not tell, such as `new file` or `binary`. It may be empty.
    pub note: String,
    /// The hunks of a unified diff.
    pub hunks: String,
}
