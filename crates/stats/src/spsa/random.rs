//! A pair's random numbers, which depend only on the seed, the pair and the parameter's place.
//!
//! Stored tunes are rebuilt from these, so they must never change.

/// The random numbers of one pair.
#[derive(Clone, Copy)]
pub(super) struct Draws(u64);

impl Draws {
    /// The parameters that share one word of [`Self::signs`].
    pub const BLOCK: usize = 64;

    pub fn of(seed: u64, pair: u64) -> Self {
        Self(split_mix(split_mix(seed, 0), pair))
    }

    /// The directions, 1 or -1, of the parameters in this block.
    pub fn signs(self, block: usize) -> impl Iterator<Item = f64> {
        let word = split_mix(self.0, 2 * block as u64);
        (0..Self::BLOCK).map(move |bit| f64::from_bits(1f64.to_bits() | (word >> bit) << 63))
    }

    /// Uniform from 0 to below 1.
    pub fn dither(self, parameter: usize) -> f64 {
        let word = split_mix(self.0, 2 * parameter as u64 + 1);
        (word >> 32) as f64 / (1u64 << 32) as f64
    }
}

/// The output of SplitMix64 at this place in the stream of this seed.
fn split_mix(seed: u64, place: u64) -> u64 {
    let mut z = seed.wrapping_add((place + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
