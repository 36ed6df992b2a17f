//! What a run is asked, and what it answers. The doc comments are the descriptions in OpenAPI.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::masking::masked;
use super::plan::Plan;
use super::run_task::Planned;
use super::scorecard::Scorecard;
use super::settings::{Harness, Protocol, Settings, Tools};
use crate::clock::Millis;
use crate::error::{Error, Result};
use crate::limits;
use crate::sessions::{Assigned, MoveAnswer, State};
use crate::store::SessionId;
use parlor_games::{Outcome, PROMPT_VERSION, Suite, WAVE, lenient};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    pub suite: String,
    /// The same seed gives the same boards; only a run without one is ranked
    #[serde(default, deserialize_with = "lenient::optional_wide")]
    #[schemars(with = "Option<u64>")]
    pub seed: Option<u128>,
    /// Fewer or more tasks than the suite has; such a run is not ranked
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    #[schemars(range(min = 1, max = limits::TASKS_PER_RUN))]
    pub tasks: Option<usize>,
    /// How often each board is played; with more than 1 the run is not ranked
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    #[schemars(range(min = 1, max = limits::TASKS_PER_RUN))]
    pub repeats: Option<usize>,
    /// Whether states list the legal moves; default true
    pub legal_moves: Option<bool>,
    /// Whether states give the par; default true, but horizon never does
    pub solver_moves: Option<bool>,
    #[serde(default)]
    pub protocol: Protocol,
    /// code if any program, this server's solver included, helps to find moves; else none
    #[serde(default)]
    pub tools: Option<Tools>,
    /// From a runner: the version of its prompt and reply reader
    #[schemars(range(min = 1, max = PROMPT_VERSION))]
    pub prompt_version: Option<u32>,
    /// The limit on each of a model's replies
    pub max_tokens: Option<u64>,
    /// What each request to the model holds, such as its reasoning effort. Other text is masked
    pub extra_body: Option<Map<String, Value>>,
    /// From a runner that switched the agent's own tools off. Only a reserved name is believed
    #[serde(default)]
    pub tools_enforced: bool,
    /// The seconds that an agent's process has for each task
    pub task_timeout: Option<u64>,
    pub harness: Option<Harness>,
}

/// What may differ when a run is taken up again.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsChange {
    pub max_tokens: Option<u64>,
    /// The run has been played with more than one version of the prompt, and so names none
    #[serde(default)]
    pub mixes_prompts: bool,
    /// The agent turned out to have other tools, so `tools` is no longer enforced
    #[serde(default)]
    pub had_other_tools: bool,
}

impl RunRequest {
    pub(super) fn length(&self, suite: &Suite) -> Result<usize> {
        let (length, most) = (self.tasks.unwrap_or(suite.size()), limits::TASKS_PER_RUN);
        if suite.is_adaptive() && !(length.is_multiple_of(WAVE) && (WAVE..=most).contains(&length)) {
            Err(Error::Invalid(format!(
                "`tasks` must be a multiple of {WAVE} up to {most}, as they come in waves"
            )))
        } else if !(1..=most).contains(&length) {
            Err(Error::Invalid(format!("`tasks` must be from 1 to {most}")))
        } else {
            Ok(length)
        }
    }

    pub(super) fn repeats(&self, suite: &Suite, length: usize) -> Result<usize> {
        let most = limits::TASKS_PER_RUN / length;
        match self.repeats.unwrap_or(1) {
            2.. if suite.is_adaptive() => Err(Error::Invalid(
                "this suite chooses each board by the wins before it; leave out `repeats`".to_owned(),
            )),
            repeats if (1..=most).contains(&repeats) => Ok(repeats),
            _ => Err(Error::Invalid(format!("`repeats` must be from 1 to {most}, with that many `tasks`"))),
        }
    }

