//! Sets of places.

use crate::sp80::board::{MAX_SIZE, TOP_ROW};

const WORDS: usize = (MAX_SIZE * (MAX_SIZE - TOP_ROW as usize)).div_ceil(64);

/// A set of one piece's places, by their index in its reach, and so cheapest first.
#[derive(Clone, Copy, Default)]
pub struct Places([u64; WORDS]);

impl Places {
    pub fn insert(&mut self, rank: usize) {
        self.0[rank / 64] |= 1 << (rank % 64);
    }

    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Removes the places that are also in `other`, and returns them.
    pub fn take(&mut self, other: &Self) -> Option<Self> {
        let taken = Self(std::array::from_fn(|word| self.0[word] & other.0[word]));
        self.0 = std::array::from_fn(|word| self.0[word] & !other.0[word]);
        (taken.0.iter().fold(0, |any, word| any | word) != 0).then_some(taken)
    }

    pub fn ranks(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.first().inspect(|rank| self.0[rank / 64] ^= 1 << (rank % 64)))
    }
}
