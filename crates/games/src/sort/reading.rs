//! What a solver's user needs beside the moves: the goal, and the board as it was read.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::board::{Board, Notes};
use super::{BallSort, ColorSort, FixBolto};
use crate::{About, Deal, DealError, Game};

/// When a sort board counts as solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SortGoal {
    /// No tube holds two colours: the rule of Ball Sort
    Unmixed,
    /// Each colour is in one tube, or in as few as hold it
    #[serde(alias = "one-tube")]
    OneTube,
}

#[derive(Debug, thiserror::Error)]
#[error("the goal is unmixed or one-tube")]
pub struct UnknownGoal;

impl FromStr for SortGoal {
    type Err = UnknownGoal;

    fn from_str(text: &str) -> Result<Self, UnknownGoal> {
        Self::deserialize(Value::from(text)).map_err(|_| UnknownGoal)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} has only its own goal; leave out the goal, or choose ball-sort")]
struct NoSuchGoal(&'static str);

/// A sort board as the solver takes it.
#[derive(Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reading {
    pub goal: SortGoal,
    /// The board as it was read, each stack bottom first
    #[schemars(with = "Vec<Vec<String>>")]
    stacks: Value,
    capacity: usize,
    /// What the board did not say itself, a sentence each
    pub assumed: Vec<String>,
}

impl Reading {
    /// Sets the goal of a deal that is to be solved, by default its game's own. Only a sort game has a reading.
    pub fn prepare(game: &About, deal: &mut Deal, goal: Option<SortGoal>) -> Result<Option<Self>, DealError> {
        let own = match game.id {
            id if id == BallSort::ABOUT.id => Some(SortGoal::Unmixed),
            id if id == ColorSort::ABOUT.id || id == FixBolto::ABOUT.id => Some(SortGoal::OneTube),
            _ => None,
        };
        let is_changed = goal.is_some() && goal != own;
        if is_changed && own != Some(SortGoal::Unmixed) {
            return Err(DealError::refused(NoSuchGoal(game.id)));
        }
        let Some(goal) = goal.or(own) else { return Ok(None) };
        let board: Board = serde_json::from_str(deal.board.get()).map_err(DealError::refused)?;
        let Notes { assumed } = board.notes().cloned().unwrap_or_default();
        let reading = Self { goal, stacks: json!(board.named()), capacity: board.capacity(), assumed };
        if is_changed {
            (deal.board, deal.par) =
                (to_raw_value(&board.to_be_gathered()).map_err(DealError::refused)?, None);
        }
        Ok(Some(reading))
    }
}