    pub(super) fn settings(&self, suite: &Suite) -> Result<Settings> {
        if suite.is_adaptive() && self.solver_moves == Some(true) {
            let fault = "this suite hides par, which would be a strong hint; leave out `solver_moves`";
            return Err(Error::Invalid(fault.to_owned()));
        }
        if self.prompt_version.is_some_and(|version| !(1..=PROMPT_VERSION).contains(&version)) {
            return Err(Error::Invalid(format!(
                "this server knows prompts up to version {PROMPT_VERSION}; update it"
            )));
        }
        let extra_body = self.extra_body.as_ref().and_then(masked);
        if json!(extra_body).to_string().len() > limits::EXTRA_BODY_BYTES {
            return Err(Error::Invalid(format!(
                "`extra_body` has too many fields to show in {} bytes",
                limits::EXTRA_BODY_BYTES
            )));
        }
        Ok(Settings {
            prompt_version: self.prompt_version,
            max_tokens: self.max_tokens,
            extra_body,
            tools_enforced: self.tools_enforced && self.tools == Some(Tools::None),
            task_timeout: self.task_timeout,
            harness: self.harness,
            protocol: self.protocol,
            legal_moves: self.legal_moves.unwrap_or(true),
            solver_moves: self.solver_moves.unwrap_or(!suite.is_adaptive()),
            tools: self.tools.unwrap_or_default(),
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct RunStarted {
    /// Leads to every task's session; keep it to yourself
    pub run: String,
    pub suite: String,
    /// How its boards are chosen, and how long it is
    pub summary: &'static str,
    /// When a ranked run expires, however busy it is, in milliseconds since 1970
    pub deadline: Option<Millis>,
    /// In an adaptive suite, the first wave
    pub tasks: Vec<TaskSession>,
    pub next_task: Option<NextTask>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct TaskSession {
    pub game: String,
    pub session: String,
}

impl TaskSession {
    pub(super) fn of(plan: &Plan) -> Vec<Self> {
        plan.tasks
            .iter()
            .map(|task| Self { game: task.game.clone(), session: task.session.to_string() })
            .collect()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct NextTask {
    pub game: &'static str,
    #[schemars(with = "String")]
    pub session: SessionId,
    /// Of its game and of the task. MCP leaves them out if an earlier task had the same
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    pub state: State,
    #[serde(skip)]
    pub(super) is_new_game: bool,
}

impl NextTask {
    /// `earlier` are the tasks whose rules the agent has been told.
    pub(super) fn of(session: SessionId, state: State, earlier: &[Arc<Planned>]) -> Self {
        let game = state.play().about().id;
        let is_new_game = earlier.iter().all(|task| task.game != game);
        Self { game, session, rules: state.assigned().map(Assigned::rules), state, is_new_game }
    }
}

/// A scorecard for the run's holder.
#[derive(Serialize, JsonSchema)]
pub struct RunReport {
    pub run: String,
    #[serde(flatten)]
    pub scorecard: Scorecard,
    /// Of each task that has been dealt
    pub sessions: Vec<TaskSession>,
    #[serde(flatten)]
    pub sequel: Sequel,
}

/// Where to go on. A run that has ended has neither.
#[derive(Default, Serialize, JsonSchema)]
pub struct Sequel {
    pub next_task: Option<NextTask>,
    /// How to get the next task, while its board is still being dealt
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<&'static str>,
}

impl Sequel {
    pub(super) fn ask_again() -> Self {
        let step = "The run goes on, but its next task is not ready. Ask for it with the tool get_scorecard or GET /runs/{run}, \
            and again until there is a next_task. The wait is not counted against you.";
        Self { next_task: None, next_step: Some(step) }
    }
}

/// The answer to a move, and what follows if it ended a task.
#[derive(Serialize, JsonSchema)]
pub struct MoveReport {
    #[serde(flatten)]
    pub answer: MoveAnswer,
    #[serde(flatten)]
    pub ending: Option<Box<Ending>>,
}

impl MoveReport {
    /// For a player that remembers what it has been told.
    pub fn without_known_rules(mut self) -> Self {
        if let Some(next) = self.ending.as_mut().and_then(|ending| ending.sequel.next_task.as_mut()) {
            next.rules.take_if(|_| !next.is_new_game);
        }
        self
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Ending {
    /// How the benchmark task ended
    pub outcome: Outcome,
    /// The task's score
    pub score: f64,
    #[serde(flatten)]
    pub sequel: Sequel,
    /// After the run's last task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scorecard: Option<Scorecard>,
}
