//! Searches for games, and what they find.

use rokade_chess::{Game, Move, Position};
use rokade_runs::{EncodedPair, FoundPair, FoundPairs, GameFilter, PlayedPair};

use super::{Result, given, invalid, or_empty};
use crate::{InvalidMessage, v1};

/// It names no run yet.
#[doc(hidden)]
impl From<&GameFilter> for v1::FindPairsRequest {
    fn from(filter: &GameFilter) -> Self {
        Self {
            from: filter.pair.unwrap_or(0),
            to: filter.pair.map(|pair| pair.saturating_add(1)),
            endings: filter.endings.iter().map(|ending| ending.name().to_owned()).collect(),
            half_points: filter.half_points.iter().map(|&points| points.into()).collect(),
            worker: or_empty(&filter.worker),
            ..Self::default()
        }
    }
}

/// The range of pairs stays in the message.
#[doc(hidden)]
impl TryFrom<v1::FindPairsRequest> for GameFilter {
    type Error = InvalidMessage;

    fn try_from(request: v1::FindPairsRequest) -> Result<Self> {
        let mut endings = Vec::new();
        for name in &request.endings {
            let named = Self::endings_named(name)?.into_iter();
            endings.extend(named.filter(|it| !endings.contains(it)).collect::<Vec<_>>());
        }
        if request.half_points.iter().any(|&points| points > 2) {
            return Err(invalid("a game gives at most 2 half points"));
        }
        let half_points =
            (0..=2).filter(|&it| request.half_points.contains(&u32::from(it))).collect();
        Ok(Self { pair: None, endings, half_points, worker: given(request.worker) })
    }
}

#[doc(hidden)]
impl From<FoundPairs<EncodedPair>> for v1::FindPairsResponse {
    fn from(FoundPairs { pairs, next }: FoundPairs<EncodedPair>) -> Self {
        let split = |FoundPair { played, worker, opening, chess960 }| {
            let start = Game::start(&opening).to_string();
            let opening = opening.moves().iter().map(|mv| mv.to_bits().into()).collect();
            (played, v1::FoundPair { pair: None, worker, start, opening, chess960 })
        };
        let (played, found): (Vec<EncodedPair>, Vec<_>) = pairs.into_iter().map(split).unzip();
        let v1::ListPairsResponse { pairs, changes } = played.into();
        let join = |(pair, found)| v1::FoundPair { pair: Some(pair), ..found };
        Self { pairs: pairs.into_iter().zip(found).map(join).collect(), changes, next }
    }
}

#[doc(hidden)]
impl TryFrom<v1::FindPairsResponse> for FoundPairs {
    type Error = InvalidMessage;

    fn try_from(
        v1::FindPairsResponse { pairs: mut found, changes, next }: v1::FindPairsResponse,
    ) -> Result<Self> {
        let pairs = found.iter_mut().map(|it| it.pair.take().unwrap_or_default()).collect();
        let played: Vec<PlayedPair> = v1::ListPairsResponse { pairs, changes }.try_into()?;
        let join = |(played, found): (PlayedPair, v1::FoundPair)| {
            let mut opening = Game::new(Position::from_fen(&found.start).map_err(invalid)?);
            for bits in found.opening {
                opening
                    .try_play(Move::from_bits(bits.try_into().map_err(invalid)?))
                    .map_err(invalid)?;
            }
            if played.games.len() > 2 {
                return Err(invalid("a pair has more than two games"));
            }
            Ok(FoundPair { played, worker: found.worker, opening, chess960: found.chess960 })
        };
        Ok(Self { pairs: played.into_iter().zip(found).map(join).collect::<Result<_>>()?, next })
    }
}
