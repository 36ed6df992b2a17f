//! What makes a session a benchmark task.

use parlor_games::{Goal, Task, TaskState, Terms};
use serde::{Deserialize, Serialize};

use crate::clock::Millis;

/// What a task's log opens with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Assignment {
    pub goal: Goal,
    pub terms: Terms,
    /// Its place in the run, from 1.
    pub number: usize,
    pub of: usize,
    pub shows_legal_moves: bool,
    /// The task ends after its first request with moves.
    pub takes_one_plan: bool,
    /// Its run's.
    pub deadline: Option<Millis>,
}

/// A benchmark task as it stands.
#[derive(Clone)]
pub struct Assigned {
    pub assignment: Assignment,
    pub task: Task,
    /// When its player was first given the board.
    pub shown: Option<Millis>,
    /// From then to its end.
    pub took: Option<Millis>,
}

impl Assigned {
    pub fn seconds(&self) -> Option<f64> {
        self.took.map(|millis| millis as f64 / 1e3)
    }

    pub fn is_overdue(&self, now: Millis) -> bool {
        !self.task.is_over() && self.assignment.deadline.is_some_and(|deadline| deadline < now)
    }

    pub fn hides_par(&self) -> bool {
        !self.assignment.terms.shows_par && !self.task.is_over()
    }

    /// Those of its game and its own. No server can keep an agent from a solver, so it asks for the truth.
    pub fn rules(&self) -> String {
        let (game, own) = (self.task.play().about().task_rules.trim_end(), self.task.terms().scoring.rules());
        format!(
            "{game}\n\n{own} Using any program to find moves, this server's solver and reviews included, counts as \
             `tools: code`."
        )
    }

    pub fn state(&self) -> TaskState {
        let Self { assignment, task, .. } = self;
        TaskState {
            number: assignment.number,
            of: assignment.of,
            terms: Some(task.terms()),
            actions: task.actions(),
            actions_left: task.actions_left(),
            outcome: task.outcome(),
            legal_move_texts: None,
        }
    }
}
