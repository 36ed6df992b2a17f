//! A run's scorecard.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baselines::BaselineScore;
use super::summary::{Par50, Summary, TaskResult};
use crate::store::Millis;

/// What an agent was shown and how it was driven. Runs that differ here are never ranked or compared together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub protocol: Protocol,
    /// Whether states list the legal moves
    pub legal_moves: bool,
    /// Whether states give the par
    pub solver_moves: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    /// The agent makes its own requests
    #[default]
    Api,
    /// A runner asks a model again after each reply
    Turns,
    /// A runner asks a model once per task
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
    /// One that the server drew appears when the run has finished. Past 2^53 it is a string
    pub seed: Option<serde_json::Value>,
    /// When it began, in milliseconds since 1970
    pub created: Millis,
    pub finished: bool,
    /// Whether it counts for the leaderboard
    pub ranked: bool,
    #[serde(flatten)]
    pub overall: Summary,
    pub by_game: BTreeMap<String, Summary>,
    /// On the boards that a greedy player loses
    pub traps: Option<Summary>,
    /// In a suite that measures it
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par50: Option<Par50>,
    /// What players without a model score on this suite, over many seeds
    pub baselines: Vec<BaselineScore>,
    pub tasks: Vec<TaskResult>,
}
