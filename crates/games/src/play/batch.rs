//! Drawing boards until they fit a recipe.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::{AnyGame, Dice, Made, Recipe, RecipeError, Rung};

/// So many draws in a row without a new board mean that the recipe has no more to give.
const MAX_FRUITLESS_DRAWS: usize = 30_000;
/// The same for the states that those draws have searched, since one draw can take a while.
const MAX_FRUITLESS_STATES: u64 = 200_000_000;
const LARGEST_ROUND: usize = 4_096;

impl Recipe {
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
