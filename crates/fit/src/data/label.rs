//! One line of text: a position, its result and perhaps its score.

use rokade_chess::{GameResult, Position, epd};

use super::Sample;
use super::error::{Problem, excerpt};

/// What may stand between the FEN, the score and the result.
const SEPARATORS: [char; 4] = ['|', ';', ',', '\t'];

/// Whether a line is a comment, or names the columns.
pub(super) fn is_remark(line: &str) -> bool {
    let first = line.split(SEPARATORS).next().unwrap_or(line);
    line.starts_with('#') || first.trim_matches([' ', '"']).eq_ignore_ascii_case("fen")
}

pub(super) fn parse(line: &str) -> Result<(Sample, GameResult), Problem> {
    if line.starts_with('[') {
        return Err(Problem::Pgn);
    }
    let (fen, label) = match line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some(quoted) => quoted,
        None => split(line),
    };
    if label.contains("c9") {
        let record = epd::Record::parse(line)?;
        let result = parse_result(record.operand("c9").ok_or(Problem::NoResult)?)?;
        return Ok((Sample { position: record.position, score: None }, result));
    }
    let position = Position::from_fen(fen)?;
    let (score, result) = columns(label)?;
    Ok((Sample { position, score: score.map(parse_score).transpose()? }, parse_result(result)?))
}

/// Splits a line into its FEN, of four fields and up to two counters, and the rest.
fn split(line: &str) -> (&str, &str) {
    let ends_field = |byte: u8| b" |;,\t[\"".contains(&byte);
    let mut rest = line;
    for index in 0..6 {
        let next = rest.trim_start_matches(' ');
        let (field, after) = next.split_at(next.bytes().position(ends_field).unwrap_or(next.len()));
        // `0,5` at the end is a result with a decimal comma, not a counter.
        let is_counter = field.bytes().all(|byte| byte.is_ascii_digit())
            && !(after == ",5" || index == 4 && after == ",0");
        if field.is_empty() || index >= 4 && !is_counter {
            break;
        }
        rest = after;
    }
    line.split_at(line.len() - rest.len())
}

/// The score and the result in what follows the FEN.
fn columns(label: &str) -> Result<(Option<&str>, &str), Problem> {
    if let Some((_, bracketed)) = label.split_once('[') {
        let (result, _) =
            bracketed.split_once(']').ok_or_else(|| Problem::Result(excerpt(label)))?;
        return Ok((None, result));
    }
    let label = label.trim_start_matches(' ');
    let separator = label.chars().next().filter(|first| SEPARATORS.contains(first));
    let fields = label.trim_matches(|c: char| c.is_whitespace() || Some(c) == separator);
    match separator.and_then(|separator| fields.split_once(separator)) {
        Some((score, result)) => Ok((Some(score), result)),
        None if fields.starts_with(|c: char| c.is_ascii_alphabetic()) => Err(Problem::NoResult),
        // A lone whole number may as well be a score of 0 or 1.
        None if separator == Some('|') && fields.parse::<i64>().is_ok() => Err(Problem::HalfLabel),
        None => Ok((None, fields)),
    }
}

fn parse_score(text: &str) -> Result<i16, Problem> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '"');
    let whole = text.parse::<f64>().ok().filter(|score| score.fract() == 0.0);
    // Scores beyond 16 bits are mates, which the cast saturates.
    whole.map(|score| score as i16).ok_or_else(|| Problem::Score(excerpt(text)))
}

fn parse_result(text: &str) -> Result<GameResult, Problem> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || ";,\"".contains(c));
    match text {
        "" => Err(Problem::NoResult),
        "1-0" | "1.0" => Ok(GameResult::WhiteWins),
        "0-1" | "0.0" => Ok(GameResult::BlackWins),
        "1/2-1/2" | "0.5" | "1/2" | "½-½" | "0.5-0.5" => Ok(GameResult::Draw),
        _ => match text.replace(',', ".").parse::<f64>() {
            Ok(1.0) => Ok(GameResult::WhiteWins),
            Ok(0.0) => Ok(GameResult::BlackWins),
            Ok(0.5) => Ok(GameResult::Draw),
            _ => Err(Problem::Result(excerpt(text))),
        },
    }
}
