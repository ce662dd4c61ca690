//! Limits on the text that callers send.

use crate::{Error, Result};

const MAX_NAME: usize = 64;
const MAX_TEXT: usize = 200;

/// Checks the name of a token, a user, a player or a set: one that needs no quoting anywhere.
pub fn check_name(what: &str, name: &str) -> Result {
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphanumeric());
    if plain && starts_well && name.len() <= MAX_NAME {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{what} must be 1 to {MAX_NAME} letters, digits, '-', '_' or '.', and start with a letter or digit"
    )))
}

/// Checks free text. It is stored as it is, and escaped wherever it is shown.
pub fn check_text(what: &str, text: &str) -> Result {
    if text.chars().count() > MAX_TEXT {
        return Err(Error::Invalid(format!("{what} is longer than {MAX_TEXT} characters")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_needs_no_quoting() {
        assert_eq!(check_name("it", "Dev-2.1_b"), Ok(()));
        assert_eq!(check_name("it", &"a".repeat(64)), Ok(()));
        for name in ["", "-x", ".x", "a b", "é", &"a".repeat(65)] {
            assert!(check_name("it", name).is_err(), "{name}");
        }
    }

    #[test]
    fn text_is_measured_in_characters() {
        assert_eq!(check_text("it", &"é".repeat(200)), Ok(()));
        assert!(check_text("it", &"e".repeat(201)).is_err());
    }
}
