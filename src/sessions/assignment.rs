//! What makes a session a benchmark task.

use parlor_games::{Goal, RuleSet, Task, TaskState};
use serde::{Deserialize, Serialize};

use crate::store::Millis;

/// What a task's log opens with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Assignment {
    pub goal: Goal,
    #[serde(default)]
    pub rule_set: RuleSet,
    /// Its place in the run, from 1.
    pub number: usize,
    pub of: usize,
    pub shows_legal_moves: bool,
    pub shows_par: bool,
    /// The task ends after its first request with moves.
    #[serde(default)]
    pub takes_one_plan: bool,
    /// Its run's.
    #[serde(default)]
    pub deadline: Option<Millis>,
}

/// A benchmark task as it stands.
#[derive(Clone)]
pub struct Assigned {
    pub assignment: Assignment,
    pub task: Task,
    /// When its player was first given the board.
    pub(super) shown: Option<Millis>,
    /// From then to its end.
    pub(super) took: Option<Millis>,
}

impl Assigned {
    pub fn seconds(&self) -> Option<f64> {
        self.took.map(|millis| millis as f64 / 1e3)
    }

    pub(super) fn is_overdue(&self, now: Millis) -> bool {
        !self.task.is_over() && self.assignment.deadline.is_some_and(|deadline| deadline < now)
    }

    pub fn hides_par(&self) -> bool {
        !self.assignment.shows_par && !self.task.is_over()
    }

    pub fn state(&self) -> TaskState {
        let Self { assignment, task, .. } = self;
        TaskState {
            number: assignment.number,
            of: assignment.of,
            rules: Some(task.rules()),
            actions: task.actions(),
            actions_left: task.actions_left(),
            outcome: task.outcome(),
        }
    }
}
