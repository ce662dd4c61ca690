//! Limits and adjudication.

use std::time::Duration;

use rokade_arena as arena;

use super::{InvalidMessage, invalid};
use crate::v1;

fn micros(time: Duration) -> u64 {
    u64::try_from(time.as_micros()).unwrap_or(u64::MAX)
}

impl From<arena::Limit> for v1::Limit {
    fn from(limit: arena::Limit) -> Self {
        use v1::limit::Kind;
        let clock = |control: arena::TimeControl, virtual_nps| {
            Kind::Clock(v1::Clock {
                base_micros: micros(control.base),
                increment_micros: micros(control.increment),
                moves: control.moves,
                virtual_nps,
            })
        };
        let kind = match limit {
            arena::Limit::Nodes(nodes) => Kind::Nodes(nodes),
            arena::Limit::Depth(depth) => Kind::Depth(depth.into()),
            arena::Limit::MoveTime(time) => Kind::MoveTimeMicros(micros(time)),
            arena::Limit::Clock(control) => clock(control, None),
            arena::Limit::VirtualClock { control, nps } => clock(control, Some(nps)),
        };
        Self { kind: Some(kind) }
    }
}

impl TryFrom<v1::Limit> for arena::Limit {
    type Error = InvalidMessage;

    fn try_from(limit: v1::Limit) -> Result<Self, InvalidMessage> {
        use v1::limit::Kind;
        let limit = match limit.kind.ok_or_else(|| invalid("a player has no limit"))? {
            Kind::Nodes(nodes) => Self::Nodes(nodes),
            Kind::Depth(depth) => Self::Depth(u8::try_from(depth).unwrap_or(u8::MAX)),
            Kind::MoveTimeMicros(time) => Self::MoveTime(Duration::from_micros(time)),
            Kind::Clock(clock) => {
                let control = arena::TimeControl {
                    moves: clock.moves,
                    base: Duration::from_micros(clock.base_micros),
                    increment: Duration::from_micros(clock.increment_micros),
                };
                match clock.virtual_nps {
                    Some(nps) => Self::VirtualClock { control, nps },
                    None => Self::Clock(control),
                }
            }
        };
        limit.validate().map_err(invalid)?;
        Ok(limit)
    }
}

impl From<arena::Adjudication> for v1::Adjudication {
    fn from(rules: arena::Adjudication) -> Self {
        Self {
            resign: rules.resign.map(|r| v1::ResignRule { score: r.score, moves: r.moves }),
            draw: rules.draw.map(|d| v1::DrawRule {
                from_move: d.from_move,
                moves: d.moves,
                score: d.score,
            }),
            syzygy_pieces: rules.syzygy_pieces.map(u32::from),
        }
    }
}

impl TryFrom<v1::Adjudication> for arena::Adjudication {
    type Error = InvalidMessage;

    fn try_from(rules: v1::Adjudication) -> Result<Self, InvalidMessage> {
        let rules = Self {
            resign: rules.resign.map(|r| arena::ResignRule { score: r.score, moves: r.moves }),
            draw: rules.draw.map(|d| arena::DrawRule {
                from_move: d.from_move,
                moves: d.moves,
                score: d.score,
            }),
            syzygy_pieces: rules.syzygy_pieces.map(|n| u8::try_from(n).unwrap_or(u8::MAX)),
        };
        rules.validate().map_err(invalid)?;
        Ok(rules)
    }
}
