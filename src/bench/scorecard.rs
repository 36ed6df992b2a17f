//! A run's scorecard.

use std::collections::BTreeMap;

use parlor_games::words::wire_name;
use parlor_games::{Baseline, Horizon, Outcome, Scale, Suite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baselines::BaselineScore;
use super::plan::{PlannedRun, read};
use super::run_task::RunTask;
use super::settings::{Protocol, Settings, Tools};
use super::summary::{Repeats, Summary};
use crate::clock::Millis;
use crate::error::Result;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Scorecard {
    /// The run's public id
    pub id: String,
    pub agent: String,
    /// With its version
    pub suite: String,
    pub settings: Settings,
    pub tools: Tools,
    /// False if `tools` is only the player's word
    pub tools_enforced: bool,
    /// The version of Parlor that began the run, if it was recorded
    pub parlor: Option<String>,
    /// One that the server drew appears when the run has finished. Past 2^53 it is a string
    pub seed: Option<serde_json::Value>,
    /// When it began, in milliseconds since 1970
    pub created: Millis,
    /// When a ranked run expires, however busy it is. A local one only stops being ranked
    pub deadline: Option<Millis>,
    pub finished: bool,
    /// Whether it counts for the leaderboard
    pub ranked: bool,
    #[serde(flatten)]
    pub overall: Summary,
    #[serde(flatten)]
    pub repeats: Option<Repeats>,
    /// Empty in an adaptive suite
    pub by_game: BTreeMap<String, Summary>,
    /// On the boards that a greedy player loses
    pub traps: Option<Summary>,
    /// What players without a model score on these boards. A horizon is that of their own runs, over many seeds
    pub baselines: Vec<BaselineScore>,
    pub tasks: Vec<RunTask>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub usage: Option<super::RunUsage>,
}

impl Scorecard {
    pub(super) fn of(PlannedRun { run, suite, plan, .. }: &PlannedRun, tasks: Vec<RunTask>) -> Result<Self> {
        let (settings, finished): (Settings, _) = (read(&run.settings)?, run.card.is_some());
        let traps = || tasks.iter().filter(|task| task.trap);
        Ok(Self {
            id: run.key.to_string(),
            agent: run.agent.clone(),
            suite: run.suite.clone(),
            tools: settings.tools,
            tools_enforced: settings.tools_enforced,
            parlor: plan.parlor.clone(),
            settings,
            seed: (finished || !plan.is_seed_secret).then(|| plan.seed.clone()),
            created: run.created,
            deadline: run.deadline,
            finished,
            ranked: run.ranked && !run.withdrawn,
            overall: Summary::of(suite.scale(), tasks.iter()),
            repeats: (plan.repeats > 1).then(|| Repeats::of(plan.repeats, &tasks)),
            by_game: if suite.is_adaptive() { BTreeMap::new() } else { Summary::by_game(&tasks) },
            traps: traps().next().map(|_| Summary::of(None, traps())),
            baselines: BaselineScore::on_boards_of(suite, &tasks),
            tasks,
            usage: None,
        })
    }

    pub fn horizon(&self) -> Option<&Horizon> {
        self.overall.measure.horizon()
    }

    pub(super) fn scale(&self) -> Option<&'static Scale> {
        Suite::find(&self.suite).ok()?.scale()
    }

    /// Such as `none (enforced)`.
    pub fn tools_in_words(&self) -> String {
        match self.tools {
            Tools::Undeclared => wire_name(self.tools),
            tools => format!(
                "{} ({})",
                wire_name(tools),
                if self.tools_enforced { "enforced" } else { "declared" }
            ),
        }
    }

    /// The tasks that count as lost only because the run expired.
    pub fn expired_tasks(&self) -> usize {
        self.tasks.iter().filter(|task| task.outcome == Outcome::Expired).count()
    }

    /// The card as `player` would have filled it, as far as a comparison needs.
    pub fn of_baseline(&self, player: Baseline) -> Option<Self> {
        let baseline = self.baselines.iter().find(|baseline| baseline.agent == player)?;
        let tasks = match self.horizon() {
            Some(_) => self.tasks.clone(),
            None => self.tasks.iter().map(|task| task.of_baseline(player)).collect::<Option<_>>()?,
        };
        Some(Self {
            id: player.to_string(),
            agent: player.to_string(),
            tools: Tools::Code,
            tools_enforced: false,
            settings: Settings {
                protocol: Protocol::Api,
                tools: Tools::Code,
                tools_enforced: false,
                ..self.settings.bracket()
            },
            overall: Summary {
                measure: baseline.measure.clone(),
                progress: None,
                ..Summary::of(None, tasks.iter())
            },
            tasks,
            usage: None,
            ..self.clone()
        })
    }
}
