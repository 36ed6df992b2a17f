//! The parts of Parlor's answers that the runner reads.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::bench::Scorecard;
use parlor_games::Outcome;

#[derive(Deserialize)]
pub struct Started {
    pub run: String,
    pub tasks: Vec<TaskSession>,
}

#[derive(Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub card: Scorecard,
    /// A run of database format 1 lists none.
    #[serde(default)]
    pub sessions: Vec<TaskSession>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TaskSession {
    pub game: String,
    pub session: String,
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
    pub task: Task,
    pub text: String,
    pub legal_moves: Option<Vec<Value>>,
    /// What a baseline needs to recognise the board.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub number: usize,
    pub of: usize,
    pub rules: String,
    pub actions: u32,
    pub actions_left: u32,
    pub outcome: Outcome,
}

impl State {
    pub fn is_pending(&self) -> bool {
        self.task.outcome == Outcome::Pending
    }
}
