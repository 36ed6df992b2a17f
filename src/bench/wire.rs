//! What a run is asked, and what it answers. The doc comments are the descriptions in OpenAPI.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scorecard::{Protocol, Scorecard};
use crate::sessions::{MoveAnswer, State, limits};
use crate::store::SessionId;
use parlor_games::{Outcome, lenient};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    pub suite: String,
    /// The same seed gives the same boards; only a run without one is ranked
    #[serde(default, deserialize_with = "lenient::optional_wide")]
    #[schemars(with = "Option<u64>")]
    pub seed: Option<u128>,
    /// Fewer or more tasks than the suite has; such a run is not ranked
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    #[schemars(range(min = 1, max = limits::TASKS_PER_RUN))]
    pub tasks: Option<usize>,
    /// Whether states list the legal moves; default true
    pub legal_moves: Option<bool>,
    /// Whether states give the par; default true
    pub solver_moves: Option<bool>,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Serialize, JsonSchema)]
pub struct RunStarted {
    /// Leads to every task's session; keep it to yourself
    pub run: String,
    pub suite: String,
    pub tasks: Vec<TaskSession>,
    pub next_task: Option<NextTask>,
}

#[derive(Serialize, JsonSchema)]
// Clients generated from the OpenAPI document know it by this name.
#[schemars(rename = "TaskSeat")]
pub struct TaskSession {
    pub game: String,
    pub session: String,
}

#[derive(Serialize, JsonSchema)]
pub struct NextTask {
    pub game: &'static str,
    #[schemars(with = "String")]
    pub session: SessionId,
    /// The game's rules in brief
    pub rules: &'static str,
    pub state: State,
}

/// A scorecard for the run's holder.
#[derive(Serialize, JsonSchema)]
pub struct RunReport {
    pub run: String,
    #[serde(flatten)]
    pub scorecard: Scorecard,
    /// Where to go on, while the run is unfinished
    pub next_task: Option<NextTask>,
}

/// The answer to a move, and what follows if it ended a task.
#[derive(Serialize, JsonSchema)]
pub struct MoveReport {
    #[serde(flatten)]
    pub answer: MoveAnswer,
    #[serde(flatten)]
    pub ending: Option<Box<Ending>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ending {
    /// How the benchmark task ended
    pub outcome: Outcome,
    /// The task's score
    pub score: f64,
    pub next_task: Option<NextTask>,
    /// After the run's last task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scorecard: Option<Scorecard>,
}
