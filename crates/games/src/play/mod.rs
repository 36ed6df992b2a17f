//! A game in progress, whichever game it is.

pub mod action;
mod attempt;
pub mod baseline;
pub mod batch;
pub mod erased;

use std::any::Any;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::{About, Baseline, Control, Deal, MoveInput, Notation, Refusal, Search, Setup, Status};

pub type Fields<'a> = Box<dyn erased_serde::Serialize + 'a>;

/// The current attempt of a session. [`attempt::Attempt`] is its one implementation.
pub trait Play: Send + Sync {
    fn about(&self) -> &'static About;
    fn boxed_clone(&self) -> Box<dyn Play>;
    /// The game's own [`crate::Game::State`].
    fn state(&self) -> &dyn Any;

    /// The facts of the deal, without its board.
    fn deal(&self) -> Deal<()>;
    fn par(&self) -> Option<u32>;
    fn status(&self) -> Status;
    /// The moves that stand, as the game counts them.
    fn moves(&self) -> u32;
    /// Their short texts, aids included.
    fn standing(&self) -> Vec<String>;
    fn undos_left(&self) -> Option<u32>;
    fn text(&self) -> String;
    fn fields(&self) -> Fields<'_>;
    fn legal_moves(&self) -> Fields<'_>;
    fn picture(&self) -> String;
    fn legal_move_texts(&self) -> Vec<String>;

    fn notation(&self) -> Notation;
    /// The JSON of a move, as `legal_moves` would list it.
    fn spell_out(&self, text: &str) -> Option<MoveInput>;
    /// Changes nothing when it refuses.
    fn apply(&mut self, input: &MoveInput) -> Result<Step, Refusal>;
    /// Makes a board move that is legal and in its plain text, and says whether it did. It spares the event.
    fn apply_plain(&mut self, text: &str) -> bool;
    /// Finishes a move that answered [`Step::NeedsDeal`].
    fn redeal(&mut self, control: Control, deal: &Deal) -> serde_json::Result<Applied>;

    /// Ends the attempt as lost, unless it is won.
    fn concede(&mut self);

    fn points(&self) -> Option<u64>;
    /// As [`crate::Game::wrong_guesses`].
    fn wrong_guesses(&self) -> u8;
    fn choice_of(&self, player: Baseline) -> Vec<String>;
    /// As [`crate::Game::action_cap`].
    fn action_cap(&self) -> Option<u32>;
    /// As [`crate::Game::adopt_budget`].
    fn adopt_budget(&mut self, left: u32, cap: u32);
    /// Of the board, whether or not the attempt was given up.
    fn search(&self, budget: u64) -> Search<String>;
    /// The position before the last `steps` standing moves, whatever the rules say about undo.
    fn earlier(&self, steps: usize) -> Option<Box<dyn Play>>;
}

impl Clone for Box<dyn Play> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// How a session is played and shown. Fixed when it starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayOptions {
    /// No undo, retry, next or aids.
    pub single_attempt: bool,
    /// States carry the pixel frame.
    pub frame: bool,
}

impl PlayOptions {
    pub const SINGLE_ATTEMPT: Self = Self { single_attempt: true, frame: false };

    pub fn of(setup: &Setup) -> Self {
        Self { single_attempt: false, frame: setup.frame }
    }
}

pub enum Step {
    Done(Applied),
    /// The move is legal and needs a new board. Dealing may search, so the caller picks the thread.
    NeedsDeal(Control, Setup),
}

pub struct Applied {
    /// `None` for a board move.
    pub control: Option<Control>,
    pub event: Event,
}

/// What a move did.
pub struct Event {
    /// The move's short text.
    pub text: String,
    pub detail: Box<dyn Detail>,
}

impl Event {
    /// Keeps the sentence and drops the fields.
    pub fn shorten(&mut self) {
        self.detail = Box::new(Said { sentence: self.detail.to_string() });
    }
}

pub trait Detail: Display + erased_serde::Serialize + Send + Sync {}
impl<T: Display + Serialize + Send + Sync> Detail for T {}

/// What a move did. A game may add fields.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Event")]
pub struct WireEvent<'a> {
    /// The move's short text
    r#move: &'a str,
    /// What happened, in a sentence
    message: String,
    #[serde(flatten)]
    #[schemars(skip)]
    detail: &'a dyn erased_serde::Serialize,
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let message = self.detail.to_string();
        WireEvent { r#move: &self.text, message, detail: &*self.detail }.serialize(serializer)
    }
}

/// The detail of an event that has a sentence and no fields.
#[derive(Serialize)]
pub struct Said {
    #[serde(skip)]
    sentence: String,
}

impl Display for Said {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}
