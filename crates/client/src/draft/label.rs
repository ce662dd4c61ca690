//! Words for where a player came from.

const MAX_LABEL: usize = 200;

/// A label that tells of some `NAME=VALUE` changes.
pub(super) fn label_with(label: &str, changes: &[String]) -> String {
    match changes.len() {
        0 => label.to_owned(),
        1..=3 => format!("{label} with {}", changes.join(", ")),
        count => format!("{label} with {count} changes"),
    }
}

/// As much of it as a coordinator takes.
pub(crate) fn shortened(label: &str) -> String {
    label.chars().take(MAX_LABEL).collect()
}
