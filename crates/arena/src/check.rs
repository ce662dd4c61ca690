use rokade_chess::GameResult;

use crate::referee::Referee;
use crate::{Ending, GameRecord, PairRecord, PairSetup, Player};

/// Why a reported pair cannot have been played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {} of the pair, after {plies} plies: {fault}", game + 1)]
#[non_exhaustive]
pub struct CheckError {
    /// The index of the game, 0 or 1.
    pub game: usize,
    /// The plies after the opening that were in order.
    pub plies: usize,
    /// What was wrong next.
    pub fault: Fault,
}

/// What is wrong with a reported game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A move is not legal.
    #[error("the next move is not legal")]
    IllegalMove,
    /// There are moves after the game had ended in this way.
    #[error("play goes on after the game ended by {0}")]
    PlayedOn(Ending),
    /// The game had not ended, and the stated forfeit, if any, is not possible for the player.
    #[error("the game is said to end by {0}, but it is not over")]
    NotOver(Ending),
    /// The game ended in another way than stated, namely this one.
    #[error("the stated result is wrong; the game ended {0} by {1}")]
    WrongResult(GameResult, Ending),
}

/// Replays both games from the opening. Every move must be legal, and each game must end exactly
/// where and how the rules of chess, the adjudication or a forfeit end it. A result from Syzygy
/// tables is verified only if this process has them.
pub fn check_pair(setup: &PairSetup<'_>, pair: &PairRecord) -> Result<(), CheckError> {
    let [first, second] = setup.players;
    for (game, players) in [[first, second], [second, first]].into_iter().enumerate() {
        replay(setup, players, &pair.games[game]).map_err(|(plies, fault)| CheckError {
            game,
            plies,
            fault,
        })?;
    }
    Ok(())
}

/// Replays one game, in which the first player has White, as [`check_pair`] does.
pub fn check_game(setup: &PairSetup<'_>, game: &GameRecord) -> Result<(), CheckError> {
    replay(setup, setup.players, game).map_err(|(plies, fault)| CheckError {
        game: 0,
        plies,
        fault,
    })
}

fn replay(
    setup: &PairSetup<'_>,
    players: [&Player; 2],
    record: &GameRecord,
) -> Result<(), (usize, Fault)> {
    let mut referee = Referee::new(setup.opening, setup.adjudication);
    // Without the tables, we know where they end a game but must take the result on trust.
    let ruling =
        |referee: &Referee| referee.ruling().unwrap_or(Some((record.result, Ending::Tablebase)));
    for (ply, played) in record.moves.iter().enumerate() {
        if let Some((_, ending)) = ruling(&referee) {
            return Err((ply, Fault::PlayedOn(ending)));
        }
        referee.play(played.mv, played.score).map_err(|_| (ply, Fault::IllegalMove))?;
    }
    let mover = players[referee.side_to_move().index()];
    let (result, ending) = match ruling(&referee) {
        Some(ruling) => ruling,
        None if can_forfeit(mover, record.ending) => referee.forfeit(record.ending),
        None => return Err((record.moves.len(), Fault::NotOver(record.ending))),
    };
    if (result, ending) != (record.result, record.ending) {
        return Err((record.moves.len(), Fault::WrongResult(result, ending)));
    }
    Ok(())
}

/// The embedded engine forfeits only on time: any other failure of it voids the pair.
fn can_forfeit(player: &Player, ending: Ending) -> bool {
    let has_clock = player.limit.time_control().is_some();
    let is_external = player.params().is_none();
    match ending {
        Ending::TimeForfeit => has_clock,
        Ending::Stall => is_external && !has_clock,
        Ending::Crash | Ending::IllegalMove => is_external,
        _ => false,
    }
}
