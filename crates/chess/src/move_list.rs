//! A list of moves on the stack.

use std::{
    fmt,
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
};

use crate::Move;

/// The moves of one position, without an allocation. It dereferences to a slice.
#[derive(Clone)]
pub struct MoveList {
    len: usize,
    moves: [MaybeUninit<Move>; Self::CAPACITY],
}

impl MoveList {
    /// Room for a king, nine queens, two rooks, two bishops and two knights, all unhindered.
    pub const CAPACITY: usize = 10 + 9 * 27 + 2 * 14 + 2 * 13 + 2 * 8;

    /// An empty list.
    #[inline(always)]
    pub const fn new() -> Self {
        Self { len: 0, moves: [const { MaybeUninit::uninit() }; Self::CAPACITY] }
    }

    /// Appends a move.
    ///
    /// # Panics
    /// If the list already holds [`Self::CAPACITY`] moves.
    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        let len = self.len;
        self.moves[len].write(mv);
        self.len = len + 1;
    }

    /// Empties the list.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl Default for MoveList {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        // SAFETY: `push` wrote the first `len` moves. Leaving the rest unwritten saves clearing
        // 650 bytes for every position.
        unsafe { std::slice::from_raw_parts(self.moves.as_ptr().cast(), self.len) }
    }
}

impl DerefMut for MoveList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Move] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.moves.as_mut_ptr().cast(), self.len) }
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
