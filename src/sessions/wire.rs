//! The answers that all fronts share. Their doc comments are the descriptions in OpenAPI.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Assigned;
use super::arc::Played;
use super::progress::Progress;
use crate::store::{Head, ReplayId, RunKey, SessionId};
use parlor_games::{
    About, Catalog, Event, Fields, Framing, Play, Refusal, Snapshot, TaskState, WireEvent, lenient,
};

/// A position at one moment. It is rendered when it is sent, outside the session's lock.
#[derive(Clone)]
pub struct State {
    progress: Progress,
    is_brief: bool,
}

impl State {
    pub(super) fn of(progress: &Progress) -> Self {
        Self { progress: progress.clone(), is_brief: false }
    }

    pub fn assigned(&self) -> Option<&Assigned> {
        self.progress.assigned()
    }

    pub fn task_state(&self) -> Option<TaskState> {
        self.assigned().map(Assigned::state)
    }

    /// Unless a task hides it.
    pub fn par(&self) -> Option<u32> {
        self.play().par().filter(|_| !self.assigned().is_some_and(Assigned::hides_par))
    }

    /// Unless a task hides them.
    pub fn legal_move_texts(&self) -> Option<Vec<String>> {
        self.shows_legal_moves().then(|| self.play().legal_move_texts())
    }

    fn shows_legal_moves(&self) -> bool {
        self.assigned().is_none_or(|assigned| assigned.assignment.shows_legal_moves)
    }

    pub fn turn(&self) -> u32 {
        self.progress.turn
    }

    pub fn play(&self) -> &dyn Play {
        self.progress.play()
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let framing = Framing {
            turn: self.turn(),
            par: self.par(),
            shows_legal_moves: self.shows_legal_moves(),
            task: self.task_state(),
            is_brief: self.is_brief,
        };
        let snapshot = self.play().snapshot(framing);
        match self.progress.played().and_then(Played::revealed_seed) {
            Some(seed) => WithSeed { snapshot, seed: lenient::spell_whole(seed) }.serialize(serializer),
            None => snapshot.serialize(serializer),
        }
    }
}

/// A state, with a seed that its deal was kept from knowing.
#[derive(Serialize)]
struct WithSeed<'a> {
    #[serde(flatten)]
    snapshot: Fields<'a>,
    seed: Value,
}

impl JsonSchema for State {
    fn schema_name() -> Cow<'static, str> {
        "State".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        <Snapshot>::json_schema(generator)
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
    /// The rules in brief, when a game starts
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<&'static str>,
    pub state: State,
}

impl SessionAnswer {
    pub(super) fn of(head: &Head, progress: &Progress) -> Self {
        Self {
            session: head.session,
            replay: head.replay,
            watch: None,
            rules: None,
            state: State::of(progress),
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
    pub(super) fn of(head: &Head, outcome: MoveOutcome, progress: &Progress) -> Self {
        let ok = matches!(outcome, MoveOutcome::Made { .. });
        Self { ok, outcome, session: head.session, run: head.run, state: State::of(progress) }
    }

    /// Without what the sentences and the board's text say already.
    pub(super) fn shortened(mut self) -> Self {
        self.state.is_brief = true;
        if let MoveOutcome::Made { event, earlier_wins } = &mut self.outcome {
            earlier_wins.iter_mut().chain([event]).for_each(Event::shorten);
        }
        self
    }
}

#[derive(Serialize, JsonSchema)]
pub struct GameList {
    pub games: Vec<GameSummary>,
}

#[derive(Serialize, JsonSchema)]
pub struct GameSummary {
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
}

impl GameList {
    pub fn of(catalog: &Catalog) -> Self {
        Self { games: catalog.games().map(|game| GameSummary::of(game.about())).collect() }
    }
}

impl GameSummary {
    fn of(&About { id, name, summary, .. }: &About) -> Self {
        Self { id, name, summary }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Rules {
    #[serde(flatten)]
    pub game: GameSummary,
    pub rules: &'static str,
    /// The two forms of each move on the board; either is accepted
    pub move_format: Vec<MoveForms>,
    /// The fields that `new` takes
    pub options: &'static [&'static str],
    example: Example,
}

#[derive(Serialize, JsonSchema)]
pub struct MoveForms {
    text: &'static str,
    json: Value,
}

/// Two request bodies that work, one after the other.
#[derive(Serialize, JsonSchema)]
pub struct Example {
    new: Value,
    r#move: Value,
}

impl Rules {
    pub fn of_game(catalog: &Catalog, game: &str) -> super::Result<Self> {
        let about = catalog.find(game)?.about();
        let json = |text| serde_json::from_str::<Value>(text).expect("a game's examples are JSON");
        Ok(Self {
            game: GameSummary::of(about),
            rules: about.rules.trim_end(),
            move_format: about
                .moves
                .iter()
                .map(|&(text, object)| MoveForms { text, json: json(object) })
                .collect(),
            options: about.options,
            example: Example {
                new: json(about.example),
                r#move: serde_json::json!({ "move": json(about.moves[0].1) }),
            },
        })
    }
}
