//! The transposition table, shared by all threads without locks.

use std::{
    io,
    sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed},
};

use memmap2::{MmapMut, MmapRaw};
use rokade_chess::Move;

use crate::score::MATE_BOUND;

const SLOTS: usize = 3;
const AGES: u8 = 32;
/// A larger table gets its pages at once. Faulting them in on the clock could lose a fast game.
const LARGEST_LAZY_MB: usize = 16;

/// What a stored value says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What is known about a position. From the low bits up: move, value and evaluation (16 each),
/// depth (8), bound (2, or none), principal variation (1) and age (5). Zero is an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry(u64);

impl Entry {
    /// Mates are stored as distances from this position, which is `ply` plies from the root.
    #[inline(always)]
    pub fn new(mv: Move, value: i32, eval: i32, depth: i32, bound: Bound, ply: usize) -> Self {
        let value = value + mate_sign(value) * ply as i32;
        Self(
            u64::from(mv.to_bits())
                | u64::from(value as u16) << 16
                | u64::from(eval as u16) << 32
                | u64::from(depth as u8) << 48
                | (bound as u64) << 56,
        )
    }

    /// An evaluation alone, whose value decides nothing.
    #[inline(always)]
    pub fn of_eval(eval: i32) -> Self {
        Self(u64::from(eval as u16) << 32)
    }

    /// The entry, marked if its position has been on the principal variation.
    #[inline(always)]
    pub fn on_pv(self, was_pv: bool) -> Self {
        Self(self.0 | u64::from(was_pv) << 58)
    }

    #[inline(always)]
    pub fn was_pv(self) -> bool {
        self.0 >> 58 & 1 != 0
    }

    /// The best move, or [`Move::NONE`]. It may be illegal, if two positions were confused.
    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn value(self, ply: usize) -> i32 {
        let value = i32::from((self.0 >> 16) as i16);
        value - mate_sign(value) * ply as i32
    }

    #[inline(always)]
    pub fn eval(self) -> i32 {
        ((self.0 >> 32) as i16).into()
    }

    #[inline(always)]
    pub fn depth(self) -> i32 {
        ((self.0 >> 48) as u8).into()
    }

    /// Whether the bound puts the true value on the same side of `threshold` as the stored one.
    #[inline(always)]
    pub fn decides(self, threshold: i32, ply: usize) -> bool {
        let needed = if self.value(ply) >= threshold { Bound::Lower } else { Bound::Upper };
        self.0 >> 56 & needed as u64 != 0
    }

    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0 >> 56 & 3 == Bound::Exact as u64
    }

    #[inline(always)]
    fn age(self) -> u8 {
        (self.0 >> 59) as u8
    }

    /// Ties the entry to a key. Mixing in the entry's own bits exposes a check that another
    /// thread wrote for another entry.
    #[inline(always)]
    fn check(self, key: u64) -> u16 {
        let folded = self.0 ^ self.0 >> 32;
        (key ^ folded ^ folded >> 16) as u16
    }
}

#[inline(always)]
fn mate_sign(value: i32) -> i32 {
    i32::from(value >= MATE_BOUND) - i32::from(value <= -MATE_BOUND)
}

/// Half a cache line.
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; SLOTS],
    checks: [AtomicU16; SLOTS],
    /// The game in which the entries were written. In any other, the bucket counts as empty.
    game: AtomicU16,
}

pub(crate) struct Table {
    /// Starts as zeroes.
    memory: MmapRaw,
    /// Never 0, which marks a bucket that was never written.
    game: AtomicU16,
    age: AtomicU8,
}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let bytes = megabytes.checked_mul(1 << 20).filter(|&bytes| bytes > 0);
        let mut memory = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Large pages spare most probes a page-table walk. It is only advice, and may be refused.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        if megabytes > LARGEST_LAZY_MB {
            memory.iter_mut().step_by(4_096).for_each(|byte| *byte = 0);
        }
        Ok(Self { memory: memory.into(), game: AtomicU16::new(1), age: AtomicU8::new(0) })
    }

    fn buckets(&self) -> &[Bucket] {
        let len = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is ours alone, page-aligned, and lives as long as `self`. A bucket is
        // made of atomic integers, for which any bits are valid and sharing is allowed.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), len) }
    }

    /// Forgets everything, exactly. Only once in 65,535 times does that touch the buckets.
    pub fn clear(&self) {
        let game = self.game.load(Relaxed).checked_add(1).unwrap_or_else(|| {
            let written = self.buckets().iter().filter(|bucket| bucket.game.load(Relaxed) != 0);
            written.for_each(|bucket| bucket.game.store(0, Relaxed));
            1
        });
        self.game.store(game, Relaxed);
        self.age.store(0, Relaxed);
    }

    /// Makes the present entries older, and so the first to be replaced.
    pub fn next_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// The table as one search uses it.
    pub fn view(&self) -> TableView<'_> {
        TableView {
            buckets: self.buckets(),
            game: self.game.load(Relaxed),
            age: self.age.load(Relaxed),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TableView<'a> {
    buckets: &'a [Bucket],
    game: u16,
    age: u8,
}

