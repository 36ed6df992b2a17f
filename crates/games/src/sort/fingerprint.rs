//! A hash of a board that ignores the names of its colours and the order of its stacks.
//!
//! It decides which boards are for training and which for tests, so it must never change.

use super::board::Board;
use super::solver::MAX_COLORS;

const ROUNDS: usize = 4;

/// Each round describes a stack by its colours, and then a colour by the places that it takes in stacks.
/// Sums stand in for sets, since they ignore order.
pub fn fingerprint(board: &Board) -> u64 {
    let (mut colors, mut total) = ([0; MAX_COLORS], 0u64);
    for _ in 0..ROUNDS {
        let mut next = [0u64; MAX_COLORS];
        total = 0;
        for stack in board.stacks() {
            let first_of = |color: u8| stack.iter().take_while(|&&other| other != color).count() as u64;
            let describe = |hash, color: &u8| mix(mix(hash, first_of(*color)), colors[usize::from(*color)]);
            let hash = stack.iter().fold(mix(0, board.capacity() as u64), describe);
            total = total.wrapping_add(hash);
            for (height, &color) in (0..).zip(stack) {
                next[usize::from(color)] = next[usize::from(color)].wrapping_add(mix(hash, height));
            }
        }
        colors = next;
    }
    mix(total, 0)
}

/// SplitMix64's finaliser, over two inputs.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    let mut x = hash.rotate_left(23).wrapping_add(value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::Dice;

    /// The least spelling under every renaming of three colours.
    fn canonical(items: &[u8]) -> Vec<Vec<u8>> {
        let spell = |names: [u8; 3]| {
            let rename = |stack: &[u8]| stack.iter().map(|&color| names[usize::from(color)]).collect();
            let mut stacks: Vec<Vec<u8>> = items.chunks(4).map(rename).collect();
            stacks.sort();
            stacks
        };
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
            .map(spell)
            .into_iter()
            .min()
            .unwrap()
    }

    #[test]
    fn boards_share_a_fingerprint_exactly_when_they_are_the_same_puzzle() {
        let (mut dice, mut items) = (Dice::new("fingerprint", &[]), [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]);
        let (mut by_puzzle, mut by_print) = (HashMap::new(), HashMap::new());
        for _ in 0..4000 {
            dice.shuffle(&mut items);
            let print = fingerprint(&Board::new(4, &items.chunks(4).collect::<Vec<_>>(), Default::default()));
            assert_eq!(*by_puzzle.entry(canonical(&items)).or_insert(print), print);
            assert_eq!(*by_print.entry(print).or_insert(canonical(&items)), canonical(&items));
        }
        insta::assert_debug_snapshot!(by_puzzle.iter().max().unwrap());
    }
}
