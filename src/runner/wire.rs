//! The parts of Parlor's answers that the runner reads.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::bench::{Scorecard, TaskSession};
use parlor_games::{Outcome, TaskState};

#[derive(Deserialize)]
pub struct Started {
    pub run: String,
    pub tasks: Vec<TaskSession>,
}

#[derive(Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub card: Scorecard,
    pub sessions: Vec<TaskSession>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub state: State,
    /// Why a move was refused.
    pub error: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub turn: usize,
    pub solver_moves: Option<u32>,
    pub task: TaskState,
    pub text: String,
    /// What a baseline needs to recognise the board.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl State {
    pub fn is_pending(&self) -> bool {
        self.task.outcome == Outcome::Pending
    }
}
