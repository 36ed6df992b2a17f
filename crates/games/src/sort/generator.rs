//! Draws boards until one is proven to have the wanted par.

use std::ops::RangeInclusive;

use super::board::{Board, MAX_STACKS, top_run};
use super::palette::Palette;
use super::solver::{MAX_CAPACITY, Rules};
use super::transfer::Transfer;
use super::variant::Variant;
use crate::{Dice, Difficulty, Draw, Outlook, Recipe, SEARCH_BUDGET, Search};

/// For a shape that a user orders, which may be far harder than any level.
const ORDER_BUDGET: u64 = 20 * SEARCH_BUDGET;

#[derive(Debug, thiserror::Error)]
pub enum ShapeError {
    #[error("a board needs 2 or more colours, an empty {stack}, and at most {MAX_STACKS} {stack}s")]
    Stacks { stack: &'static str },
    #[error("the capacity must be from 2 to {MAX_CAPACITY}")]
    Capacity,
    #[error("this shape is too hard to prove in {ORDER_BUDGET} states; use fewer colours")]
    TooHard,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub colors: usize,
    pub capacity: usize,
    pub empty: usize,
    /// One of the stacks that would be empty takes a share of the items, which leaves some part-filled.
    pub is_uneven: bool,
}

impl Shape {
    pub const fn classic(colors: usize) -> Self {
        Self { colors, capacity: 4, empty: 2, is_uneven: false }
    }

    /// A shuffled board in which no stack starts finished.
    pub fn draw(self, dice: &mut Dice) -> Board {
        let mut items: Vec<u8> =
            (0..self.colors * self.capacity).map(|i| (i / self.capacity) as u8).collect();
        loop {
            dice.shuffle(&mut items);
            let mut stacks: Vec<Vec<u8>> = items.chunks(self.capacity).map(<[u8]>::to_vec).collect();
            stacks.resize(self.colors + self.empty, Vec::new());
            if self.is_uneven {
                for _ in 1..self.capacity {
                    let item = stacks[dice.below(self.colors)].pop();
                    stacks[self.colors].extend(item);
                }
            }
            if stacks.iter().all(|stack| top_run(stack) < self.capacity) {
                return Board::new(self.capacity, &stacks, Palette::default());
            }
        }
    }
}

/// The colours and the range of par that a difficulty stands for.
fn tier(difficulty: Difficulty) -> (usize, RangeInclusive<u32>) {
    match difficulty {
        Difficulty::Easy => (3, 5..=10),
        Difficulty::Medium => (5, 11..=17),
        Difficulty::Hard => (8, 22..=27),
    }
}

impl Variant {
    /// The first board drawn whose optimum lies in `par`, which must be within the shape's reach.
    ///
    /// The search has no budget and only its proven length is used, so the choice of board does not depend
    /// on how the solver works.
    pub fn generate(&self, shape: Shape, par: RangeInclusive<u32>, dice: &mut Dice) -> (Board, u32) {
        loop {
            let board = shape.draw(dice);
            match self.search(&board, u64::MAX).outlook.distance() {
                Some(distance) if par.contains(&distance) => return (board, distance),
                _ => {}
            }
        }
    }

    /// For a board that was made by hand, and can be won.
    pub fn with_par(&self, board: Board) -> (Board, u32) {
        let par = self.search(&board, u64::MAX).outlook.distance().expect("a built-in board can be won");
        (board, par)
    }

    pub fn draw(&self, recipe: &Recipe, dice: &mut Dice) -> Result<Draw<Board, Transfer>, ShapeError> {
        let (colors, tier_par) = tier(recipe.difficulty.unwrap_or(Difficulty::Medium));
        let (capacity, empty) = (recipe.capacity.unwrap_or(4), recipe.empty.unwrap_or(2));
        let shape = Shape { colors: recipe.colors.unwrap_or(colors), capacity, empty, is_uneven: false };
        if shape.colors < 2 || empty == 0 || shape.colors.saturating_add(empty) > MAX_STACKS {
            return Err(ShapeError::Stacks { stack: self.stack });
        }
        if !(2..=MAX_CAPACITY).contains(&capacity) {
            return Err(ShapeError::Capacity);
        }
        // A tier's range was measured on pours of its own shape, and holds only there.
        let is_tier = self.rules == Rules::Pour && shape == Shape::classic(colors);
        let par = (is_tier && recipe.difficulty.is_some() && recipe.par.is_none()).then_some(tier_par);
        let board = shape.draw(dice);
        let Search { outlook, states } = self.search(&board, ORDER_BUDGET);
        let found = match outlook {
            Outlook::Win(path) => {
                par.is_none_or(|par| par.contains(&(path.len() as u32))).then_some((board, path))
            }
            Outlook::Lost => None,
            _ => return Err(ShapeError::TooHard),
        };
        Ok(Draw { found, states })
    }
}
