//! The conditions of a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What an agent was shown and how it was driven. Runs that differ here never share a row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub protocol: Protocol,
    /// Whether states list the legal moves
    pub legal_moves: bool,
    /// Whether states give the par
    pub solver_moves: bool,
    pub tools: Tools,
    /// The runner switched the agent's own tools off, so `tools` is more than the player's word
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tools_enforced: bool,
    /// Of the runner's prompt and reply reader
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_version: Option<u32>,
    /// The limit on each of a model's replies
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u64>,
    /// What each request to the model held, such as its reasoning effort. Other text is masked
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_body: Option<Map<String, Value>>,
    /// The seconds that an agent's process had for each task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_timeout: Option<u64>,
    /// The program that ran the model as an agent
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Harness {
    Claude,
    Codex,
    Gemini,
}

impl Settings {
    /// What a row shares with those it is ranked among: all but what makes up its player.
    pub(super) fn bracket(&self) -> Self {
        Self { max_tokens: None, extra_body: None, task_timeout: None, harness: None, ..self.clone() }
    }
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
