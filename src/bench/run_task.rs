//! A task on a scorecard: its result, and what its run knows of its board.

use std::collections::BTreeMap;
use std::ops::Deref;

use parlor_games::{Baseline, Outcome, Rung, Scale, Staircase, Task, TaskResult, board_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sessions::Assigned;
use crate::store::{ReplayId, SessionId};

/// What a run knows of a task from when it was dealt. Its JSON is part of the database format.
#[derive(Serialize, Deserialize)]
pub struct Planned {
    pub session: SessionId,
    pub replay: ReplayId,
    pub board: u64,
    pub trap: bool,
    pub game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<f64>,
    /// What each baseline scores on this board.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<Baseline, f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunTask {
    #[serde(flatten)]
    pub result: TaskResult,
    pub trap: bool,
    /// Equal for tasks that are the same puzzle
    pub board: String,
    /// It and `board` are empty if the run expired before the task was dealt
    pub replay: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    /// The binary logarithm of the positions that a backtracking player visits on this board
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<f64>,
    /// From when its board was first given out to its end
    pub seconds: Option<f64>,
    /// What each baseline scores on this board
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<Baseline, f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub usage: Option<super::Usage>,
}

impl Deref for RunTask {
    type Target = TaskResult;

    fn deref(&self) -> &TaskResult {
        &self.result
    }
}

impl RunTask {
    pub fn of(task: &Task, board: u64) -> Self {
        Self { board: board_id(board), ..Self::bare(task.result(), task.play().deal().rung) }
    }

    fn bare(result: TaskResult, rung: Option<Rung>) -> Self {
        let (board, replay, baselines) = Default::default();
        Self { result, trap: false, board, replay, rung, effort: None, seconds: None, baselines, usage: None }
    }

    pub(super) fn in_run(assigned: &Assigned, planned: &Planned) -> Self {
        let mut task = Self {
            trap: planned.trap,
            replay: planned.replay.to_string(),
            effort: planned.effort.map(|effort| (effort * 100.0).round() / 100.0),
            seconds: assigned.seconds(),
            baselines: planned.baselines.clone(),
            ..Self::of(&assigned.task, planned.board)
        };
        if assigned.hides_par() {
            let result = &mut task.result;
            (result.solver_moves, result.reward, result.progress) =
                (None, None, result.progress.and(Some(0.0)));
        }
        task
    }

    /// The loss of a task that an expired run never reached, or whose log is damaged.
    pub(super) fn unplayed(game: &str, rung: Option<Rung>) -> Self {
        let result = TaskResult {
            game: game.to_owned().into(),
            outcome: Outcome::Expired,
            score: Some(0.0),
            reward: Some(0.0),
            progress: Some(0.0),
            solver_moves: None,
            points: None,
            actions: 0,
            refused: 0,
        };
        Self { seconds: Some(0.0), ..Self::bare(result, rung) }
    }

    pub(super) fn is_unplayed(&self) -> bool {
        self.replay.is_empty()
    }

    /// Every board of a run has a par, and so every task a score.
    pub fn score(&self) -> f64 {
        self.result.score.unwrap_or_default()
    }

    /// The same board with `player`'s score, and whether it won.
    pub(super) fn of_baseline(&self, player: Baseline) -> Option<Self> {
        let (score, mut task) = (*self.baselines.get(&player)?, self.clone());
        (task.result.score, task.result.outcome) =
            (Some(score), if score > 0.0 { Outcome::Won } else { Outcome::Lost });
        Some(task)
    }

    pub(super) fn efficiency(&self) -> Option<f64> {
        let par = self.solver_moves.filter(|_| self.outcome == Outcome::Won)?;
        Some((f64::from(par) / f64::from(self.actions)).min(1.0))
    }
}

pub fn staircase<'a, 's>(scale: &'s Scale, tasks: impl IntoIterator<Item = &'a RunTask>) -> Staircase<'s> {
    let ended = tasks.into_iter().filter(|task| task.outcome != Outcome::Pending);
    let results = ended.filter_map(|task| Some((task.rung?, task.outcome == Outcome::Won))).collect();
    Staircase { scale, results }
}
