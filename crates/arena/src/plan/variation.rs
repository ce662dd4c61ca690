//! A few random plies that lead from an opening to a position that the run has not had.

use rokade_chess::{Game, Move, Piece, Position};

use crate::dice::Dice;
use crate::material::{has_mate_in_one, keeps_balance, settled_balance};

/// Every this many failed attempts, the variation grows by a move for each side.
const ATTEMPTS_PER_LENGTH: u32 = 4;

/// What a variation's moves must be. A cramped opening gets its attempts at each standard in turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standard {
    /// Sound, and neither a check nor a king's move other than castling.
    Natural,
    /// Keeping the material balance, and not ending in a mate in one.
    Sound,
    Legal,
}

const ATTEMPTS: [(Standard, u32); 3] =
    [(Standard::Natural, 24), (Standard::Sound, 64), (Standard::Legal, 64)];

/// The opening with an even number of plies added, ending in an unfinished position whose key
/// `is_new`, which is asked last. The more `uses` the opening has had, the longer a variation must be.
pub(super) fn find(
    opening: &Game,
    uses: u32,
    is_new: &mut impl FnMut(u64) -> bool,
    dice: &mut Dice,
) -> Option<Game> {
    let balance = settled_balance(opening.position());
    let shortest = 1 + uses.max(1).ilog(128);
    ATTEMPTS.into_iter().find_map(|(standard, attempts)| {
        let balance = if standard == Standard::Legal { 0 } else { balance? };
        (0..attempts).find_map(|attempt| {
            let plies = 2 * (shortest + attempt / ATTEMPTS_PER_LENGTH);
            walk(opening, plies, balance, standard, dice).filter(|game| {
                (standard == Standard::Legal || !has_mate_in_one(game.position()))
                    && is_new(game.position().key())
            })
        })
    })
}

fn walk(
    opening: &Game,
    plies: u32,
    mut balance: i32,
    standard: Standard,
    dice: &mut Dice,
) -> Option<Game> {
    let mut game = opening.clone();
    for _ in 0..plies {
        let position = game.position();
        // Sorted, so that the choice does not depend on the order in which moves are generated.
        let mut moves = position.legal_moves().to_vec();
        moves.sort_unstable_by_key(|mv| mv.to_bits());
        let mv = std::iter::from_fn(|| {
            (!moves.is_empty()).then(|| moves.swap_remove(dice.below(moves.len())))
        })
        .find(|&mv| match standard {
            Standard::Natural => is_natural(position, mv) && keeps_balance(position, mv, balance),
            Standard::Sound => keeps_balance(position, mv, balance),
            Standard::Legal => true,
        })?;
        game.try_play(mv).ok()?;
        if game.outcome().is_some() {
            return None;
        }
        balance = -balance;
    }
    Some(game)
}

fn is_natural(position: &Position, mv: Move) -> bool {
    let king_steps = position.kind_at(mv.from()) == Some(Piece::King) && !mv.is_castling();
    !king_steps && !position.play(mv).in_check()
}
