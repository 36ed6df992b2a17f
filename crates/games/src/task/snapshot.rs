//! A position as it goes on the wire.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Fields, MoveInput, Outcome, Play, Rung, Status, Terms, lenient};

/// What a session adds to a position, or keeps from its player.
#[derive(Default)]
pub struct Framing {
    pub turn: u32,
    /// Unless it is hidden.
    pub par: Option<u32>,
    pub shows_legal_moves: bool,
    /// A seed that the deal was kept from knowing.
    pub revealed_seed: Option<u64>,
    pub task: Option<TaskState>,
    /// Leaves out what the text says already.
    pub is_brief: bool,
}

/// A position. Each game adds fields of its own, such as `bolts`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "State")]
pub struct Snapshot<'a> {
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
    /// In a game that rations undos, outside a task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undos_left: Option<u32>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub fields: Option<Fields<'a>>,
    /// In a benchmark task
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskState>,
    /// The board as plain text, enough to play from
    pub text: String,
    /// Each can be sent back as it is: objects, or in a brief answer short texts. Null in a run that hides them
    #[schemars(with = "Option<Vec<MoveInput>>")]
    pub legal_moves: Option<Fields<'a>>,
}

impl<'a> Snapshot<'a> {
    pub fn of(play: &'a dyn Play, framing: Framing) -> Self {
        let (deal, status, is_full) = (play.deal(), play.status(), !framing.is_brief);
        let seed = deal.seed.filter(|_| !deal.drawn || status == Status::Lost).or(framing.revealed_seed);
        let legal_moves = || if is_full { play.legal_moves() } else { Box::new(play.legal_move_texts()) };
        let texts = || (is_full && framing.shows_legal_moves).then(|| play.legal_move_texts());
        Self {
            game: play.about().id,
            level: deal.level,
            rung: deal.rung,
            status,
            turn: framing.turn,
            moves: play.moves(),
            solver_moves: framing.par,
            seed: seed.map(lenient::spell_whole),
            undos_left: play.undos_left(),
            fields: is_full.then(|| play.fields()),
            task: framing.task.map(|task| TaskState { legal_move_texts: texts(), ..task }),
            text: play.text(),
            legal_moves: framing.shows_legal_moves.then(legal_moves),
        }
    }
}

/// What a state says about the task that it belongs to.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaskState {
    /// Its place in the run, from 1
    pub number: usize,
    pub of: usize,
    /// Left out of a brief answer
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
    /// Moves and refused moves
    pub actions: u32,
    pub actions_left: u32,
    pub outcome: Outcome,
    /// The short text of each of `legal_moves`, where those are objects
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal_move_texts: Option<Vec<String>>,
}
