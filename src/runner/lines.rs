//! The lines of a journal. Their JSON is a stored format.

use std::time::SystemTime;

use parlor_games::Baseline;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::completion::Completion;
use super::model::Model;
use super::price::Price;
use crate::bench::Scorecard;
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
}

impl Player {
    /// Without what may be a key.
    pub fn masked(&self) -> Self {
        if let Self::Model(model) = self { Self::Model(model.masked()) } else { self.clone() }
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
