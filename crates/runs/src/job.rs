//! Pairs to play, and their games.

use std::borrow::Cow;
use std::sync::Arc;

use rokade_arena::{Adjudication, Book, Digest, GameRecord, Limit, OpeningRef, PairSetup};
use rokade_chess::{Game, Move, Position};

use crate::kinds::Unit;
use crate::{Change, Compiler, Engine, Error, MadeOpenings, Player, Result, RunId, Spec};

/// Some pairs of one run, for one worker.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// Names the job in later messages.
    pub id: u64,
    /// Proves that this worker was given these pairs.
    pub ticket: Vec<u8>,
    /// What all jobs of the run have in common.
    pub conditions: JobConditions,
    /// What to play, in this order.
    pub pairs: Vec<Assignment>,
}

/// All that a worker is told of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct JobConditions {
    /// The run.
    pub run: RunId,
    /// Its players.
    pub players: Vec<Player>,
    /// The blob that holds its book.
    pub book: Digest,
    /// Rules that end a game early.
    pub adjudication: Adjudication,
    /// The names that belong to each assignment's values.
    pub tuned: Vec<String>,
    /// Only the first game of each pair is played.
    pub single_games: bool,
    /// A build uses the first of these that the worker has.
    pub compilers: Vec<Compiler>,
    /// If it is set, the worker scales the clocks: by this over the speed of the last external player.
    pub engine_nps: Option<u64>,
    /// If it is set, the worker makes the openings, and those of the assignments are blank.
    pub made_openings: Option<MadeOpenings>,
    /// The embedded engine starts no iteration after so many nodes.
    pub soft_nodes: Option<u64>,
}

/// One unit of play: who plays which opening.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignment {
    /// The pair's place in its run, from 0.
    pub index: u64,
    /// What is played before the players take over.
    pub opening: OpeningRef,
    /// If it is set, the opening's further moves follow it, and the book has no part.
    pub start: Option<Box<Position>>,
    /// Places among the run's players. The first has White in the first game.
    pub players: [u32; 2],
    /// Wall clocks are multiplied by this over 1000; 0 means that they are not scaled.
    pub time_scale_permille: u32,
    /// Each player's values of what [`JobConditions::tuned`] names. These are not stored.
    pub values: [Vec<f64>; 2],
    /// In shared games, the changes that are made to each player. These are not stored either.
    pub changes: [Vec<Arc<Change>>; 2],
}

/// An assignment with its games.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayedPair {
    /// What was played.
    pub assignment: Assignment,
    /// Two games, with colours swapped in the second, or a single one.
    pub games: Vec<GameRecord>,
}

/// A [`PlayedPair`] as it is sent and stored, with its games still encoded.
#[derive(Clone, Debug, PartialEq)]
pub struct EncodedPair {
    /// What was played.
    pub assignment: Assignment,
    /// What [`GameRecord::encode`] gave for each game.
    pub games: Vec<Vec<u8>>,
}

impl Job {
    /// Its pairs, in parts whose players have the patches of their pairs built in.
    pub fn by_builds(mut self) -> Result<Vec<Self>> {
        if !self.pairs.iter().any(Assignment::has_patches) {
            return Ok(vec![self]);
        }
        let mut parts: Vec<Self> = Vec::new();
        for mut pair in std::mem::take(&mut self.pairs) {
            let mut players = pair.patched(&self.conditions.players)?;
            pair.players = [0, 1];
            // Two builds are one part, whichever of them is first.
            let first_patch = |player: &Player| {
                player.external()?.patches().first().map(|patch| patch.archive.digest)
            };
            if first_patch(&players[0]) < first_patch(&players[1]) {
                players.reverse();
                pair.players.reverse();
            }
            for (player, place) in players.iter_mut().zip(&self.conditions.players) {
                player.name.clone_from(&place.name);
            }
            match parts.iter_mut().find(|part| part.conditions.players == players) {
                Some(part) => part.pairs.push(pair),
                None => {
                    let part = parts.push_mut(Self { pairs: vec![pair], ..self.clone() });
                    part.conditions.players = players.into();
                }
            }
        }
        Ok(parts)
    }
}

