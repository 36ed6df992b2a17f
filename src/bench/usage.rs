//! What a run cost. Only the runner knows it, so a server's scorecards lack it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a model's calls add up to, in a task or a run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub tokens: u64,
    pub prompt_tokens: u64,
    /// Reasoning included.
    pub completion_tokens: u64,
    /// If the endpoint counts them apart.
    pub reasoning_tokens: Option<u64>,
    /// Whether some were counted from the length of the text, because the endpoint gave no number.
    #[serde(default)]
    pub tokens_estimated: bool,
    pub cost: Option<f64>,
    /// Replies that held no move, if the journal says.
    pub unreadable: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RunUsage {
    /// The sum over the tasks, which may have been played at once.
    pub seconds: f64,
    /// As the endpoint or the harness named it. If it named several, they are split by commas.
    #[serde(rename = "model")]
    pub model_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness_version: Option<String>,
    #[serde(flatten)]
    pub model: Option<ModelUsage>,
}

/// A model's usage, and the settings that a result depends on.
#[derive(Clone, Serialize, Deserialize)]
pub struct ModelUsage {
    #[serde(flatten)]
    pub total: Usage,
    /// Their tokens are in the sums.
    pub failed_calls: u64,
    pub max_tokens: Option<u64>,
    pub extra_body: Option<Map<String, Value>>,
    /// Of the prompt and the reply reader. `None` if the run was begun with one and resumed with another.
    pub prompt_version: Option<u32>,
}
