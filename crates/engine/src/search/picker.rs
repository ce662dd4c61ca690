//! Move ordering. Moves are generated in stages, since a cut-off often comes before most are needed.

use rokade_chess::{Move, MoveList, Piece, Position, attacks, cpu::Cpu};

use super::{Searcher, exchange, is_quiet, mover};

const LANES: usize = 8;
const TAKEN: i32 = i32::MIN;
const INDEX_BITS: u32 = 9;

/// For each move of a list, its merit above its index. The best is then the plain maximum, which
/// vector instructions find without a branch; and no two are equal, so every CPU agrees.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Ranks([[i32; LANES]; MoveList::CAPACITY / LANES + 1]);

impl Ranks {
    pub const EMPTY: Self = Self([[TAKEN; LANES]; MoveList::CAPACITY / LANES + 1]);

    #[inline(always)]
    fn fill(&mut self, moves: &[Move], mut merit: impl FnMut(Move) -> i32) {
        self.0[moves.len() / LANES] = [TAKEN; LANES];
        for ((rank, &mv), index) in self.0.as_flattened_mut().iter_mut().zip(moves).zip(0..) {
            *rank = merit(mv) << INDEX_BITS | index;
        }
    }

    /// Some of `moves` must be left.
    #[inline(always)]
    fn take_best(&mut self, moves: &[Move]) -> Move {
        let best = if moves.len() == 1 {
            0
        } else {
            let mut lanes = self.0[0];
            for chunk in &self.0[1..moves.len().div_ceil(LANES)] {
                for lane in 0..LANES {
                    lanes[lane] = lanes[lane].max(chunk[lane]);
                }
            }
            lanes.into_iter().fold(TAKEN, i32::max)
        };
        let index = best as usize % (1 << INDEX_BITS);
        self.0.as_flattened_mut()[index] = TAKEN;
        moves[index]
    }
}

/// Generated moves, handed out best first.
pub(super) struct Sorted {
    moves: MoveList,
    left: usize,
}

impl Sorted {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: MoveList::new(), left: 0 }
    }

    /// Captures and promotions: the greatest victim first, then by history and the least attacker.
    #[inline(always)]
    pub fn load_noisy<C: Cpu>(
        &mut self,
        searcher: &mut Searcher<'_, C>,
        position: &Position,
        ply: usize,
    ) {
        let (cpu, values, memory) =
            (searcher.cpu, &searcher.tuning.exchange_values, &mut *searcher.memory);
        cpu.call(
            #[inline(always)]
            move || {
                self.moves.clear();
                position.push_noisy_moves(cpu, &mut self.moves);
                self.left = self.moves.len();
                memory.ranks[ply].fill(
                    &self.moves,
                    #[inline(always)]
                    |mv| {
                        let gain = values[position.kind_at(mv.to()).unwrap_or(Piece::Pawn).index()]
                            + mv.promotion().map_or(0, |piece| values[piece.index()]);
                        let history = i32::from(*memory.history.noisy(position, mv));
                        64 * (gain - 8 * mover(position, mv).index() as i32) + history / 2
                    },
                );
            },
        );
    }

    /// Quiet moves by history, with pieces fleeing from pawns early and walking into them late.
    #[inline(always)]
    pub fn load_quiet<C: Cpu>(
        &mut self,
        searcher: &mut Searcher<'_, C>,
        position: &Position,
        ply: usize,
    ) {
        let (cpu, memory) = (searcher.cpu, &mut *searcher.memory);
        let urgency = searcher.tuning.knobs.history_pawn_threat;
        cpu.call(
            #[inline(always)]
            move || {
                self.moves.clear();
                position.push_quiet_moves(cpu, &mut self.moves);
                self.left = self.moves.len();
                let them = !position.side_to_move();
                let attacked = attacks::pawns(them, position.pieces(them, Piece::Pawn));
                memory.ranks[ply].fill(
                    &self.moves,
                    #[inline(always)]
                    |mv| {
                        let relief = i32::from(attacked.contains(mv.from()))
                            - i32::from(attacked.contains(mv.to()));
                        i32::from(*memory.history.quiet(position, mv)) + urgency * relief
                    },
                );
            },
        );
    }

    #[inline(always)]
    pub fn next<C>(&mut self, searcher: &mut Searcher<'_, C>, ply: usize) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        Some(searcher.memory.ranks[ply].take_best(&self.moves))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    LoadNoisy,
    GoodNoisy,
    Refutations,
    Quiet,
    BadNoisy,
}

/// Hands out every legal move of a node once: the table's move, captures that lose nothing, the
/// killers and the reply that last worked, other quiet moves, and losing captures.
pub(super) struct Picker {
    stage: Stage,
    hash_move: Move,
    refutations: [Move; 3],
    /// The next of `refutations`, and later of `losing`.
    cursor: usize,
    skip_quiet: bool,
    sorted: Sorted,
    losing: MoveList,
}

impl Picker {
    /// `hash_move` may be any bits.
    #[inline(always)]
    pub fn new(hash_move: Move) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            refutations: [Move::NONE; 3],
            cursor: 0,
            skip_quiet: false,
            sorted: Sorted::new(),
            losing: MoveList::new(),
        }
    }

    #[inline(always)]
    pub fn skip_quiet_moves(&mut self) {
        self.skip_quiet = true;
    }

    /// Whether the last move was a capture or promotion that loses material.
    #[inline(always)]
    pub fn is_losing(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    #[inline(always)]
    pub fn next<C: Cpu>(
        &mut self,
        searcher: &mut Searcher<'_, C>,
        position: &Position,
        ply: usize,
    ) -> Option<Move> {
        let cpu = searcher.cpu;
        if self.stage == Stage::HashMove {
            self.stage = Stage::LoadNoisy;
            if self.hash_move != Move::NONE && position.is_legal_on(cpu, self.hash_move) {
                return Some(self.hash_move);
            }
        }
        if self.stage == Stage::LoadNoisy {
            self.sorted.load_noisy(searcher, position, ply);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.sorted.next(searcher, ply) {
                if mv == self.hash_move {
                    continue;
                }
                if exchange::gains(cpu, &searcher.tuning.exchange_values, position, mv, 0) {
                    return Some(mv);
                }
                self.losing.push(mv);
            }
            let super::Frame { killers, arrival, .. } = searcher.memory.frames[ply];
            let reply = *searcher.memory.history.reply(position, arrival);
            let is_new = reply != killers[0] && reply != killers[1];
            self.refutations = [killers[0], killers[1], if is_new { reply } else { Move::NONE }];
            self.stage = Stage::Refutations;
        }
        if self.stage == Stage::Refutations {
            while !self.skip_quiet && self.cursor < self.refutations.len() {
                let mv = self.refutations[self.cursor];
                self.cursor += 1;
                if mv != self.hash_move && is_quiet(position, mv) && position.is_legal_on(cpu, mv) {
                    return Some(mv);
                }
            }
            if !self.skip_quiet {
                self.sorted.load_quiet(searcher, position, ply);
            }
            (self.stage, self.cursor) = (Stage::Quiet, 0);
        }
        if self.stage == Stage::Quiet {
            let [first, second, third] = self.refutations;
            while !self.skip_quiet
                && let Some(mv) = self.sorted.next(searcher, ply)
            {
                if (mv != self.hash_move) & (mv != first) & (mv != second) & (mv != third) {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        self.cursor += 1;
        self.losing.get(self.cursor - 1).copied()
    }
}
