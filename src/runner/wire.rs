//! The parts of Parlor's answers that the runner reads.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::bench::{Scorecard, TaskSession};
use parlor_games::{Outcome, TaskState, Terms};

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
    /// There while the next wave is being dealt.
    pub next_step: Option<String>,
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
    pub fn terms(&self) -> Result<Terms> {
        self.task.terms.context("the server is older than this runner; update it")
    }

    /// Unless they are hidden. A brief state has them in place of the objects.
    pub fn legal_move_texts(&self) -> Option<Vec<String>> {
        self.task.legal_move_texts.clone().or_else(|| Vec::deserialize(self.rest.get("legal_moves")?).ok())
    }

    pub fn is_pending(&self) -> bool {
        self.task.outcome == Outcome::Pending
    }
}
