//! Between messages, which may hold anything, and checked values.

use std::fmt::Display;
use std::time::Duration;

use prost::Message;
use rokade_arena as arena;
use rokade_arena::{Digest, GameRecord, OpeningRef, PairRecord};
use rokade_chess::Game;
use rokade_engine::ParamSet;
use rokade_stats::{Model, Penta, Sprt};

use crate::v1;

/// A message lacks a field, or holds a value that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidMessage(String);

fn invalid(cause: impl Display) -> InvalidMessage {
    InvalidMessage(cause.to_string())
}

fn digest(what: &str, bytes: &[u8]) -> Result<Digest, InvalidMessage> {
    let bytes = <[u8; 32]>::try_from(bytes);
    bytes.map(Digest::from).map_err(|_| invalid(format!("{what} must be 32 bytes long")))
}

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
        };
        rules.validate().map_err(invalid)?;
        Ok(rules)
    }
}

impl From<Sprt> for v1::SprtGoal {
    fn from(sprt: Sprt) -> Self {
        let model = match sprt.model() {
            Model::Normalized => v1::Model::Normalized,
            Model::Logistic => v1::Model::Logistic,
        };
        Self {
            model: model.into(),
            elo0: sprt.elo0(),
            elo1: sprt.elo1(),
            alpha: sprt.alpha(),
            beta: sprt.beta(),
            ..Self::default()
        }
    }
}

impl TryFrom<&v1::SprtGoal> for Sprt {
    type Error = InvalidMessage;

    fn try_from(goal: &v1::SprtGoal) -> Result<Self, InvalidMessage> {
        let model = match v1::Model::try_from(goal.model).map_err(invalid)? {
            v1::Model::Unspecified | v1::Model::Normalized => Model::Normalized,
            v1::Model::Logistic => Model::Logistic,
        };
        Sprt::new(model, goal.elo0, goal.elo1, goal.alpha, goal.beta).map_err(invalid)
    }
}

impl From<&ParamSet> for v1::ParameterValues {
    fn from(params: &ParamSet) -> Self {
        Self { values: params.iter().map(|(name, value)| (name.to_owned(), value)).collect() }
    }
}

impl v1::ParameterValues {
    /// Reads a parameter blob.
    pub fn from_blob(blob: &[u8]) -> Result<Self, InvalidMessage> {
        Self::decode(blob).map_err(|_| invalid("that blob does not hold parameter values"))
    }

    /// The values for this build's engine, with a warning for each retired name.
    pub fn to_set(&self) -> Result<(ParamSet, Vec<String>), InvalidMessage> {
        ParamSet::from_stored(self.values.iter().map(|(name, &value)| (name, value)))
            .map_err(invalid)
    }
}

impl v1::Build {
    /// The build of this program. The first call plays a few short games.
    pub fn current() -> Self {
        let fingerprint = <[u8; 32]>::from(arena::fingerprint()).to_vec();
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), fingerprint }
    }

    /// The version and the start of the fingerprint, for people to read.
    pub fn label(&self) -> String {
        let start: String = self.fingerprint.iter().take(6).map(|b| format!("{b:02x}")).collect();
        format!("{} ({start})", self.version)
    }
}

impl v1::Player {
    /// The blob that holds the parameters of a player whose run is submitted.
    pub fn parameters(&self) -> Result<Digest, InvalidMessage> {
        use v1::embedded_engine::Start;
        match &self.engine {
            Some(v1::player::Engine::Embedded(v1::EmbeddedEngine {
                start: Some(Start::Digest(bytes)),
                ..
            })) => digest("a parameter digest", bytes),
            _ => Err(invalid("a player is of a kind that this version does not know")),
        }
    }

    /// How long it thinks.
    pub fn to_limit(&self) -> Result<arena::Limit, InvalidMessage> {
        self.limit.unwrap_or_default().try_into()
    }

