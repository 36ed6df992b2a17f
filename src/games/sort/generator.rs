//! Draws boards until one is proven to have the wanted par.

use std::ops::RangeInclusive;

use super::board::{Board, top_run};
use super::palette::Palette;
use super::variant::Variant;
use crate::games::chance::Dice;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub colors: usize,
    pub capacity: usize,
    pub empty: usize,
}

impl Shape {
    /// A shuffled board in which no stack starts finished.
    fn draw(self, dice: &mut Dice) -> Board {
        let mut items: Vec<u8> =
            (0..self.colors * self.capacity).map(|i| (i / self.capacity) as u8).collect();
        loop {
            dice.shuffle(&mut items);
            let mut stacks: Vec<&[u8]> = items.chunks(self.capacity).collect();
            if stacks.iter().all(|stack| top_run(stack) < self.capacity) {
                stacks.resize(self.colors + self.empty, &[]);
                return Board::new(self.capacity, &stacks, Palette::default());
            }
        }
    }
}

/// The first board drawn whose optimum lies in `par`, which must be within the shape's reach.
///
/// The search has no budget and only its proven length is used, so the choice of board does not depend on
/// how the solver works.
pub fn generate(variant: &Variant, shape: Shape, par: RangeInclusive<u32>, dice: &mut Dice) -> (Board, u32) {
    loop {
        let board = shape.draw(dice);
        match variant.search(&board, u64::MAX).outlook.distance() {
            Some(distance) if par.contains(&distance) => return (board, distance),
            _ => {}
        }
    }
}
