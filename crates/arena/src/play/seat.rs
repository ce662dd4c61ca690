use rokade_engine::Control;

use super::embedded::Embedded;
use super::mover::{Mover, NoReply, Reply, Role};
use super::{PlayError, Task};
use crate::uci::{Session, Transcript};
use crate::{Player, PlayerEngine, UciEngine};

/// One side of a table, with the engine that sat there last.
#[derive(Default)]
pub(super) enum Seat {
    #[default]
    Empty,
    Embedded(Box<Embedded>),
    Uci(Box<Session>),
}

impl Seat {
    fn seat_uci(
        &mut self,
        engine: &UciEngine,
        role: &Role<'_>,
        control: &Control,
    ) -> Result<(), PlayError> {
        let transcript =
            || role.extras.transcript.map(|path| Transcript::open(path, role.color)).transpose();
        let prepare = |session: &mut Session| {
            session.new_game((role.player, engine), role.start, role.chess960, control)
        };
        // Whatever is wrong with a used process, a new one gets its chance.
        if let Self::Uci(session) = self
            && session.runs(engine)
            && session.has_room_for(role.player)
        {
            session.keep_transcript(transcript()?);
            if prepare(session).is_ok() {
                return Ok(());
            }
        }
        self.discard();
        let size = [role.player.hash_mb, role.player.threads];
        let mut session = Session::start(engine, size, transcript()?, control)?;
        prepare(&mut session)?;
        *self = Self::Uci(Box::new(session));
        Ok(())
    }
}

impl Mover for Seat {
    fn fit(&self, player: &Player) -> u8 {
        match (self, &player.engine) {
            (Self::Uci(session), PlayerEngine::Uci(engine)) => {
                2 * u8::from(session.runs(engine)) + u8::from(session.is(engine))
            }
            (Self::Embedded(_), PlayerEngine::Embedded(_)) => 1,
            _ => 0,
        }
    }

    fn new_game(&mut self, role: &Role<'_>, control: &Control) -> Result<(), PlayError> {
        match (&mut *self, &role.player.engine) {
            (_, PlayerEngine::Uci(engine)) => self.seat_uci(engine, role, control),
            (Self::Embedded(embedded), PlayerEngine::Embedded(params))
                if embedded.suits(role.player) =>
            {
                embedded.new_game(params, role.extras.soft_nodes);
                Ok(())
            }
            (_, PlayerEngine::Embedded(params)) => {
                // The old hash table goes first, so that two are never held at once.
                self.discard();
                let embedded = Embedded::new(role.player, params, role.extras.soft_nodes)?;
                *self = Self::Embedded(Box::new(embedded));
                Ok(())
            }
        }
    }

    fn think(&mut self, task: &Task<'_>, control: &Control) -> Result<Reply, NoReply> {
        match self {
            Self::Empty => Err(NoReply::NoMove),
            Self::Embedded(embedded) => embedded.think(task, control).ok_or(NoReply::NoMove),
            // It may still be searching, and its answer must never reach another game.
            Self::Uci(session) => session.think(task, control).inspect_err(|_| self.discard()),
        }
    }

    fn discard(&mut self) {
        *self = Self::Empty;
    }
}
