//! A state as any client gets it, so that the terminal shows nothing that an agent cannot see.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sessions::State;
use parlor_games::words::plural;
use parlor_games::{Status, lenient};

#[derive(Deserialize)]
pub struct Position {
    pub game: String,
    pub level: Option<u32>,
    pub rung: Option<u32>,
    pub status: Status,
    pub turn: u32,
    pub moves: u32,
    #[serde(rename = "solver_moves")]
    pub par: Option<u32>,
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    pub seed: Option<u64>,
    pub mode: Option<String>,
    pub undos_left: Option<u32>,
    pub text: String,
    /// As short texts.
    #[serde(skip)]
    pub legal: Vec<String>,
    /// The score of a game that is played for points.
    #[serde(skip)]
    pub points: Option<u64>,
    /// The whole state, with the game's own fields.
    #[serde(skip)]
    pub json: Value,
}

impl Position {
    pub fn of(state: &State) -> Self {
        let json = json_of(state);
        let common = Self::deserialize(&json).expect("every state has the common fields");
        Self {
            legal: state.legal_move_texts().unwrap_or_default(),
            points: state.play().points(),
            json,
            ..common
        }
    }

    pub fn allows(&self, mv: &str) -> bool {
        self.legal.iter().any(|legal| legal == mv)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.status, Status::Won | Status::Lost)
    }

    /// `Color Sort · level 3`.
    pub fn title(&self, name: &str) -> String {
        match (self.level, self.rung, &self.mode) {
            (Some(level), ..) => format!("{name} · level {level}"),
            (_, Some(rung), _) => format!("{name} · rung {rung}"),
            (.., Some(mode)) => format!("{name} · {}", mode_name(mode)),
            _ => name.to_owned(),
        }
    }

    /// `4 moves · par 10`.
    pub fn tally(&self) -> String {
        let par = self.par.map(|par| format!(" · par {par}")).unwrap_or_default();
        format!("{} move{}{par}", self.moves, plural(self.moves))
    }
}

pub fn mode_name(id: &str) -> &str {
    if id == "trit" { "tribit" } else { id }
}

pub fn json_of(wire: &impl Serialize) -> Value {
    serde_json::json!(wire)
}
