//! The lines of a journal. Their JSON is a stored format.

use std::time::SystemTime;

use parlor_games::{Baseline, PROMPT_VERSION};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::command::AgentCommand;
use super::completion::Completion;
use super::function::Function;
use super::model::Model;
use super::price::Price;
use crate::bench::{Scorecard, masked};
use crate::store::RunKey;

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line<Replay = Value, Card = Scorecard> {
    Start(Header),
    Call(Call),
    Refusal(Refusal),
    /// The limit on replies from here on.
    MaxTokens(u64),
    End(Box<End<Replay, Card>>),
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// The runner's own version.
    pub parlor: String,
    pub prompt_version: u32,
    pub date: String,
    pub id: RunKey,
    /// The run's secret.
    pub run: String,
    pub server: Option<String>,
    /// Only a file: a URL may hold a password.
    pub database: Option<String>,
    pub player: Player,
    pub token_budget: Option<u64>,
    pub price: Option<Price>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    Baseline(Baseline),
    Model(Model),
    Command(AgentCommand),
    Function(Function),
}

impl Player {
    /// Without what may be a key.
    pub fn masked(&self) -> Self {
        match self {
            Self::Baseline(_) | Self::Function(_) => self.clone(),
            Self::Model(model) => Self::Model(model.masked()),
            Self::Command(command) => Self::Command(command.masked()),
        }
    }

    /// For the scorecard, unless the user gives another.
    pub fn name(&self) -> String {
        match self {
            Self::Baseline(baseline) => baseline.to_string(),
            Self::Model(model) => model.name.clone(),
            Self::Command(command) => command.name(),
            Self::Function(_) => "function".to_owned(),
        }
    }

    /// Its fields of `POST /runs`.
    pub fn settings(&self) -> Map<String, Value> {
        let mut settings = match self {
            Self::Baseline(_) => return Map::new(),
            Self::Model(model) => Map::from_iter([
                ("max_tokens".to_owned(), model.token_limit().into()),
                ("extra_body".to_owned(), masked(&model.extra_body()).into()),
            ]),
            Self::Command(command) => command.settings(),
            Self::Function(_) => Map::new(),
        };
        settings.insert("prompt_version".to_owned(), PROMPT_VERSION.into());
        settings
    }
}

/// One try. It is written before its moves are sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// From 1.
    pub task: usize,
    /// The task's actions before it, which only the failed tries of this call share.
    pub actions: u32,
    pub date: String,
    pub prompt: String,
    #[serde(flatten)]
    pub completion: Completion,
    /// Whether the reply was whole and held no move. Null where that was not recorded.
    pub unreadable: Option<bool>,
}

/// What the next prompt says about the last reply.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub task: usize,
    /// The task's actions after it.
    pub actions: u32,
    pub error: String,
}

#[derive(Serialize, Deserialize)]
pub struct End<Replay = Value, Card = Scorecard> {
    pub date: String,
    pub scorecard: Card,
    pub replays: Vec<Replay>,
}

pub fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}
