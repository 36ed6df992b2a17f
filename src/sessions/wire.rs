//! The answers that all fronts share. Their doc comments are the descriptions in OpenAPI.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::assignment::Assigned;
use super::position::Position;
use crate::store::{Head, ReplayId, RunKey, SessionId};
use parlor_games::{Event, Framing, Play, Refusal, Snapshot, TaskState, WireEvent};

/// A position at one moment. It is rendered when it is sent, outside the session's lock.
#[derive(Clone)]
pub struct State {
    position: Position,
    is_brief: bool,
    shows_par: bool,
}

impl State {
    pub fn of(position: &Position) -> Self {
        Self { position: position.clone(), is_brief: false, shows_par: true }
    }

    /// The par of a player's own board comes from the solver.
    pub fn deny_solver(&mut self) {
        self.shows_par = !self.play().deal().custom;
    }

    pub fn assigned(&self) -> Option<&Assigned> {
        self.position.assigned()
    }

    pub fn task_state(&self) -> Option<TaskState> {
        self.assigned()
            .map(Assigned::state)
            .map(|task| TaskState { terms: task.terms.filter(|_| !self.is_brief), ..task })
    }

    /// Unless a task hides it.
    pub fn par(&self) -> Option<u32> {
        self.play().par().filter(|_| self.shows_par && !self.assigned().is_some_and(Assigned::hides_par))
    }

    /// Unless a task hides them.
    pub fn legal_move_texts(&self) -> Option<Vec<String>> {
        self.shows_legal_moves().then(|| self.play().legal_move_texts())
    }

    fn shows_legal_moves(&self) -> bool {
        self.assigned().is_none_or(|assigned| assigned.assignment.shows_legal_moves)
    }

    pub fn turn(&self) -> u32 {
        self.position.turn
    }

    pub fn play(&self) -> &dyn Play {
        self.position.play()
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let framing = Framing {
            turn: self.turn(),
            par: self.par(),
            shows_legal_moves: self.shows_legal_moves(),
            revealed_seed: self.position.revealed_seed(),
            task: self.task_state(),
            is_brief: self.is_brief,
        };
        Snapshot::of(self.play(), framing).serialize(serializer)
    }
}

impl JsonSchema for State {
    fn schema_name() -> Cow<'static, str> {
        "State".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Snapshot::json_schema(generator)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SessionAnswer {
    /// Lets its holder play; keep it to yourself
    #[schemars(with = "String")]
    pub session: SessionId,
    /// The game's public id, from which nobody can play
    #[schemars(with = "String")]
    pub replay: ReplayId,
    /// The page on which anyone can watch, when a game starts on a server
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watch: Option<String>,
    /// When a game starts, its rules in brief; or those of a task that is seen for the first time
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    pub state: State,
}

impl SessionAnswer {
    pub fn of(head: &Head, position: &Position) -> Self {
        Self {
            session: head.session,
            replay: head.replay,
            watch: None,
            rules: None,
            state: State::of(position),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct MoveAnswer {
    /// False if a move was refused
    pub ok: bool,
    #[serde(flatten)]
    pub outcome: MoveOutcome,
    #[schemars(with = "String")]
    pub session: SessionId,
    pub state: State,
    #[serde(skip)]
    pub run: Option<RunKey>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum MoveOutcome {
    Made {
        /// Of the last move
        #[schemars(with = "WireEvent")]
        event: Event,
        /// Of the moves in a list that won a level before its end
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[schemars(with = "Vec<WireEvent>")]
        earlier_wins: Vec<Event>,
        /// In a task: the move of a list, from 1, after which the board was proven lost. Later ones were not made
        #[serde(skip_serializing_if = "Option::is_none")]
        losing_move: Option<usize>,
    },
    Refused {
        #[serde(flatten)]
        refusal: Refusal,
        /// Which move of a list it was, from 1
        #[serde(skip_serializing_if = "Option::is_none")]
        position: Option<usize>,
    },
}

impl MoveAnswer {
    pub fn of(head: &Head, outcome: MoveOutcome, position: &Position) -> Self {
        let ok = matches!(outcome, MoveOutcome::Made { .. });
        Self { ok, outcome, session: head.session, run: head.run, state: State::of(position) }
    }

    /// Without what the sentences and the board's text say already.
    pub fn shortened(mut self) -> Self {
        self.state.is_brief = true;
        if let MoveOutcome::Made { event, earlier_wins, .. } = &mut self.outcome {
            earlier_wins.iter_mut().chain([event]).for_each(Event::shorten);
        }
        self
    }
}
