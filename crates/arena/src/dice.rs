use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Seeded random choices. Stored runs depend on them, so they never change.
#[derive(Clone, Debug)]
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// One of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self::keyed([seed, stream, 0, 0])
    }

    /// The stream that these words name.
    pub fn keyed(words: [u64; 4]) -> Self {
        let mut key = [0; 32];
        key.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number from 0 up to `bound`, which it does not reach.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}
