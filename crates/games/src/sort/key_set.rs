//! A set of keys that are already hashes. Two of a million are taken for one with a chance of 1 in 20 million.

const VACANT: u64 = 0;
const FIRST_BITS: u32 = 7;

/// Open addressing in one flat table, so that a look-up misses the cache at most once.
pub struct KeySet {
    slots: Vec<u64>,
    count: usize,
    shift: u32,
}

impl KeySet {
    pub fn new() -> Self {
        Self { slots: vec![VACANT; 1 << FIRST_BITS], count: 0, shift: u64::BITS - FIRST_BITS }
    }

    /// Looks in one slot only, which needs no branch, and so may miss a key.
    #[inline(always)]
    pub fn surely_has(&self, key: u64) -> bool {
        self.slots[(key >> self.shift) as usize] == never_vacant(key)
    }

    /// Whether the key is new.
    #[inline(always)]
    pub fn insert(&mut self, key: u64) -> bool {
        let key = never_vacant(key);
        if std::mem::replace(self.slot_for(key), key) != VACANT {
            return false;
        }
        self.count += 1;
        if 2 * self.count > self.slots.len() {
            self.grow();
        }
        true
    }

    #[inline(always)]
    fn slot_for(&mut self, key: u64) -> &mut u64 {
        let mut at = (key >> self.shift) as usize;
        while self.slots[at] != VACANT && self.slots[at] != key {
            at = (at + 1) & (self.slots.len() - 1);
        }
        &mut self.slots[at]
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![VACANT; 4 * self.slots.len()];
        self.shift -= 2;
        for key in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&key| key != VACANT) {
            *self.slot_for(key) = key;
        }
    }
}

fn never_vacant(key: u64) -> u64 {
    key | 1
}
