//! A position as it goes on the wire.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{MoveInput, Outcome, Rung, Status};

/// What a session adds to a position, or keeps from its player.
pub struct Framing {
    pub turn: u32,
    /// Unless it is hidden.
    pub par: Option<u32>,
    pub shows_legal_moves: bool,
    pub task: Option<TaskState>,
    /// Leaves out what the text says already.
    pub is_brief: bool,
}

/// A position. Each game adds fields of its own, such as `bolts`.
#[derive(Serialize, JsonSchema)]
#[schemars(bound = "", rename = "State")]
pub struct Snapshot<F = (), M = ()> {
    pub game: &'static str,
    /// Null for a custom board or a rung, and in a game without levels
    pub level: Option<u32>,
    /// For a board that was dealt by its rung
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    pub status: Status,
    /// Accepted actions in this session. It only grows
    pub turn: u32,
    /// Moves that stand on this level. Undo lowers it
    pub moves: u32,
    /// The proven fewest moves from the level's start. Never an estimate
    pub solver_moves: Option<u32>,
    /// If one was given; one that the server drew appears when the game is over. Past 2^53 it is a string
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Value>,
    /// In a game that rations undos
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undos_left: Option<u32>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub fields: Option<F>,
    /// In a benchmark task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskState>,
    /// The board as plain text, enough to play from
    pub text: String,
    /// Each can be sent back as it is: objects, or in a brief answer short texts. Null in a run that hides them
    #[schemars(with = "Option<Vec<MoveInput>>")]
    pub legal_moves: Option<LegalMoves<M>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum LegalMoves<M> {
    Objects(Vec<M>),
    Texts(Vec<String>),
}

/// What a state says about the task that it belongs to.
#[derive(Serialize, JsonSchema)]
pub struct TaskState {
    /// Its place in the run, from 1
    pub number: usize,
    pub of: usize,
    /// Left out of a brief answer
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<&'static str>,
    /// Moves and refused moves
    pub actions: u32,
    pub actions_left: u32,
    pub outcome: Outcome,
}
