//! Sliding attacks with BMI2. PEXT makes the index, and PDEP expands a sixteen-bit entry, which
//! keeps the table at 210 kB.

use std::arch::x86_64::{_pdep_u64, _pext_u64};

use super::rays::{self, Direction};
use crate::Bitboard;

const BISHOP_ENTRIES: usize = 5_248;
const ROOK_ENTRIES: usize = 102_400;

/// Written by the build script: for bishops and then rooks, by square, by PEXT index.
static ENTRIES: &[u8; 2 * (BISHOP_ENTRIES + ROOK_ENTRIES)] =
    include_bytes!(concat!(env!("OUT_DIR"), "/pext.bin"));

pub(crate) static BISHOP: [Slider; 64] = sliders(&rays::BISHOP, 0);
pub(crate) static ROOK: [Slider; 64] = sliders(&rays::ROOK, BISHOP_ENTRIES);

/// One kind of piece on one square.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Slider {
    blockers: u64,
    reach: u64,
    entries: &'static [[u8; 2]],
}

const fn sliders(directions: &[Direction], skip: usize) -> [Slider; 64] {
    let mut rest = ENTRIES.as_chunks().0.split_at(skip).1;
    table!(64, Slider { blockers: 0, reach: 0, entries: &[] }, |square| {
        let blockers = rays::blockers(square, directions);
        let (entries, others) = rest.split_at(1 << blockers.count_ones());
        rest = others;
        Slider { blockers, reach: rays::slide(square, directions, 0), entries }
    })
}

impl Slider {
    /// # Safety
    /// The CPU must have BMI2.
    #[inline(always)]
    pub(crate) unsafe fn attacks(&self, occupied: Bitboard) -> Bitboard {
        // SAFETY: the caller vouches for BMI2, and `entries` has one entry for each subset of
        // `blockers`, so the hottest look-up of all needs no bounds check.
        unsafe {
            let entry = self.entries.get_unchecked(_pext_u64(occupied.0, self.blockers) as usize);
            Bitboard(_pdep_u64(u16::from_le_bytes(*entry).into(), self.reach))
        }
    }
}
