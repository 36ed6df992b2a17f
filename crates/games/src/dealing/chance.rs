//! Randomness that no dependency update can change: ChaCha8, with the sampling written here.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The stream is keyed by a hash of its inputs, so neighbouring numbers share nothing.
    pub fn new(purpose: &str, numbers: &[u64]) -> Self {
        let mut hash = Sha256::new_with_prefix(purpose).chain_update([0]);
        for number in numbers {
            hash.update(number.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(hash.finalize().into()))
    }

    /// For one level of a game. No seed is a stream of its own, apart from seed 0.
    pub fn for_level(game: &str, level: u32, seed: Option<u64>) -> Self {
        let numbers: Vec<u64> = std::iter::once(level.into()).chain(seed).collect();
        Self::new(game, &numbers)
    }

    pub fn roll(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 to `bound` − 1. The bias, `bound` in 2^64, is too small to matter.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.roll()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
