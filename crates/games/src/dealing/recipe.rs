//! Boards made to order.

use std::ops::RangeInclusive;

use crate::{Deal, Difficulty, GameError, Rung, Split};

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
