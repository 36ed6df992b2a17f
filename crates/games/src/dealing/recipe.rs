//! Boards made to order.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::{AnyGame, Deal, Dice, Difficulty, GameError, Rung, Split};

/// So many draws in a row without a new board mean that the recipe has no more to give.
const MAX_FRUITLESS_DRAWS: usize = 30_000;
/// The same for the states that those draws have searched, since one draw can take a while.
const MAX_FRUITLESS_STATES: u64 = 200_000_000;
const LARGEST_ROUND: usize = 4_096;

/// What a board should be like. A game refuses what it cannot honour, and chooses what is left open.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recipe {
    pub difficulty: Option<Difficulty>,
    pub colors: Option<usize>,
    pub capacity: Option<usize>,
    pub empty: Option<usize>,
    pub par: Option<RangeInclusive<u32>>,
    /// It chooses the shape, so it goes with none of the above.
    pub rung: Option<Rung>,
    /// Left open, it is `train` for a rung and either otherwise.
    pub split: Option<Split>,
}

impl Recipe {
    /// The range for `par` between two bounds, of which either may be open.
    pub fn par_between(
        least: Option<u32>,
        most: Option<u32>,
    ) -> Result<Option<RangeInclusive<u32>>, RecipeError> {
        let par = least.unwrap_or(0)..=most.unwrap_or(u32::MAX);
        if par.is_empty() { Err(RecipeError::EmptyRange) } else { Ok(least.or(most).map(|_| par)) }
    }

    /// The first board of the seed's [`Batch`], drawn on this thread.
    pub fn first(&self, game: &dyn AnyGame, seed: u64) -> Result<Made, RecipeError> {
        let mut fruitless = Fruitless::default();
        while fruitless.is_bearable() {
            match self.draw(game, seed, fruitless.tries as u64)? {
                (Some(made), _) => return Ok(made),
                (None, states) => fruitless.add(states),
            }
        }
        Err(RecipeError::NothingFits { tries: fruitless.tries })
    }

    fn draw(&self, game: &dyn AnyGame, seed: u64, index: u64) -> Result<(Option<Made>, u64), RecipeError> {
        game.draw(self, &mut Dice::new(game.about().id, &[seed, index, 0]))
    }
}

/// The draws since the last new board.
#[derive(Default)]
struct Fruitless {
    tries: usize,
    states: u64,
}

impl Fruitless {
    fn add(&mut self, states: u64) {
        (self.tries, self.states) = (self.tries + 1, self.states + states);
    }

    fn is_bearable(&self) -> bool {
        self.tries < MAX_FRUITLESS_DRAWS && self.states < MAX_FRUITLESS_STATES
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error("`min_moves` is more than `max_moves`; swap them")]
    EmptyRange,
    #[error("{0} makes no boards to order")]
    Unsupported(&'static str),
    #[error("{0} has no rungs; fix-bolto and color-sort have")]
    NoRungs(&'static str),
    /// The game cannot make that shape.
    #[error("{0}")]
    Refused(GameError),
    #[error("none of {tries} boards drawn fits; widen the range of moves, or change the shape")]
    NothingFits { tries: usize },
    #[error("this shape is exhausted after {count} boards: {tries} more draws gave no new one")]
    Exhausted { count: usize, tries: usize },
}

impl RecipeError {
    pub fn refused(cause: impl Into<GameError>) -> Self {
        Self::Refused(cause.into())
    }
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
    /// Of a rung's board.
    pub effort: Option<f64>,
}

/// Distinct boards of one recipe, in an order that only the seed decides, drawn on all cores.
pub struct Batch<'a, T = Made> {
    game: &'a dyn AnyGame,
    recipe: Recipe,
    seed: u64,
    finish: Box<dyn Fn(Made) -> T + Sync + 'a>,
    drawn: u64,
    round: std::vec::IntoIter<Result<Try<T>, RecipeError>>,
    seen: HashSet<u64>,
}

struct Try<T> {
    /// With its fingerprint.
    found: Option<(u64, T)>,
    states: u64,
}

impl<'a> Batch<'a> {
    pub fn new(game: &'a dyn AnyGame, recipe: Recipe, seed: u64) -> Self {
        Self::finished_by(game, recipe, seed, |made| made)
    }
}

impl<'a, T: Send> Batch<'a, T> {
    /// `finish` runs on the thread that drew the board, which leaves the caller's thread little to do.
    pub fn finished_by(
        game: &'a dyn AnyGame,
        recipe: Recipe,
        seed: u64,
        finish: impl Fn(Made) -> T + Sync + 'a,
    ) -> Self {
        let (finish, round) = (Box::new(finish), Vec::new().into_iter());
        Self { game, recipe, seed, finish, drawn: 0, round, seen: HashSet::new() }
    }

    /// Fails when the recipe is refused, or has no more to give.
    pub fn next_board(&mut self) -> Result<T, RecipeError> {
        let mut fruitless = Fruitless::default();
        if self.recipe.rung.is_some_and(Rung::has_few_boards) {
            self.seen.clear();
        }
        while fruitless.is_bearable() {
            let Try { found, states } = self.next_try()?;
            match found {
                Some((fingerprint, board)) if self.seen.insert(fingerprint) => return Ok(board),
                _ => fruitless.add(states),
            }
        }
        let tries = fruitless.tries;
        Err(match self.seen.len() {
            0 => RecipeError::NothingFits { tries },
            count => RecipeError::Exhausted { count, tries },
        })
    }

    fn next_try(&mut self) -> Result<Try<T>, RecipeError> {
        loop {
            if let Some(next) = self.round.next() {
                return next;
            }
            self.round = self.draw_round().into_iter();
            self.drawn += self.round.len() as u64;
        }
    }

    fn draw_round(&self) -> Vec<Result<Try<T>, RecipeError>> {
        let Self { game, recipe, seed, finish, drawn, seen, .. } = self;
        let is_wanted = |made: &Made| !seen.contains(&made.fingerprint);
        let draw = |index: usize| {
            let (made, states) = recipe.draw(*game, *seed, drawn + index as u64)?;
            Ok(Try { found: made.filter(is_wanted).map(|made| (made.fingerprint, finish(made))), states })
        };
        // Rounds grow, so that a small order wastes little and a large one keeps every core busy.
        (0..(*drawn as usize / 4).clamp(1, LARGEST_ROUND)).into_par_iter().map(draw).collect()
    }
}