    /// The player, given its parameters.
    pub fn to_player(&self, params: ParamSet) -> Result<arena::Player, InvalidMessage> {
        let limit = self.to_limit()?;
        let hash_mb =
            if self.hash_mb == 0 { limit.default_hash_mb() } else { self.hash_mb as usize };
        let player =
            arena::Player { params, limit, threads: self.threads.max(1) as usize, hash_mb };
        player.validate().map_err(invalid)?;
        Ok(player)
    }
}

impl v1::Book {
    /// The blob that holds the book.
    pub fn blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a book's checksum", &self.checksum)
    }
}

impl v1::Job {
    /// The blob that holds the book.
    pub fn book_blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a book's checksum", &self.book)
    }
}

impl v1::BlobRequest {
    /// The blob that is asked for.
    pub fn blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a blob's digest", &self.digest)
    }
}

impl From<Digest> for v1::BlobRequest {
    fn from(digest: Digest) -> Self {
        Self { digest: <[u8; 32]>::from(digest).to_vec() }
    }
}

impl v1::Assignment {
    /// The game up to where the players take over.
    pub fn to_opening(&self, book: &arena::Book) -> Result<Game, InvalidMessage> {
        let variation = self.variation.iter().map(|&bits| u16::try_from(bits).map_err(invalid));
        let variation = variation.collect::<Result<_, _>>()?;
        book.opening(&OpeningRef { index: self.opening, variation }).map_err(invalid)
    }

    /// The first and the second player, out of those of the run.
    pub fn seats<'a, T>(&self, players: &'a [T]) -> Result<[&'a T; 2], InvalidMessage> {
        let seat = |at: u32| players.get(at as usize).ok_or_else(|| invalid("no such player"));
        Ok([seat(self.first_player)?, seat(self.second_player)?])
    }

    /// A limit of the run, scaled for the worker that got this assignment.
    pub fn scale(&self, limit: arena::Limit) -> arena::Limit {
        match self.time_scale_permille {
            0 | 1000 => limit,
            permille => limit.scaled(f64::from(permille) / 1000.0),
        }
    }

    /// Calls `with` on all that it takes to play or to check this pair.
    pub fn with_setup<T>(
        &self,
        players: &[arena::Player],
        book: &arena::Book,
        adjudication: arena::Adjudication,
        with: impl FnOnce(&arena::PairSetup<'_>) -> T,
    ) -> Result<T, InvalidMessage> {
        let opening = self.to_opening(book)?;
        let scaled = |player: &arena::Player| {
            let limit = self.scale(player.limit);
            (limit != player.limit).then(|| arena::Player { limit, ..player.clone() })
        };
        let seats = self.seats(players)?;
        let scaled = seats.map(scaled);
        let players = [0, 1].map(|side| scaled[side].as_ref().unwrap_or(seats[side]));
        let chess960 = book.is_chess960();
        Ok(with(&arena::PairSetup { players, opening: &opening, chess960, adjudication }))
    }
}

impl v1::PlayedPair {
    /// Its two games.
    pub fn to_record(&self) -> Result<PairRecord, InvalidMessage> {
        let [first, second] = &self.games[..] else {
            return Err(invalid(format!("a pair has two games, not {}", self.games.len())));
        };
        let decode = |game: &[u8]| GameRecord::decode(game).map_err(invalid);
        Ok(PairRecord { games: [decode(first)?, decode(second)?] })
    }
}

impl v1::run_spec::Goal {
    /// The most pairs that it allows.
    pub fn pair_limit(&self) -> Option<u64> {
        match self {
            Self::Sprt(goal) => goal.max_pairs,
            Self::Match(goal) => goal.pairs,
        }
    }
}

impl v1::Tally {
    /// The pairs by score.
    pub fn to_penta(&self) -> Penta {
        Penta::new(std::array::from_fn(|cell| self.penta.get(cell).copied().unwrap_or(0)))
    }
}

impl v1::RunState {
    /// Queued or running.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    /// Finished, stopped or failed.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Finished | Self::Stopped | Self::Failed)
    }
}
