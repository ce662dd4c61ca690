//! The totals of recent pawn structures, and of the kings' shelters in them.

use rokade_chess::{
    Bitboard,
    Color::{self, Black, White},
    Piece, Position, Square,
    cpu::Cpu,
};

use super::{
    pawns, shelter,
    sum::{Pair, Weights},
};

/// One structure. The default is the true entry for a board without pawns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Structure {
    pawns: [Bitboard; 2],
    total: Pair,
    /// The passed pawns of both sides.
    passed: Bitboard,
    /// Where each king last stood, and its shelter there.
    kings: [Option<Square>; 2],
    shelters: [Pair; 2],
}

impl Structure {
    #[inline(always)]
    fn shelter<C: Cpu>(
        &mut self,
        cpu: C,
        weights: &Weights,
        position: &Position,
        us: Color,
    ) -> Pair {
        let king = Some(position.king(us));
        if self.kings[us.index()] != king {
            let mut tally = weights.tally(Pair::default());
            cpu.call(
                #[inline(always)]
                || shelter::add(&mut tally, position, us, self.passed),
            );
            (self.kings[us.index()], self.shelters[us.index()]) = (king, tally.total);
        }
        self.shelters[us.index()]
    }
}

const INDEX_BITS: u32 = 13;

/// Recent structures. An entry holds the pawns themselves, so it is never mistaken for another:
/// the cache cannot change a result, and needs clearing only when the weights change.
pub(super) struct PawnCache(Box<[Structure; 1 << INDEX_BITS]>);

impl PawnCache {
    pub fn new() -> Self {
        Self(crate::search::boxed_array(Structure::default()))
    }

    pub fn clear(&mut self) {
        self.0.fill(Structure::default());
    }

    /// The total of pawn structure and shelters, and the passed pawns of both sides.
    #[inline(always)]
    pub fn get<C: Cpu>(
        &mut self,
        cpu: C,
        weights: &Weights,
        position: &Position,
    ) -> (Pair, Bitboard) {
        let pawns = [position.pieces(White, Piece::Pawn), position.pieces(Black, Piece::Pawn)];
        let mixed = (pawns[0].0 >> 8).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ (pawns[1].0.swap_bytes() >> 8).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let entry = &mut self.0[(mixed >> (64 - INDEX_BITS)) as usize];
        if entry.pawns != pawns {
            let mut tally = weights.tally(Pair::default());
            let passed = cpu.call(
                #[inline(always)]
                || {
                    pawns::add(&mut tally, position, White)
                        | pawns::add(&mut tally, position, Black)
                },
            );
            *entry = Structure { pawns, total: tally.total, passed, ..Structure::default() };
        }
        let shelters = entry.shelter(cpu, weights, position, White)
            + entry.shelter(cpu, weights, position, Black);
        (entry.total + shelters, entry.passed)
    }
}
