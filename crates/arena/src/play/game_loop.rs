use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use rokade_chess::{Game, Move};
use rokade_engine::{Control, Limits, Score};

use super::timer::Timer;
use super::{PairSetup, PlayError};
use crate::referee::Referee;
use crate::{GameRecord, PlayedMove, Player};

/// Whatever chooses the moves for a [`Player`].
pub(super) trait Mover {
    /// Gets ready to play a game as `player`, remembering nothing of earlier ones. No clock runs.
    fn new_game(&mut self, player: &Player) -> Result<(), PlayError>;

    fn think(&mut self, game: &Game, limits: &Limits, control: &Control) -> Option<Reply>;

    /// Drops all state, which a panic may have left half updated.
    fn discard(&mut self);
}

pub(super) struct Reply {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u8,
    pub nodes: u64,
    /// Measured by the mover, which alone knows when its thinking began and ended.
    pub elapsed: Duration,
}

/// Plays one game. Both `movers` and `setup.players` list White first.
pub(super) fn play(
    mut movers: [&mut dyn Mover; 2],
    setup: &PairSetup<'_>,
    control: &Control,
) -> Result<GameRecord, PlayError> {
    setup.adjudication.validate()?;
    setup.players.iter().try_for_each(|player| player.validate())?;
    let attempt = AssertUnwindSafe(|| play_moves(&mut movers, setup, control));
    panic::catch_unwind(attempt).unwrap_or_else(|payload| {
        movers.iter_mut().for_each(|mover| mover.discard());
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
        Err(PlayError::Panicked(message.unwrap_or("no message").to_owned()))
    })
}

fn play_moves(
    movers: &mut [&mut dyn Mover; 2],
    setup: &PairSetup<'_>,
    control: &Control,
) -> Result<GameRecord, PlayError> {
    for (mover, player) in movers.iter_mut().zip(setup.players) {
        mover.new_game(player)?;
    }
    let mut timers = setup.players.map(|player| Timer::new(player.limit));
    let mut referee = Referee::new(setup.opening, setup.adjudication);
    let mut moves = Vec::with_capacity(192);
    let (result, ending) = loop {
        if let Some(ruling) = referee.ruling() {
            break ruling;
        }
        let turn = referee.side_to_move().index();
        let reply = movers[turn].think(referee.game(), &timers[turn].limits(), control);
        // Checked after the search, since a move from a search that was cut short must not count.
        if control.is_stopped() {
            return Err(PlayError::Cancelled);
        }
        let Reply { mv, score, depth, nodes, elapsed } = reply.ok_or_else(|| no_move(&referee))?;
        let Some(time) = timers[turn].charge(elapsed, nodes) else {
            break referee.flag_fall();
        };
        referee.play(mv, score).map_err(|_| no_move(&referee))?;
        moves.push(PlayedMove { mv, score, depth, time });
    };
    Ok(GameRecord { moves, result, ending })
}

fn no_move(referee: &Referee) -> PlayError {
    PlayError::NoLegalMove(referee.game().position().to_string())
}
