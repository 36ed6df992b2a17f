//! A run's scorecard.

use std::collections::BTreeMap;

use parlor_games::{Baseline, Horizon};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baselines::BaselineScore;
use super::plan::{PlannedRun, read};
use super::summary::{Par50, Repeats, Summary, TaskResult, staircase};
use crate::sessions::Result;
use crate::store::Millis;

/// What an agent was shown and how it was driven. Runs that differ here are never ranked together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub protocol: Protocol,
    /// Whether states list the legal moves
    pub legal_moves: bool,
    /// Whether states give the par
    pub solver_moves: bool,
    // Left out when undeclared, so that such runs join the rows that were stored without it.
    #[serde(default, skip_serializing_if = "Tools::is_undeclared")]
    pub tools: Tools,
}

/// Whether a program helped to find the moves, by the player's own word: none, code or undeclared
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tools {
    None,
    Code,
    #[default]
    Undeclared,
}

impl Tools {
    fn is_undeclared(&self) -> bool {
        *self == Self::Undeclared
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    /// The agent makes its own requests
    #[default]
    Api,
    /// A runner asks a model again after each reply
    Turns,
    /// One request with moves per task, after which the task ends
    Plan,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Scorecard {
    /// The run's public id
    pub id: String,
    pub agent: String,
    /// With its version
    pub suite: String,
    pub settings: Settings,
    #[serde(default)]
    pub tools: Tools,
    /// One that the server drew appears when the run has finished. Past 2^53 it is a string
    pub seed: Option<serde_json::Value>,
    /// When it began, in milliseconds since 1970
    pub created: Millis,
    /// When a ranked run expires, however busy it is
    #[serde(default)]
    pub deadline: Option<Millis>,
    pub finished: bool,
    /// Whether it counts for the leaderboard
    pub ranked: bool,
    #[serde(flatten)]
    pub overall: Summary,
    /// In an adaptive suite
    #[serde(flatten)]
    pub horizon: Option<Horizon>,
    #[serde(flatten)]
    pub repeats: Option<Repeats>,
    pub by_game: BTreeMap<String, Summary>,
    /// On the boards that a greedy player loses
    pub traps: Option<Summary>,
    /// In a suite that measures it
    #[serde(flatten)]
    pub par50: Option<Par50>,
    /// What players without a model score on these boards. A horizon is that of their own runs, over many seeds
    pub baselines: Vec<BaselineScore>,
    pub tasks: Vec<TaskResult>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub usage: Option<super::RunUsage>,
}

impl Scorecard {
    pub(super) fn of(
        PlannedRun { run, suite, plan, .. }: &PlannedRun,
        tasks: Vec<TaskResult>,
    ) -> Result<Self> {
        let (settings, finished): (Settings, _) = (read(&run.settings)?, run.card.is_some());
        let horizon = suite.is_adaptive().then(|| Horizon::of(staircase(&tasks).counts()));
        let mut by_game = Summary::by_game(&tasks);
        let mut overall = Summary::of(tasks.iter());
        if let Some(horizon) = &horizon {
            for summary in by_game.values_mut().chain([&mut overall]) {
                (summary.score, summary.ci95) = horizon.as_score();
            }
        }
        let traps = || tasks.iter().filter(|task| task.trap);
        Ok(Self {
            id: run.key.to_string(),
            agent: run.agent.clone(),
            suite: run.suite.clone(),
            settings,
            tools: settings.tools,
            seed: (finished || !plan.is_seed_secret).then(|| plan.seed.clone()),
            created: run.created,
            deadline: run.deadline,
            finished,
            ranked: run.ranked && !run.withdrawn,
            overall,
            horizon,
            repeats: (plan.repeats > 1).then(|| Repeats::of(plan.repeats, &tasks)),
            by_game,
            traps: traps().next().map(|_| Summary::of(traps())),
            par50: suite.fits_par50.then(|| Par50::of(&tasks)),
            baselines: BaselineScore::on_boards_of(suite, &tasks),
            tasks,
            usage: None,
        })
    }

    /// The card as `player` would have filled it, as far as a comparison needs.
    pub fn of_baseline(&self, player: Baseline) -> Option<Self> {
        let baseline = self.baselines.iter().find(|baseline| baseline.agent == player)?;
        let tasks = match self.horizon {
            Some(_) => self.tasks.clone(),
            None => self.tasks.iter().map(|task| task.of_baseline(player)).collect::<Option<_>>()?,
        };
        Some(Self {
            id: player.to_string(),
            agent: player.to_string(),
            tools: Tools::Code,
            overall: Summary {
                score: baseline.score,
                ci95: baseline.ci95,
                progress: None,
                ..Summary::of(tasks.iter())
            },
            horizon: baseline.horizon.clone(),
            tasks,
            usage: None,
            ..self.clone()
        })
    }
}
