//! Jobs, and their pairs.

use rokade_arena::OpeningRef;
use rokade_runs::{Assignment, EncodedPair, Job, JobConditions, PlayedPair, RunId};

use super::change::ChangeTable;
use super::requirements::{parse_compilers, write_compilers};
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
            compilers: parse_compilers(&message.compilers),
            engine_nps: message.engine_nps,
            made_openings: message.made_openings.map(TryInto::try_into).transpose()?,
            soft_nodes: message.soft_nodes,
        };
        let changes = ChangeTable::try_from(message.changes)?;
        let pairs =
            message.pairs.into_iter().map(|pair| changes.parse(pair)).collect::<Result<_>>()?;
        Ok(Self { id: message.id, ticket: message.ticket, conditions, pairs })
    }
}

#[doc(hidden)]
impl From<(&JobConditions, Vec<Assignment>)> for v1::Job {
    /// A job without its id and ticket.
    fn from((conditions, pairs): (&JobConditions, Vec<Assignment>)) -> Self {
        let mut changes = ChangeTable::default();
        let pairs = pairs.into_iter().map(|pair| changes.write(pair)).collect();
        Self { pairs, changes: changes.into(), ..conditions.into() }
    }
}

#[doc(hidden)]
impl From<Vec<EncodedPair>> for v1::ListPairsResponse {
    fn from(pairs: Vec<EncodedPair>) -> Self {
        let mut changes = ChangeTable::default();
        let write = |EncodedPair { assignment, games }| v1::PlayedPair {
            assignment: Some(changes.write(assignment)),
            games,
        };
        Self { pairs: pairs.into_iter().map(write).collect(), changes: changes.into() }
    }
}

#[doc(hidden)]
impl TryFrom<v1::ListPairsResponse> for Vec<PlayedPair> {
    type Error = InvalidMessage;

    fn try_from(page: v1::ListPairsResponse) -> Result<Self> {
        let changes = ChangeTable::try_from(page.changes)?;
        let parse = |pair: v1::PlayedPair| {
            let games = pair.to_games()?;
            let assignment = pair.assignment.ok_or_else(|| invalid("a pair has no assignment"))?;
            Ok(PlayedPair { assignment: changes.parse(assignment)?, games })
        };
        page.pairs.into_iter().map(parse).collect()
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
            compilers: write_compilers(&conditions.compilers),
            engine_nps: conditions.engine_nps,
            made_openings: conditions.made_openings.as_ref().map(Into::into),
            soft_nodes: conditions.soft_nodes,
            ..Self::default()
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::Assignment> for Assignment {
    type Error = InvalidMessage;

    fn try_from(message: v1::Assignment) -> Result<Self> {
        if !message.first_changes.is_empty() || !message.second_changes.is_empty() {
            return Err(invalid("an assignment names changes that are not at hand"));
        }
        let variation = message.variation.iter().map(|&bits| u16::try_from(bits).map_err(invalid));
        let variation = variation.collect::<Result<_>>()?;
        Ok(Self {
            index: message.index,
            opening: OpeningRef { index: message.opening, variation },
            start: super::data::unpack(&message.start)?,
            players: [message.first_player, message.second_player],
            time_scale_permille: message.time_scale_permille,
            values: [message.first_values, message.second_values],
            changes: Default::default(),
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
            // A version that cannot see the start must fail, and not take the book's opening.
            opening: if assignment.start.is_some() { u32::MAX } else { assignment.opening.index },
            start: assignment.start.map(|start| start.pack().into()).unwrap_or_default(),
            variation: assignment.opening.variation.into_iter().map(u32::from).collect(),
            first_player,
            second_player,
            time_scale_permille: assignment.time_scale_permille,
            first_values,
            second_values,
            ..Self::default()
        }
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
