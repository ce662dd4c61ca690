use std::panic::{self, AssertUnwindSafe};

use rokade_chess::Color;
use rokade_engine::Control;

use super::mover::{Extras, MAX_DELAY, Mover, NoReply, Reply, Role, Task};
use super::timer::Timer;
use super::{PairSetup, PlayError};
use crate::referee::Referee;
use crate::{Ending, GameRecord, PlayedMove, Syzygy};

/// How often a game is begun again because a flag fell while we were suspended.
const MAX_RESTARTS: usize = 3;

/// Plays one game. Both `movers` and `setup.players` list White first.
pub(super) fn play(
    mut movers: [&mut dyn Mover; 2],
    setup: &PairSetup<'_>,
    extras: Extras<'_>,
    control: &Control,
) -> Result<GameRecord, PlayError> {
    setup.adjudication.validate()?;
    setup.players.iter().try_for_each(|player| player.validate())?;
    setup.adjudication.syzygy_pieces.map_or(Ok(()), Syzygy::require)?;
    let attempt = AssertUnwindSafe(|| {
        let mut restarts = 0;
        loop {
            let (game, suspended) = play_moves(&mut movers, setup, extras, control)?;
            if !suspended || restarts == MAX_RESTARTS {
                return Ok(game);
            }
            restarts += 1;
        }
    });
    panic::catch_unwind(attempt).unwrap_or_else(|payload| {
        movers.iter_mut().for_each(|mover| mover.discard());
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
        Err(PlayError::Panicked(message.unwrap_or("no message").to_owned()))
    })
}

/// The game, and whether it was lost on time while we were suspended.
fn play_moves(
    movers: &mut [&mut dyn Mover; 2],
    setup: &PairSetup<'_>,
    extras: Extras<'_>,
    control: &Control,
) -> Result<(GameRecord, bool), PlayError> {
    let (start, chess960) = (setup.opening.start(), setup.chess960);
    for color in [Color::White, Color::Black] {
        let role = Role { player: setup.players[color.index()], color, start, chess960, extras };
        movers[color.index()].new_game(&role, control)?;
    }
    let mut timers = setup.players.map(Timer::new);
    let mut referee = Referee::new(setup.opening, setup.adjudication);
    let mut moves = Vec::with_capacity(192);
    let mut suspended = false;
    let ((result, ending), report) = loop {
        if let Some(ruling) = referee.ruling()? {
            break (ruling, String::new());
        }
        let turn = referee.side_to_move().index();
        let task = Task {
            game: referee.game(),
            limit: setup.players[turn].limit,
            clocks: timers.each_ref().map(Timer::clock),
            flag: timers[turn].flag(),
        };
        let reply = movers[turn].think(&task, control);
        // Checked after the search, since a move from a search that was cut short must not count.
        if control.is_stopped() {
            return Err(PlayError::Cancelled);
        }
        let Reply { mv, score, depth, nodes, elapsed } = match reply {
            Ok(reply) => reply,
            Err(NoReply::Forfeit(ending, report)) => break (referee.forfeit(ending), report),
            Err(NoReply::Suspended(report)) => {
                suspended = true;
                break (referee.forfeit(Ending::TimeForfeit), report);
            }
            Err(NoReply::NoMove) => return Err(no_move(&referee)),
        };
        let Some(time) = timers[turn].charge(elapsed, nodes) else {
            // Only the embedded engine replies after its flag, and by itself never this late.
            suspended =
                task.limit.is_timed() && task.flag.is_some_and(|flag| elapsed > flag + MAX_DELAY);
            let report = task.headline("the flag fell");
            break (referee.forfeit(Ending::TimeForfeit), report);
        };
        referee.play(mv, score).map_err(|_| no_move(&referee))?;
        moves.push(PlayedMove { mv, score, depth, time });
    };
    Ok((GameRecord { moves, result, ending, report }, suspended))
}

fn no_move(referee: &Referee) -> PlayError {
    PlayError::NoLegalMove(referee.game().position().to_string())
}
