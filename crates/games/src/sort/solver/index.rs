//! Finds items that are stored elsewhere by hash. The owner compares them, so a collision loses nothing.

/// A linear-probing table of item numbers. Each slot keeps its hash, so growing never visits an item.
pub struct Index {
    slots: Vec<Slot>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    item: u32,
}

const VACANT: Slot = Slot { hash: u32::MAX, item: u32::MAX };

impl Index {
    pub fn new() -> Self {
        Self { slots: vec![VACANT; 512], len: 0 }
    }

    /// The item with this hash that `is_equal` accepts. If there is none, files `new` and returns `None`.
    #[inline]
    pub fn find_or_insert(&mut self, hash: u32, new: u32, is_equal: impl Fn(u32) -> bool) -> Option<u32> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at].item != VACANT.item {
            let slot = self.slots[at];
            if slot.hash == hash && is_equal(slot.item) {
                return Some(slot.item);
            }
            at = (at + 1) & mask;
        }
        self.slots[at] = Slot { hash, item: new };
        self.len += 1;
        if self.len > mask / 2 {
            self.grow();
        }
        None
    }

    /// Quadruples, because probes in a sparse table are easier to predict.
    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![VACANT; 4 * self.slots.len()];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|slot| slot.item != VACANT.item) {
            let mut at = slot.hash as usize & mask;
            while slots[at].item != VACANT.item {
                at = (at + 1) & mask;
            }
            slots[at] = slot;
        }
        self.slots = slots;
    }
}

/// Spreads every bit of `word` over the result, by folding a wide product.
pub fn scramble(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