impl TableView<'_> {
    /// The key's high bits choose the bucket, and its low bits go into the check.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let bucket: *const Bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it only hints.
        unsafe {
            std::arch::x86_64::_mm_prefetch(bucket.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: as above. The standard library's own function for it is not stable.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) bucket, options(nostack, readonly, preserves_flags));
        }
        let _ = bucket;
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let bucket = self.bucket(key);
        let mut found = 0;
        for slot in 0..SLOTS {
            let entry = Entry(bucket.entries[slot].load(Relaxed));
            let fits = entry.check(key) == bucket.checks[slot].load(Relaxed);
            found = std::hint::select_unpredictable(fits, entry.0, found);
        }
        ((found != 0) & (bucket.game.load(Relaxed) == self.game)).then_some(Entry(found))
    }

    #[inline(always)]
    pub fn store(&self, key: u64, mut new: Entry) {
        let bucket = self.bucket(key);
        if bucket.game.load(Relaxed) != self.game {
            for slot in 0..SLOTS {
                bucket.entries[slot].store(0, Relaxed);
                bucket.checks[slot].store(0, Relaxed);
            }
            bucket.game.store(self.game, Relaxed);
        }
        // The position's own slot is taken, or else an empty one, or the shallowest and oldest.
        let mut victim = i32::MAX;
        for slot in 0..SLOTS {
            let old = Entry(bucket.entries[slot].load(Relaxed));
            if old.0 != 0 && old.check(key) == bucket.checks[slot].load(Relaxed) {
                if old.age() == self.age && old.depth() > new.depth() + 3 && !new.is_exact() {
                    return;
                }
                if new.mv() == Move::NONE {
                    new.0 |= u64::from(old.mv().to_bits());
                }
                victim = slot as i32;
                break;
            }
            let staleness = i32::from(self.age.wrapping_sub(old.age()) % AGES);
            let worth = if old.0 == 0 { -1_000 } else { old.depth() - 4 * staleness };
            victim = victim.min(worth * 4 + slot as i32);
        }
        let slot = (victim & 3) as usize;
        new.0 |= u64::from(self.age) << 59;
        bucket.entries[slot].store(new.0, Relaxed);
        bucket.checks[slot].store(new.check(key), Relaxed);
    }

    /// How many in a thousand slots this search has written, from a sample.
    pub fn permille_full(&self) -> usize {
        const SAMPLE: usize = 333;
        let current =
            self.buckets.iter().take(SAMPLE).filter(|b| b.game.load(Relaxed) == self.game);
        let entries = current.flat_map(|bucket| &bucket.entries).map(|e| Entry(e.load(Relaxed)));
        entries.filter(|entry| entry.0 != 0 && entry.age() == self.age).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::MATE;

    const KEY: u64 = 0x1234_5678_9ABC_DEF0;

    #[test]
    fn mate_is_kept_as_a_distance_from_its_position() {
        let table = Table::new(1).unwrap();
        table.view().store(KEY, Entry::new(Move::from_bits(77), 9 - MATE, -5, 6, Bound::Exact, 4));
        let entry = table.view().probe(KEY).unwrap();
        assert_eq!((entry.mv().to_bits(), entry.eval(), entry.depth()), (77, -5, 6));
        assert_eq!(entry.value(2), 7 - MATE);
    }

    #[test]
    fn evaluation_alone_decides_nothing() {
        let table = Table::new(1).unwrap();
        table.view().store(KEY, Entry::of_eval(-40));
        let entry = table.view().probe(KEY).unwrap();
        assert_eq!((entry.eval(), entry.mv()), (-40, Move::NONE));
        assert!(!entry.decides(-100, 0) && !entry.decides(100, 0));
    }

    #[test]
    fn mark_of_the_principal_variation_is_kept_at_every_age() {
        let table = Table::new(1).unwrap();
        for was_pv in [false, true, true].repeat(AGES.into()) {
            table.next_search();
            table.view().store(KEY, Entry::new(Move::NONE, 1, 2, 3, Bound::Exact, 0).on_pv(was_pv));
            let entry = table.view().probe(KEY).unwrap();
            assert_eq!((entry.was_pv(), entry.age()), (was_pv, table.view().age));
        }
    }

    #[test]
    fn cleared_entry_never_returns_when_the_game_counter_wraps() {
        let table = Table::new(1).unwrap();
        table.view().store(KEY, Entry::new(Move::NONE, 1, 2, 3, Bound::Lower, 0));
        for _ in 0..140_000 {
            table.clear();
            assert_eq!(table.view().probe(KEY), None);
        }
    }
}
