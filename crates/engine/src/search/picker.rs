//! Move ordering. Moves are generated in stages, since a cut-off often comes before most are needed.

use rokade_chess::{Move, MoveList, Piece, Position, cpu::Cpu};

use super::{Searcher, exchange, history::Context, is_quiet, mover};

const LANES: usize = 8;
const TAKEN: i32 = i32::MIN;
const INDEX_BITS: u32 = 9;
/// A merit above all others.
const FIRST: i32 = i32::MAX >> INDEX_BITS;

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
        let table = searcher.table;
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
                        table.prefetch(position.likely_key_after(mv));
                        let gain = values[position.kind_at(mv.to()).unwrap_or(Piece::Pawn).index()]
                            + mv.promotion().map_or(0, |piece| values[piece.index()]);
                        let history = i32::from(*memory.history.noisy(position, mv));
                        64 * (gain - 8 * mover(position, mv).index() as i32) + history / 2
                    },
                );
            },
        );
    }

    /// Quiet moves by history, with safe checks and flights from a lesser piece early, and moves
    /// into its reach late. The frame at `ply` must have its threats.
    #[inline(always)]
    pub fn load_quiet<C: Cpu>(
        &mut self,
        searcher: &mut Searcher<'_, C>,
        position: &Position,
        ply: usize,
    ) {
        let (cpu, memory) = (searcher.cpu, &mut *searcher.memory);
        let knobs = &searcher.tuning.knobs;
        cpu.call(
            #[inline(always)]
            move || {
                self.moves.clear();
                position.push_quiet_moves(cpu, &mut self.moves);
                self.left = self.moves.len();
                let context = Context::at(&memory.frames, ply, position.side_to_move());
                let threats = &memory.frames[ply].threats;
                let checks = threats.safe_checks(cpu, position);
                memory.ranks[ply].fill(
                    &self.moves,
                    #[inline(always)]
                    |mv| {
                        let piece = mover(position, mv);
                        let attacked = threats.by_lesser[piece.index()];
                        let relief = i32::from(attacked.contains(mv.from()))
                            - i32::from(attacked.contains(mv.to()));
                        memory.history.of_quiet(&context, piece, mv)
                            + knobs.history_threat * relief
                            + knobs.history_check
                                * i32::from(checks[piece.index()].contains(mv.to()))
                    },
                );
            },
        );
    }

    /// Puts one move first, if it is there.
    #[inline(always)]
    pub fn favour<C>(&self, searcher: &mut Searcher<'_, C>, ply: usize, mv: Move) {
        if let Some(index) = self.moves.iter().position(|&other| other == mv) {
            searcher.memory.ranks[ply].0.as_flattened_mut()[index] =
                FIRST << INDEX_BITS | index as i32;
        }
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
    Killers,
    Quiet,
    BadNoisy,
}

/// Hands out every legal move of a node once: the table's move, captures that lose nothing, the
/// killers, other quiet moves, and losing captures.
pub(super) struct Picker {
    stage: Stage,
    hash_move: Move,
    killers: [Move; 2],
    /// The next of `killers`, and later of `losing`.
    cursor: usize,
    skip_quiet: bool,
    sorted: Sorted,
    losing: MoveList,
}

impl Picker {
    /// `hash_move` is legal, or [`Move::NONE`].
    #[inline(always)]
    pub fn new(hash_move: Move) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killers: [Move::NONE; 2],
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
            if self.hash_move != Move::NONE {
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
            (self.stage, self.killers) = (Stage::Killers, searcher.memory.frames[ply].killers);
        }
        if self.stage == Stage::Killers {
            while !self.skip_quiet && self.cursor < self.killers.len() {
                let mv = self.killers[self.cursor];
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
            let [first, second] = self.killers;
            while !self.skip_quiet
                && let Some(mv) = self.sorted.next(searcher, ply)
            {
                if (mv != self.hash_move) & (mv != first) & (mv != second) {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        self.cursor += 1;
        self.losing.get(self.cursor - 1).copied()
    }
}
