//! Extended Position Description: one position a line, with optional operations.

mod opening;

pub use opening::{OpeningError, parse_opening, starts_with_position};

use crate::{FenError, Position};

/// One line of an EPD file or a list of FENs.
///
/// ```
/// use rokade_chess::epd::Record;
///
/// let record = Record::parse(r#"4k3/8/8/8/8/8/8/R3K3 w Q - hmvc 2; fmvn 40; c9 "1-0";"#)?;
/// assert_eq!(record.position.to_string(), "4k3/8/8/8/8/8/8/R3K3 w Q - 2 40");
/// assert_eq!(record.operand("c9"), Some("1-0"));
/// # Ok::<(), rokade_chess::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The position, with its move counters from FEN's fields or from `hmvc` and `fmvn`.
    pub position: Position,
    operations: &'a str,
}

impl<'a> Record<'a> {
    /// Reads a line: four fields as in FEN, then perhaps the counters, then perhaps operations.
    pub fn parse(line: &'a str) -> Result<Self, FenError> {
        // The usual line, a bare FEN, needs no splitting.
        if line.ends_with(|c: char| c.is_ascii_digit() || c == '-')
            && let Ok(position) = Position::from_fen(line)
        {
            return Ok(Self { position, operations: "" });
        }
        let (fen, fields, operations) = split_fen(line);
        let position = match (operand(operations, "hmvc"), operand(operations, "fmvn")) {
            (None, None) => Position::from_fen(fen)?,
            _ if fields < 4 => return Err(FenError::Fields(fields)),
            (halfmove, fullmove) => {
                let mut all: Vec<&str> = fen.split_ascii_whitespace().collect();
                all.extend(&["0", "1"][fields - 4..]);
                all[4] = halfmove.unwrap_or(all[4]);
                all[5] = fullmove.unwrap_or(all[5]);
                Position::from_fen(&all.join(" "))?
            }
        };
        Ok(Self { position, operations })
    }

    /// The operand of the first operation with this opcode, without its quotes.
    pub fn operand(&self, opcode: &str) -> Option<&'a str> {
        operand(self.operations, opcode)
    }
}

/// Splits a line into its FEN, the number of fields in that, and the rest.
fn split_fen(line: &str) -> (&str, usize, &str) {
    let (mut rest, mut fields) = (line, 0);
    while fields < 6 {
        let next = rest.trim_ascii_start();
        let end = next.bytes().position(|b| b.is_ascii_whitespace() || b == b';');
        let (field, after) = next.split_at(end.unwrap_or(next.len()));
        // An opcode starts with a letter, so what starts like a number is meant as a counter.
        let is_counter =
            field.starts_with(|c: char| c.is_ascii_digit() || c == '-') && !is_move_number(field);
        if field.is_empty() || (fields >= 4 && !is_counter) {
            break;
        }
        (rest, fields) = (after, fields + 1);
    }
    (&line[..line.len() - rest.len()], fields, rest)
}

/// As in `1.`, `1...` and `1.e4`.
fn is_move_number(field: &str) -> bool {
    let after_dot = field.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    after_dot.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn operand<'a>(operations: &'a str, opcode: &str) -> Option<&'a str> {
    let mut quoted = false;
    let mut operations = operations.split(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    });
    operations.find_map(|operation| {
        let operand = operation.trim_ascii().strip_prefix(opcode)?;
        let whole_word = operand.bytes().next().is_none_or(|b| b.is_ascii_whitespace());
        whole_word.then(|| operand.trim_ascii().trim_matches('"'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/8/8/8/R3K3 w Q -";

    #[test]
    fn counters_are_kept_and_opcodes_stay_out_of_the_fen() {
        for (tail, counters) in [
            ("", "0 1"),
            (";", "0 1"),
            ("  \t", "0 1"),
            (" 3", "3 1"),
            (" 3 9;", "3 9"),
            (" hmvc 2; fmvn 4;", "2 4"),
            (" fmvn 4", "0 4"),
            (" 3 9 bm Ra8; id \"x; hmvc 7\";", "3 9"),
            (" 3 9 [1.0]", "3 9"),
            (" hmvcx 5; c0 \"é\";", "0 1"),
        ] {
            let position = Record::parse(&format!("{BOARD}{tail}")).unwrap().position;
            assert_eq!(position.to_string(), format!("{BOARD} {counters}"), "{tail}");
        }
    }

    #[test]
    fn short_lines_and_bad_counters_are_refused() {
        assert_eq!(Record::parse("8/8 w; hmvc 1;"), Err(FenError::Fields(2)));
        for tail in [" -1 1", " 0 99999999", " hmvc x;"] {
            let error = Record::parse(&format!("{BOARD}{tail}")).unwrap_err();
            assert!(matches!(error, FenError::Counter(_)), "{tail}: {error}");
        }
    }
}
