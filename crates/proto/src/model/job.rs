//! Jobs, and their pairs.

use rokade_arena::OpeningRef;
use rokade_runs::{Assignment, EncodedPair, Job, JobConditions, PlayedPair, RunId};

use super::{Result, invalid, parse_all, required, write_all};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::Job> for Job {
    type Error = InvalidMessage;

    fn try_from(message: v1::Job) -> Result<Self> {
        let conditions = JobConditions {
            run: RunId(message.run),
            book: message.book_blob()?,
            players: parse_all(message.players)?,
            adjudication: message.adjudication.unwrap_or_default().try_into()?,
            tuned: message.tuned,
            single_games: message.single_games,
        };
        let pairs = parse_all(message.pairs)?;
        Ok(Self { id: message.id, ticket: message.ticket, conditions, pairs })
    }
}

/// A job without its id, ticket and pairs.
#[doc(hidden)]
impl From<&JobConditions> for v1::Job {
    fn from(conditions: &JobConditions) -> Self {
        Self {
            run: conditions.run.0,
            players: write_all(&conditions.players),
            book: conditions.book.to_vec(),
            adjudication: Some(conditions.adjudication.into()),
            tuned: conditions.tuned.clone(),
            single_games: conditions.single_games,
            ..Self::default()
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::Assignment> for Assignment {
    type Error = InvalidMessage;

    fn try_from(message: v1::Assignment) -> Result<Self> {
        let variation = message.variation.iter().map(|&bits| u16::try_from(bits).map_err(invalid));
        let variation = variation.collect::<Result<_>>()?;
        Ok(Self {
            index: message.index,
            opening: OpeningRef { index: message.opening, variation },
            players: [message.first_player, message.second_player],
            time_scale_permille: message.time_scale_permille,
            values: [message.first_values, message.second_values],
        })
    }
}

#[doc(hidden)]
impl From<Assignment> for v1::Assignment {
    fn from(assignment: Assignment) -> Self {
        let ([first_player, second_player], [first_values, second_values]) =
            (assignment.players, assignment.values);
        Self {
            index: assignment.index,
            opening: assignment.opening.index,
            variation: assignment.opening.variation.into_iter().map(u32::from).collect(),
            first_player,
            second_player,
            time_scale_permille: assignment.time_scale_permille,
            first_values,
            second_values,
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::PlayedPair> for PlayedPair {
    type Error = InvalidMessage;

    fn try_from(message: v1::PlayedPair) -> Result<Self> {
        let games = message.to_games()?;
        Ok(Self { assignment: required("a pair's assignment", message.assignment)?, games })
    }
}

#[doc(hidden)]
impl TryFrom<v1::PlayedPair> for EncodedPair {
    type Error = InvalidMessage;

    fn try_from(v1::PlayedPair { assignment, games }: v1::PlayedPair) -> Result<Self> {
        Ok(Self { assignment: required("a pair's assignment", assignment)?, games })
    }
}

#[doc(hidden)]
impl From<EncodedPair> for v1::PlayedPair {
    fn from(EncodedPair { assignment, games }: EncodedPair) -> Self {
        Self { assignment: Some(assignment.into()), games }
    }
}
