use std::time::Instant;

use rokade_chess::Game;
use rokade_engine::{Control, Engine, EngineConfig, Limits, ParamSet};

use super::PlayError;
use super::game_loop::{Mover, Reply};
use crate::Player;

/// The embedded engine, kept from game to game with the parameters that it was last given.
#[derive(Default)]
pub(super) struct Embedded(Option<(Engine, ParamSet)>);

impl Mover for Embedded {
    fn new_game(&mut self, player: &Player) -> Result<(), PlayError> {
        let config = EngineConfig { threads: player.threads, hash_mb: player.hash_mb };
        match &mut self.0 {
            Some((engine, params)) if engine.config() == config => {
                if *params != player.params {
                    engine.set_params(&player.params);
                    params.clone_from(&player.params);
                }
                engine.new_game();
            }
            _ => {
                // The old hash table goes first, so that two are never held at once.
                self.discard();
                self.0 = Some((Engine::new(config, &player.params)?, player.params.clone()));
            }
        }
        Ok(())
    }

    fn think(&mut self, game: &Game, limits: &Limits, control: &Control) -> Option<Reply> {
        let (engine, _) = self.0.as_mut()?;
        let started = Instant::now();
        let found = engine.search(game, limits, control)?;
        Some(Reply {
            mv: found.best_move,
            score: Some(found.score),
            depth: found.depth,
            nodes: found.nodes,
            elapsed: started.elapsed(),
        })
    }

    fn discard(&mut self) {
        self.0 = None;
    }
}
