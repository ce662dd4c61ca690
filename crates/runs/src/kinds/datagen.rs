//! Games of dev against itself, as data to fit an evaluation to or to train a network on.

use rokade_arena::{Limit, StartPosition};
use rokade_engine::ParamSet;

use super::{Kind, Seating, Unit};
use crate::{Error, Feature, Features, OpeningRule, RequestedPlayer, Result};

/// A search that is given only a soft limit is broken off at so many times that.
const DEFAULT_CAP: u64 = 20;
const MAX_SOFT_NODES: u64 = 1_000_000_000;

/// Single games, each from an opening of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatagenGoal {
    /// Games to play.
    pub games: u64,
    /// How workers make the openings. Without it, they are the book's with a few moves added.
    pub openings: Option<OpeningRule>,
    /// The embedded engine starts no iteration after so many nodes.
    pub soft_nodes: Option<u64>,
}

impl DatagenGoal {
    /// So many games, with the default settings.
    pub const fn new(games: u64) -> Self {
        Self { games, openings: None, soft_nodes: None }
    }

    /// The limit that suits its soft one, if it has that.
    pub fn default_limit(&self) -> Option<Limit> {
        self.soft_nodes.map(|soft| Limit::Nodes(soft.clamp(1, MAX_SOFT_NODES) * DEFAULT_CAP))
    }

    /// Has its openings come from the run's book.
    pub fn take_book(&mut self) {
        match &mut self.openings {
            Some(OpeningRule::Random(rule)) => rule.start = StartPosition::Book,
            Some(OpeningRule::Genfens(rule)) => rule.with_book = true,
            None => {}
        }
    }

    /// Refuses a player that cannot do as the settings say.
    pub fn check_player(&self, dev: &RequestedPlayer) -> Result {
        let is_external = dev.external().is_some();
        let fault = match (&self.openings, self.soft_nodes, dev.limit) {
            (Some(OpeningRule::Genfens(_)), ..) if !is_external => {
                "--genfens needs a uci: or git: player; for the embedded engine give --random-plies"
            }
            (_, None, _) => return Ok(()),
            _ if is_external => {
                "--soft-nodes is for the embedded engine; give another --nodes, and the option that \
                 makes its limit soft, such as --option SoftNodes=true"
            }
            (_, Some(soft), Limit::Nodes(cap)) if cap >= soft => return Ok(()),
            _ => "with --soft-nodes, the limit is a cap of at least as many --nodes",
        };
        Err(Error::invalid(fault))
    }
}

impl Kind for DatagenGoal {
    fn name(&self) -> &'static str {
        "datagen"
    }

    fn features(&self) -> Features {
        match (&self.openings, self.soft_nodes) {
            (None, None) => Features::of(&[Feature::Datagen]),
            _ => Features::of(&[Feature::Datagen, Feature::TrainingData]),
        }
    }

    fn check_settings(&self) -> Result {
        if self.soft_nodes.is_some_and(|nodes| !(1..=MAX_SOFT_NODES).contains(&nodes)) {
            return Err(Error::Invalid(format!("the soft limit is 1 to {MAX_SOFT_NODES} nodes")));
        }
        self.openings.as_ref().map_or(Ok(()), OpeningRule::check)
    }

    fn prepare(&mut self, players: &mut [RequestedPlayer], _dev: Option<&ParamSet>) -> Result {
        players.iter().try_for_each(|player| self.check_player(player))
    }

    fn seating(&self) -> Seating {
        Seating::SelfPlay
    }

    fn datagen(&self) -> Option<&DatagenGoal> {
        Some(self)
    }

    fn unit(&self) -> Unit {
        Unit::Games
    }

    /// Two datagens with different seeds must not share games.
    fn varies_every_opening(&self) -> bool {
        true
    }

    fn rounds(&self) -> Option<u64> {
        Some(self.games)
    }

    fn set_limit(&mut self, rounds: u64) -> Result {
        self.extend(rounds);
        Ok(())
    }

    fn extend(&mut self, rounds: u64) {
        self.games = rounds;
    }
}
