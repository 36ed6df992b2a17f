//! The task that a row of `parlor export` holds.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Answer, AnyGame, Deal, Goal, MoveInput, Outcome, Task, TaskDeal, Terms, lenient};

/// More than any task allows, so that a damaged row cannot ask for endless play.
const MAX_ACTIONS: u32 = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("this row of an export is damaged ({0}); give it as `parlor export` wrote it")]
    Damaged(String),
    #[error("the run expired before this task was dealt; leave the row out")]
    NeverDealt,
    #[error("this row holds no `deal`; export its run again, once the task has ended")]
    NoDeal,
}

#[derive(Deserialize)]
pub struct ExportedTask {
    deal: Deal,
    goal: Goal,
    terms: Terms,
    #[serde(deserialize_with = "lenient::whole")]
    refused: u32,
    outcome: Outcome,
}

impl ExportedTask {
    /// `None` for a row of any other kind.
    pub fn read(fields: &Map<String, Value>) -> Result<Option<Self>, ExportError> {
        if !["run", "suite", "replay"].iter().all(|name| fields.contains_key(*name)) {
            return Ok(None);
        }
        if fields["replay"] == "" {
            return Err(ExportError::NeverDealt);
        }
        if !fields.contains_key("deal") {
            return if fields.contains_key("start") { Err(ExportError::NoDeal) } else { Ok(None) };
        }
        serde_path_to_error::deserialize(fields).map(Some).map_err(damaged)
    }

    pub fn begin(&self, game: &dyn AnyGame) -> Result<Task, ExportError> {
        game.check(&self.deal).map_err(damaged)?;
        if self.terms.max_actions > MAX_ACTIONS {
            return Err(damaged(format!("a task has at most {MAX_ACTIONS} actions")));
        }
        Ok(TaskDeal { deal: self.deal.clone(), goal: self.goal, terms: self.terms }.begin(game))
    }

    pub(super) fn record(&self, moves: Vec<MoveInput>) -> Answer {
        Answer::Record { moves, refused: self.refused, outcome: self.outcome }
    }
}

fn damaged(cause: impl ToString) -> ExportError {
    ExportError::Damaged(cause.to_string())
}
