//! The stored form of a game: about six bytes a ply.
//!
//! | Field | Encoding |
//! |---|---|
//! | Version, White's half points, ending | a byte each |
//! | Number of plies | LEB128 |
//! | Each ply: move, depth | two bytes, little-endian; a byte |
//! | and its score and time | LEB128 of `score_code << 13 \| time_code` |
//! | A forfeit's report, if it has one | LEB128 of its length; UTF-8 |
//!
//! A score is close to minus the one before it, so `score_code` is their sum in zigzag form, plus
//! one; zero stands for no score. `time_code` is microseconds to three significant digits.

use std::time::Duration;

use rokade_chess::{GameResult, Move};
use rokade_engine::Score;

use super::report::{MAX_REPORT_BYTES, storable};
use super::{Ending, GameRecord, PlayedMove, white_half_points};

const VERSION: u8 = 1;
const TIME_BITS: u32 = 13;
const MAX_TIME_CODE: u32 = (1 << TIME_BITS) - 1;

/// The fifty-move rule ends every game before this.
const MAX_PLIES: u32 = 18_000;

/// Bytes that are not a stored game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The game is in a format that this build does not know.
    #[error("the game is stored in format {0}, which this version cannot read; upgrade Rokade")]
    Version(u8),
    /// The bytes are cut short, too long or out of range.
    #[error("the stored game is damaged")]
    Damaged,
}

impl GameRecord {
    /// The stored form. Times are rounded down to three digits or to microseconds.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode_into(&mut bytes, |played| played.time);
        if self.ending.is_forfeit() && !self.report.is_empty() {
            let report = storable(&self.report);
            write_varint(&mut bytes, report.len() as u32);
            bytes.extend(report.bytes());
        }
        bytes
    }

    /// All but the report.
    pub(super) fn encode_into(&self, out: &mut Vec<u8>, time: impl Fn(&PlayedMove) -> Duration) {
        out.reserve(8 + 7 * self.moves.len());
        out.extend([VERSION, white_half_points(self.result), self.ending.code()]);
        write_varint(out, self.moves.len() as u32);
        let mut previous = 0;
        for played in &self.moves {
            out.extend(played.mv.to_bits().to_le_bytes());
            out.push(played.depth);
            let score_code = played.score.map_or(0, |score| {
                let sum = i32::from(score.raw()) + previous;
                previous = i32::from(score.raw());
                ((sum << 1) ^ (sum >> 31)).cast_unsigned() + 1
            });
            write_varint(out, score_code << TIME_BITS | time_code(time(played)));
        }
    }

    /// Reads the stored form. Whether the moves are legal is for
    /// [`check_pair`](crate::check_pair) to say.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            [VERSION, rest @ ..] => decode_body(rest).ok_or(DecodeError::Damaged),
            [version, ..] => Err(DecodeError::Version(*version)),
            [] => Err(DecodeError::Damaged),
        }
    }
}

fn decode_body(mut bytes: &[u8]) -> Option<GameRecord> {
    let [result, ending] = take(&mut bytes)?;
    let results = [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];
    let (result, ending) = (*results.get(usize::from(result))?, Ending::from_code(ending)?);
    let plies = read_varint(&mut bytes).filter(|&plies| plies <= MAX_PLIES)? as usize;
    let mut moves = Vec::with_capacity(plies.min(bytes.len()));
    let mut previous = 0;
    for _ in 0..plies {
        let [low, high, depth] = take(&mut bytes)?;
        let codes = read_varint(&mut bytes)?;
        let mut score = None;
        if let Some(zigzag) = (codes >> TIME_BITS).checked_sub(1) {
            let sum = (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed();
            previous = sum - previous;
            score = Some(Score::from_raw(previous.try_into().ok()?));
        }
        let mv = Move::from_bits(u16::from_le_bytes([low, high]));
        moves.push(PlayedMove { mv, score, depth, time: time_from_code(codes & MAX_TIME_CODE) });
    }
    let report = if bytes.is_empty() { "" } else { decode_report(bytes, ending)? }.to_owned();
    Some(GameRecord { moves, result, ending, report })
}

fn decode_report(mut bytes: &[u8], ending: Ending) -> Option<&str> {
    let length = read_varint(&mut bytes)? as usize;
    let fits =
        ending.is_forfeit() && length == bytes.len() && (1..=MAX_REPORT_BYTES).contains(&length);
    str::from_utf8(fits.then_some(bytes)?).ok().filter(|&report| storable(report) == report)
}

/// Codes below 1,000 are microseconds, and each further 900 cover a decade, up to 27 hours.
fn time_code(time: Duration) -> u32 {
    let (mut digits, mut decades) = (u64::try_from(time.as_micros()).unwrap_or(u64::MAX), 0);
    while digits >= 1000 {
        digits /= 10;
        decades += 1;
    }
    (900 * decades + digits as u32).min(MAX_TIME_CODE)
}

fn time_from_code(code: u32) -> Duration {
    let decades = code.saturating_sub(100) / 900;
    Duration::from_micros(u64::from(code - 900 * decades) * 10u64.pow(decades))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (head, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*head)
}

fn write_varint(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn read_varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut value = 0u64;
    for shift in [0, 7, 14, 21, 28] {
        let [byte] = take(bytes)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return value.try_into().ok();
        }
    }
    None
}
