use std::time::Instant;

use rokade_engine::{Control, Engine, EngineConfig, EngineError, ParamSet};

use super::{Reply, Task};
use crate::Player;

/// The embedded engine, kept from game to game with the parameters that it was last given.
pub(super) struct Embedded {
    engine: Engine,
    params: ParamSet,
}

impl Embedded {
    pub fn new(
        player: &Player,
        params: &ParamSet,
        soft_nodes: Option<u64>,
    ) -> Result<Self, EngineError> {
        let mut engine = Engine::new(config(player), params)?;
        engine.set_soft_nodes(soft_nodes);
        Ok(Self { engine, params: params.clone() })
    }

    /// Whether it has the threads and the hash size that `player` wants.
    pub fn suits(&self, player: &Player) -> bool {
        self.engine.config() == config(player)
    }

    pub fn new_game(&mut self, params: &ParamSet, soft_nodes: Option<u64>) {
        if self.params != *params {
            self.engine.set_params(params);
            self.params.clone_from(params);
        }
        self.engine.set_soft_nodes(soft_nodes);
        self.engine.new_game();
    }

    pub fn think(&mut self, task: &Task<'_>, control: &Control) -> Option<Reply> {
        let started = Instant::now();
        let found = self.engine.search(task.game, &task.limits(), control)?;
        Some(Reply {
            mv: found.best_move,
            score: Some(found.score),
            depth: found.depth,
            nodes: found.nodes,
            elapsed: started.elapsed(),
        })
    }
}

fn config(player: &Player) -> EngineConfig {
    EngineConfig { threads: player.threads, hash_mb: player.hash_mb }
}
