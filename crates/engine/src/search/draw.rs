//! Draws by repetition, by the fifty-move rule and for lack of material.

use rokade_chess::{Bitboard, Game, Move, Position, cpu::Cpu};

use super::MAX_PLY;

/// After this many reversible plies a game is drawn, so no older position matters.
const FIFTY_MOVES: usize = 100;

/// The keys of the game's positions before the root that can still be repeated, the latest last.
#[derive(Clone)]
pub(super) struct Past {
    keys: [u64; FIFTY_MOVES],
    len: usize,
}

impl Past {
    pub fn of(game: &Game) -> Self {
        let before = &game.keys()[..game.moves().len()];
        let len = before.len().min(FIFTY_MOVES).min(game.position().halfmove_clock() as usize);
        let mut keys = [0; FIFTY_MOVES];
        keys[..len].copy_from_slice(&before[before.len() - len..]);
        Self { keys, len }
    }
}

/// The keys of the past, of the root, and of the line being searched.
pub(super) struct Path {
    keys: [u64; FIFTY_MOVES + MAX_PLY + 1],
    root: usize,
    /// The squares of the side to move and of the other, at each ply.
    sides: [[Bitboard; 2]; MAX_PLY + 1],
}

impl Path {
    pub const EMPTY: Self = Self {
        keys: [0; FIFTY_MOVES + MAX_PLY + 1],
        root: 0,
        sides: [[Bitboard::EMPTY; 2]; MAX_PLY + 1],
    };

    pub fn start(&mut self, past: &Past) {
        self.keys[..past.len].copy_from_slice(&past.keys[..past.len]);
        self.root = past.len;
    }

    /// Records the position at `ply`, and says whether the search should call it a draw.
    #[inline(always)]
    pub fn enter(&mut self, position: &Position, ply: usize) -> bool {
        self.keys[self.root + ply] = position.key();
        let reversible = position.halfmove_clock() as usize;
        if reversible >= FIFTY_MOVES {
            return !position.in_check() || position.has_legal_move();
        }
        position.is_insufficient_material() || self.repeats(position.key(), ply, reversible)
    }

    /// Whether one move repeats a position of the line being searched. It must be called for each
    /// node of that line.
    #[inline(always)]
    pub fn can_repeat<C: Cpu>(&mut self, cpu: C, position: &Position, ply: usize) -> bool {
        let us = position.side_to_move();
        let (ours, theirs) = (position.side(us), position.side(!us));
        self.sides[ply] = [ours, theirs];
        let mut back = 3;
        while back < ply && back <= position.halfmove_clock() as usize {
            let [theirs_then, ours_then] = self.sides[ply - back];
            if theirs == theirs_then && (ours ^ ours_then).len() == 2 {
                let square = |set: Bitboard| set.0.trailing_zeros() as u16;
                let mv =
                    Move::from_bits(square(ours & !ours_then) | square(ours_then & !ours) << 6);
                if position.likely_key_after(mv) == self.keys[self.root + ply - back]
                    && position.is_legal_on(cpu, mv)
                {
                    return true;
                }
            }
            back += 2;
        }
        false
    }

    /// What can be repeated once within the search can be repeated again, so once is enough there.
    /// A position from the game itself must have stood twice.
    #[inline(always)]
    fn repeats(&self, key: u64, ply: usize, reversible: usize) -> bool {
        let here = self.root + ply;
        let (mut back, mut seen) = (4, false);
        while back <= reversible.min(here) {
            if self.keys[here - back] == key {
                if back < ply || seen {
                    return true;
                }
                seen = true;
            }
            back += 2;
        }
        false
    }
}
