//! Boards made to order.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::chance::Dice;
use super::{AnyGame, Deal, Difficulty};

/// So many draws in a row without a new board mean that the recipe has no more to give.
const PATIENCE: usize = 30_000;
/// The same for the states that those draws have searched, since one draw can take a while.
const PATIENCE_IN_STATES: u64 = 200_000_000;
const LARGEST_ROUND: usize = 4_096;

/// What a board should be like. A game refuses what it cannot honour, and chooses what is left open.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recipe {
    pub difficulty: Option<Difficulty>,
    pub colors: Option<usize>,
    pub capacity: Option<usize>,
    pub empty: Option<usize>,
    pub par: Option<RangeInclusive<u32>>,
}

/// One try at a recipe.
pub struct Draw<B, M> {
    /// A board that fits, with a shortest win. Only proven facts may turn a board down.
    pub found: Option<(B, Vec<M>)>,
    /// The work that the try took.
    pub states: u64,
}

impl<B, M> Draw<B, M> {
    pub fn map<N>(self, convert: impl Fn(M) -> N) -> Draw<B, N> {
        let found = self.found.map(|(board, path)| (board, path.into_iter().map(convert).collect()));
        Draw { found, states: self.states }
    }
}

pub struct Made {
    pub deal: Deal,
    pub path: Vec<String>,
    /// Equal for boards that are the same puzzle.
    pub fingerprint: u64,
}

/// Distinct boards of one recipe, in an order that only the seed decides, drawn on all cores.
pub struct Batch<'a> {
    game: &'a dyn AnyGame,
    recipe: Recipe,
    seed: u64,
    drawn: u64,
    round: std::vec::IntoIter<Result<(Option<Made>, u64), String>>,
    seen: HashSet<u64>,
}

impl<'a> Batch<'a> {
    pub fn new(game: &'a dyn AnyGame, recipe: Recipe, seed: u64) -> Self {
        Self { game, recipe, seed, drawn: 0, round: Vec::new().into_iter(), seen: HashSet::new() }
    }

    /// The next board that `is_wanted` accepts.
    pub fn next_where(&mut self, is_wanted: impl Fn(&Made) -> bool) -> Result<Made, String> {
        let (mut tries, mut searched) = (0, 0);
        while tries < PATIENCE && searched < PATIENCE_IN_STATES {
            let (made, states) = self.draw()?;
            match made {
                Some(made) if is_wanted(&made) && self.seen.insert(made.fingerprint) => return Ok(made),
                _ => (tries, searched) = (tries + 1, searched + states),
            }
        }
        Err(match self.seen.len() {
            0 => format!("none of {tries} boards drawn fits; widen the range of moves, or change the shape"),
            count => {
                format!("this shape is exhausted after {count} boards: {tries} more draws gave no new one")
            }
        })
    }

    fn draw(&mut self) -> Result<(Option<Made>, u64), String> {
        loop {
            if let Some(draw) = self.round.next() {
                return draw;
            }
            // Rounds grow, so that a small order wastes little and a large one keeps every core busy.
            let (game, first, size) =
                (self.game, self.drawn, (self.drawn as usize / 4).clamp(1, LARGEST_ROUND));
            let dice = |index: usize| Dice::new(game.about().id, &[self.seed, first + index as u64, 0]);
            let round: Vec<_> =
                (0..size).into_par_iter().map(|i| game.draw(&self.recipe, &mut dice(i))).collect();
            self.drawn += size as u64;
            self.round = round.into_iter();
        }
    }
}
