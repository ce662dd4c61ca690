//! A sequence of best moves.

use rokade_chess::Move;

const CAPACITY: usize = 63;

/// The start of a line of play. Moves beyond its capacity are dropped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    len: u16,
    moves: [Move; CAPACITY],
}

impl Line {
    pub const EMPTY: Self = Self { len: 0, moves: [Move::NONE; CAPACITY] };

    /// `first`, and then `rest`.
    #[inline(always)]
    pub fn joining(first: Move, rest: &Self) -> Self {
        let mut moves = [first; CAPACITY];
        moves[1..].copy_from_slice(&rest.moves[..CAPACITY - 1]);
        Self { len: (rest.len + 1).min(CAPACITY as u16), moves }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves[..self.len.into()]
    }

    /// The first move, or [`Move::NONE`].
    pub fn first(&self) -> Move {
        self.moves().first().copied().unwrap_or(Move::NONE)
    }
}
