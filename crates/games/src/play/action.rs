//! Reading what a player sends: a game's own move, or one of the controls that all games share.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::words::{clipped, either, excerpt};
use crate::{About, Game};

pub const MOVES_PER_LIST: usize = 1_000;

/// A move: its short text, such as "0-3", or an object from `legal_moves`
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, extend("anyOf" = [{"type": "string"}, {"type": "object"}]))]
pub struct MoveInput(pub Value);

impl From<&str> for MoveInput {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// Reads a list of moves, a string that holds such a list, or short texts split by commas.
pub fn move_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<MoveInput>>, D::Error> {
    let list = match Value::deserialize(deserializer)? {
        Value::String(text) if text.trim_start().starts_with('[') => serde_json::from_str(&text),
        Value::String(text) => Ok(Some(
            text.split([',', ';', '\n']).filter(|mv| !mv.trim().is_empty()).map(Into::into).collect(),
        )),
        other => serde_json::from_value(other),
    };
    list.map_err(serde::de::Error::custom)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Control {
    Undo,
    Retry,
    Next,
    GiveUp,
}

impl Control {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Undo => "undo",
            Self::Retry => "retry",
            Self::Next => "next",
            Self::GiveUp => "give_up",
        }
    }

    fn named(word: &str) -> Option<Self> {
        match word {
            "undo" => Some(Self::Undo),
            "retry" | "reset" | "restart" => Some(Self::Retry),
            "next" => Some(Self::Next),
            "give_up" | "give up" | "give-up" => Some(Self::GiveUp),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Action<M> {
    Board(M),
    Control(Control),
}

impl<M: Display> Display for Action<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Board(mv) => mv.fmt(f),
            Self::Control(control) => f.write_str(control.word()),
        }
    }
}

/// A move that was not made. It displays as one sentence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(into = "WireRefusal")]
#[schemars(with = "WireRefusal")]
pub struct Refusal {
    pub reason: String,
    /// Moves that would work, for a player who may be shown them.
    pub advice: Option<String>,
    pub code: RefusalCode,
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reason)?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

impl std::error::Error for Refusal {}

impl Refusal {
    /// Says which move of a list it was, counted from 1. A list of one needs no such words.
    pub fn in_list(self, number: usize, count: usize, earlier_moves_stand: bool) -> Self {
        if count == 1 {
            return self;
        }
        let fate =
            if earlier_moves_stand && number > 1 { "the moves before it stand" } else { "no move was made" };
        let reason =
            format!("move {number} of {count} fails, so {fate}; on the board it meets, {}", self.reason);
        Self { reason, ..self }
    }
}

#[derive(Serialize, JsonSchema)]
struct WireRefusal {
    error: String,
    code: RefusalCode,
}

impl From<Refusal> for WireRefusal {
    fn from(refusal: Refusal) -> Self {
        Self { error: refusal.to_string(), code: refusal.code }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    IllegalMove,
    UnreadableMove,
    StaleTurn,
}

/// Why an input is no move at all.
#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("cannot read \"{0}\"")]
    Text(String),
    #[error("{0} is neither text nor an object")]
    OtherJson(String),
    #[error("`type` must be a word")]
    Type,
    #[error("{} takes no other field", .0.word())]
    ControlWithFields(Control),
    #[error(transparent)]
    Object(#[from] serde_json::Error),
}

/// How one game writes its moves.
#[derive(Clone, Copy)]
pub struct Notation {
    pub game: &'static About,
    read: fn(&MoveInput) -> Result<String, Refusal>,
}

impl Notation {
    pub(super) fn of<G: Game>() -> Self {
        Self { game: G::ABOUT, read: |input| read::<G>(input).map(|action| action.to_string()) }
    }

    /// The short text of a move, legal or not.
    pub fn read(self, input: &MoveInput) -> Result<String, Refusal> {
        (self.read)(input)
    }
}

pub fn read<G: Game>(input: &MoveInput) -> Result<Action<G::Move>, Refusal> {
    let action = match &input.0 {
        Value::String(text) if let Ok(mv) = text.parse() => return Ok(Action::Board(mv)),
        Value::String(text) if text.trim_start().starts_with('{') => {
            serde_json::from_str(text).map_err(Unreadable::Object).and_then(|f| read_object::<G>(&f))
        }
        Value::String(text) => read_text::<G>(text),
        Value::Object(fields) => read_object::<G>(fields),
        other => Err(Unreadable::OtherJson(excerpt(&other.to_string()))),
    };
    action.map_err(|cause| {
        // An aid is no example to follow: a task refuses it.
        let is_aid = |text: &str| text.parse().is_ok_and(|mv| G::cost(mv) == 0);
        let examples = G::ABOUT.moves.iter().filter(|(text, _)| !is_aid(text));
        let texts = either(examples.map(|(text, _)| format!("\"{text}\"")));
        let cause = clipped(&cause.to_string(), 160);
        Refusal {
            reason: format!(
                "that is not a move ({cause}); send one like {texts}, or several as a list in `moves`"
            ),
            advice: None,
            code: RefusalCode::UnreadableMove,
        }
    })
}

fn read_text<G: Game>(text: &str) -> Result<Action<G::Move>, Unreadable> {
    let word = text.trim().trim_matches(['"', '\'', '`']).to_ascii_lowercase();
    match Control::named(&word) {
        Some(control) => Ok(Action::Control(control)),
        None => word.parse().map(Action::Board).map_err(|_| Unreadable::Text(excerpt(text))),
    }
}

fn read_object<G: Game>(fields: &Map<String, Value>) -> Result<Action<G::Move>, Unreadable> {
    let fold = |text: &str| text.trim().to_ascii_lowercase();
    // Clients with strict schemas send null for each field that a move does not use.
    let mut fields: Map<String, Value> = fields
        .iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (fold(name), value.as_str().map_or_else(|| value.clone(), |v| fold(v).into())))
        .collect();
    let Some(kind) = fields.entry("type").or_insert_with(|| "move".into()).as_str() else {
        return Err(Unreadable::Type);
    };
    match Control::named(kind) {
        Some(control) if fields.len() == 1 => Ok(Action::Control(control)),
        Some(control) => Err(Unreadable::ControlWithFields(control)),
        None => serde_json::from_value(fields.into()).map(Action::Board).map_err(Unreadable::Object),
    }
}
