//! The openings that workers make for a datagen, and the summary of its games.

use rokade_arena::{RandomPlies, StartPosition};
use rokade_chess::Position;
use rokade_runs::{DataSummary, Genfens, MadeOpening, MadeOpenings, OpeningRule};

use super::spec::{order, write_order};
use super::{Result, invalid, required};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::OpeningRule> for OpeningRule {
    type Error = InvalidMessage;

    fn try_from(message: v1::OpeningRule) -> Result<Self> {
        match (message.random, message.genfens) {
            (Some(v1::RandomPlies { plies, start_position, max_score }), None) => {
                let start = match &*start_position {
                    "" => StartPosition::Book,
                    name => Self::start_named(name)?,
                };
                let max_score = max_score.map(u16::try_from).transpose().map_err(invalid)?;
                Ok(Self::Random(RandomPlies { plies, start, max_score }))
            }
            (None, Some(v1::Genfens { with_book, args })) => {
                Ok(Self::Genfens(Genfens { with_book, args }))
            }
            _ => Err(invalid("openings are made by one rule, which this version must know")),
        }
    }
}

#[doc(hidden)]
impl From<&OpeningRule> for v1::OpeningRule {
    fn from(rule: &OpeningRule) -> Self {
        match rule.clone() {
            OpeningRule::Random(RandomPlies { plies, max_score, .. }) => {
                let start_position = rule.start_name().unwrap_or_default().to_owned();
                let max_score = max_score.map(u32::from);
                let random = v1::RandomPlies { plies, start_position, max_score };
                Self { random: Some(random), genfens: None }
            }
            OpeningRule::Genfens(Genfens { with_book, args }) => {
                Self { random: None, genfens: Some(v1::Genfens { with_book, args }) }
            }
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::MadeOpenings> for MadeOpenings {
    type Error = InvalidMessage;

    fn try_from(message: v1::MadeOpenings) -> Result<Self> {
        let rule = required("the rule of a job's openings", message.rule)?;
        Ok(Self { rule, seed: message.seed, order: order(message.order)?, skip: message.skip })
    }
}

#[doc(hidden)]
impl From<&MadeOpenings> for v1::MadeOpenings {
    fn from(&MadeOpenings { ref rule, seed, order, skip }: &MadeOpenings) -> Self {
        Self { rule: Some(rule.into()), seed, order: write_order(order), skip }
    }
}

#[doc(hidden)]
impl TryFrom<&v1::PairResult> for MadeOpening {
    type Error = InvalidMessage;

    fn try_from(result: &v1::PairResult) -> Result<Self> {
        let made = result.opening_attempt.map(Self::Attempt);
        let made = made.or(unpack(&result.start)?.map(Self::Position));
        made.ok_or_else(|| invalid("it lacks its opening"))
    }
}

/// A result that has only its opening.
#[doc(hidden)]
impl From<MadeOpening> for v1::PairResult {
    fn from(made: MadeOpening) -> Self {
        match made {
            MadeOpening::Attempt(it) => Self { opening_attempt: Some(it), ..Self::default() },
            MadeOpening::Position(it) => Self { start: it.pack().into(), ..Self::default() },
        }
    }
}

/// `None` for no bytes.
pub(super) fn unpack(bytes: &[u8]) -> Result<Option<Box<Position>>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let packed = bytes.try_into().map_err(|_| invalid("a packed position has 32 bytes"))?;
    Ok(Some(Position::unpack(packed).map_err(invalid)?.into()))
}

#[doc(hidden)]
impl From<v1::DataSummary> for DataSummary {
    fn from(message: v1::DataSummary) -> Self {
        fn counts<const N: usize>(given: &[u64]) -> [u64; N] {
            std::array::from_fn(|at| given.get(at).copied().unwrap_or(0))
        }
        Self {
            results: counts(&message.results),
            forfeits: message.forfeits,
            scores: counts(&message.scores),
            mates: message.mates,
            unscored: message.unscored,
            pieces: counts(&message.pieces),
            openings_sampled: message.openings_sampled,
            openings_repeated: message.openings_repeated,
        }
    }
}

#[doc(hidden)]
impl From<DataSummary> for v1::DataSummary {
    fn from(summary: DataSummary) -> Self {
        Self {
            results: summary.results.into(),
            forfeits: summary.forfeits,
            scores: summary.scores.into(),
            mates: summary.mates,
            unscored: summary.unscored,
            pieces: summary.pieces.into(),
            openings_sampled: summary.openings_sampled,
            openings_repeated: summary.openings_repeated,
        }
    }
}
