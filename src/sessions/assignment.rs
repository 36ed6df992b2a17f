//! What makes a session a benchmark task.

use parlor_games::{Goal, Task, TaskState};
use serde::{Deserialize, Serialize};

/// What a task's log opens with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Assignment {
    pub goal: Goal,
    /// Its place in the run, from 1.
    pub number: usize,
    pub of: usize,
    pub shows_legal_moves: bool,
    pub shows_par: bool,
}

impl Assignment {
    pub(super) fn state_of(&self, task: &Task) -> TaskState {
        TaskState {
            number: self.number,
            of: self.of,
            rules: Some(Task::RULES),
            actions: task.actions(),
            actions_left: task.actions_left(),
            outcome: task.outcome(),
        }
    }
}
