//! Counting the move paths from a position.

use crate::{
    Color, MoveList, Position,
    cpu::{Backend, Cpu, Task},
};

/// The number of sequences of `depth` legal moves, on one thread and without a hash table.
/// The time grows exponentially with `depth`, and the stack by about a kilobyte a ply.
///
/// ```
/// use rokade_chess::{Position, perft};
///
/// assert_eq!(perft(&Position::start(), 4), 197_281);
/// ```
pub fn perft(position: &Position, depth: u8) -> u64 {
    perft_on(Backend::current(), position, depth)
}

/// [`perft`] with a chosen backend.
pub fn perft_on(backend: Backend, position: &Position, depth: u8) -> u64 {
    backend.run(Perft(position, depth))
}

struct Perft<'a>(&'a Position, u8);

impl Task for Perft<'_> {
    type Output = u64;

    fn run<C: Cpu>(self, cpu: C) -> u64 {
        match self {
            Self(_, 0) => 1,
            Self(position, 1) => position.legal_moves().len() as u64,
            Self(position, depth) => walk(cpu, position, depth),
        }
    }
}

/// `depth` is at least 2: the last ply is counted, not played.
fn walk<C: Cpu>(cpu: C, position: &Position, depth: u8) -> u64 {
    cpu.call(
        #[inline(always)]
        move || {
            let mut moves = MoveList::new();
            position.push_moves(cpu, &mut moves);
            match (depth, position.side_to_move()) {
                (2, Color::White) => count_replies(cpu, position, &moves, Color::Black),
                (2, Color::Black) => count_replies(cpu, position, &moves, Color::White),
                _ => moves.iter().map(|&mv| walk(cpu, &position.play(mv), depth - 1)).sum(),
            }
        },
    )
}

#[inline(always)]
fn count_replies<C: Cpu>(cpu: C, position: &Position, moves: &MoveList, replier: Color) -> u64 {
    let mut total = 0;
    for &mv in moves {
        total += u64::from(position.play_on(cpu, mv).count_moves(cpu, replier));
    }
    total
}
