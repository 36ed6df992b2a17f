//! How a task stands, in the one shape that runs, episodes and `grade` all report.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Not ended yet
    Pending,
    Won,
    /// A game for points reached its end
    Finished,
    /// The position was proven unwinnable
    Lost,
    /// The cap on actions was reached
    OutOfMoves,
    GaveUp,
    /// A model's reply was cut off
    TokenLimit,
    /// An agent ran out of time
    TimeLimit,
    /// The run lay idle for too long
    Expired,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaskResult {
    pub game: Cow<'static, str>,
    pub outcome: Outcome,
    /// From 0 to 1, by the task's `scoring`. Null only for a win on a board without a proven par
    pub score: Option<f64>,
    /// The dense reward for training. Null where it cannot be known
    pub reward: Option<f64>,
    /// 1 − the nearest distance to a win ÷ par
    pub progress: Option<f64>,
    pub solver_moves: Option<u32>,
    /// In a game for points
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<u64>,
    /// Moves and refused moves
    pub actions: u32,
    pub refused: u32,
}