impl JobConditions {
    /// Those of a run.
    pub fn of(run: RunId, spec: &Spec) -> Self {
        Self {
            run,
            players: spec.players.clone(),
            book: spec.book.sha256,
            adjudication: spec.adjudication,
            tuned: spec.goal.tuned_names(),
            single_games: spec.goal.unit() == Unit::Games,
            compilers: spec.requirements.compilers.clone(),
            engine_nps: spec.scaling_engine_nps(),
            made_openings: MadeOpenings::of(spec),
            soft_nodes: spec.goal.datagen().and_then(|goal| goal.soft_nodes),
        }
    }
}

impl Assignment {
    /// The game up to where the players take over.
    pub fn to_opening(&self, book: &Book) -> Result<Game> {
        let Some(start) = &self.start else {
            return book.opening(&self.opening).map_err(Error::invalid);
        };
        let mut game = Game::new(Position::clone(start));
        for &bits in &self.opening.variation {
            game.try_play(Move::from_bits(bits)).map_err(Error::invalid)?;
        }
        Ok(game)
    }

    /// Whether its games are of Chess960.
    pub fn is_chess960(&self, book: &Book) -> bool {
        book.is_chess960() || self.start.as_ref().is_some_and(|start| start.is_chess960())
    }

    /// The first and the second player, out of those of the run.
    pub fn seats<'a, T>(&self, players: &'a [T]) -> Result<[&'a T; 2]> {
        let seat =
            |at: u32| players.get(at as usize).ok_or_else(|| Error::invalid("no such player"));
        Ok([seat(self.players[0])?, seat(self.players[1])?])
    }

    fn has_patches(&self) -> bool {
        self.changes.iter().flatten().any(|change| change.patch.is_some())
    }

    /// Its [seats](Self::seats), each with the patches among its changes.
    pub fn patched(&self, players: &[Player]) -> Result<[Player; 2]> {
        let mut seats = self.seats(players)?.map(Player::clone);
        let base = players.last().and_then(Player::external);
        for (player, changes) in seats.iter_mut().zip(&self.changes) {
            let patches: Vec<_> = changes.iter().filter_map(|it| it.patch.clone()).collect();
            match &mut player.engine {
                _ if patches.is_empty() => {}
                Engine::External(engine) if engine.source().is_some() => {
                    // A shared test's own dev is a commit, and the others are patches on base too.
                    let own = base.map_or_else(|| engine.clone(), |base| engine.as_patch_on(base));
                    *engine = own.patched([own.patches(), &patches].concat())
                }
                _ => {
                    return Err(Error::invalid(
                        "a patch needs an engine that is built from source",
                    ));
                }
            }
        }
        Ok(seats)
    }

    /// A limit of the run, scaled for the worker that got this assignment.
    pub fn scale(&self, limit: Limit) -> Limit {
        match self.time_scale_permille {
            0 | 1000 => limit,
            permille => limit.scaled(f64::from(permille) / 1000.0),
        }
    }

    /// Calls `with` on all that it takes to play or to check this pair. `tuned` names its values,
    /// and may be empty for a check.
    pub fn with_setup<T>(
        &self,
        players: &[rokade_arena::Player],
        tuned: &[String],
        book: &Book,
        adjudication: Adjudication,
        with: impl FnOnce(&PairSetup<'_>) -> T,
    ) -> Result<T> {
        let opening = self.to_opening(book)?;
        let mut seats = self.seats(players)?.map(Cow::Borrowed);
        for ((player, values), changes) in seats.iter_mut().zip(&self.values).zip(&self.changes) {
            let limit = self.scale(player.limit);
            if limit != player.limit {
                player.to_mut().limit = limit;
            }
            if values.len() < tuned.len() {
                return Err(Error::invalid("an assignment lacks the values of its tune"));
            }
            if !tuned.is_empty() {
                player.to_mut().set_all(tuned, values).map_err(Error::invalid)?;
            }
            changes.iter().try_for_each(|change| change.seat(player.to_mut()))?;
        }
        let (players, chess960) = (seats.each_ref().map(|seat| &**seat), self.is_chess960(book));
        Ok(with(&PairSetup { players, opening: &opening, chess960, adjudication }))
    }
}
