//! New tiles: their odds, and the random words that pick them.

use std::sync::Arc;

use rand_mt::Mt;
use serde::Serialize;

use super::grid::{Cell, Tile};
use super::position::Position;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Spawn {
    pub tile: Tile,
    pub at: Cell,
}

/// Puts the tile that `word` picks on a grid that has room.
pub fn spawn(position: &mut Position, word: u32) -> Spawn {
    let stir = |word: u32| word.wrapping_mul(1_103_515_245).wrapping_add(12_345);
    let percentile = |word: u32| ((word >> 16) % 100) as u8;
    let place = word.wrapping_mul(2_654_435_761).wrapping_add(2_654_435_769);
    let (kind, which) = (percentile(stir(place)), percentile(stir(stir(place))));

    let (vacancies, count) = position.grid.vacancies();
    let at = vacancies[(place >> 16) as usize % count];
    let numbers = number_odds(position);
    let bounds = numbers.iter().scan(0, |bound, (_, share)| {
        *bound += share;
        Some(*bound)
    });
    let number = Tile::of(numbers[bounds.filter(|&bound| bound <= which).count()].0);
    let gate = Tile::GATES[usize::from(which) % Tile::GATES.len()];
    let tile = if kind < position.width.gate_chance() { gate } else { number };
    position.grid[at] = tile;
    Spawn { tile, at }
}

/// What the chances of [`odds`] add up to.
pub const CERTAIN: i64 = 100 * 100;

/// Each tile that may come next, with its chance.
pub fn odds(position: &Position) -> impl Iterator<Item = (Tile, i64)> + use<> {
    let gate_chance = i64::from(position.width.gate_chance());
    let gates = Tile::GATES.map(|gate| (gate, gate_chance * 25));
    let numbers = number_odds(position).iter();
    numbers.map(move |&(n, share)| (Tile::of(n), (100 - gate_chance) * i64::from(share))).chain(gates)
}

/// Each number with its share of 100.
fn number_odds(position: &Position) -> &'static [(u8, u8)] {
    let bits = position.width.bits();
    match position.grid.largest_number() {
        _ if bits == 2 => &[(1, 50), (2, 50)],
        3.. if bits == 3 => &[(1, 20), (2, 20), (3, 20), (4, 20), (5, 20)],
        0 | 1 => &[(1, 60), (2, 40)],
        2 | 3 => &[(1, 50), (2, 50)],
        4..=7 => &[(1, 40), (2, 35), (3, 25)],
        8..=15 => &[(1, 40), (2, 30), (3, 20), (4, 10)],
        16..=31 => &[(1, 30), (2, 20), (3, 20), (4, 15), (5, 10), (6, 5)],
        32..=63 => &[(1, 25), (2, 15), (3, 15), (4, 15), (5, 10), (6, 10), (7, 6), (8, 4)],
        64.. => &[(1, 20), (2, 15), (4, 15), (6, 15), (8, 13), (10, 10), (12, 12)],
    }
}

/// The outputs of Python's `random.Random(seed)`.
///
/// The Mersenne Twister takes 2.5 kB, so only a batch of its outputs is kept, which clones share. Each batch
/// is as long as all before it, so that running the generator up to it again costs little per word.
#[derive(Clone)]
pub struct Words {
    seed: u64,
    /// How many words came before `batch`.
    skipped: usize,
    batch: Arc<[u32]>,
    next: usize,
}

impl Words {
    const FIRST_BATCH: usize = 128;

    pub fn new(seed: u64) -> Self {
        Self::after(seed, 0)
    }

    fn after(seed: u64, skipped: usize) -> Self {
        let key = [seed as u32, (seed >> 32) as u32];
        let mut twister = Mt::new_with_key(key.into_iter().take(if key[1] == 0 { 1 } else { 2 }));
        for _ in 0..skipped {
            twister.next_u32();
        }
        let batch = (0..skipped.max(Self::FIRST_BATCH)).map(|_| twister.next_u32()).collect();
        Self { seed, skipped, batch, next: 0 }
    }

    pub fn draw(&mut self) -> u32 {
        if self.next == self.batch.len() {
            *self = Self::after(self.seed, self.skipped + self.next);
        }
        self.next += 1;
        self.batch[self.next - 1]
    }
}
