//! OpenEnv's messages, and the answer to each.

use std::sync::LazyLock;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::services::Services;
use parlor_games::words::{clipped, excerpt};
use parlor_games::{About, Episode, EpisodeState, MoveInput, Transition, move_list};

/// Only the start of a longer one is read. It is still answered, since a closed socket would end its trainer.
pub const MAX_MESSAGE: usize = 64 * 1024;

#[derive(Deserialize)]
struct Request {
    r#type: String,
    data: Option<Map<String, Value>>,
}

/// A message's type, and its data unless it is too long.
fn read(message: &[u8]) -> serde_json::Result<(String, Option<Map<String, Value>>)> {
    static RESET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""type"\s*:\s*"reset""#).expect("a valid pattern"));
    if message.len() > MAX_MESSAGE {
        return Ok((if RESET.is_match(message) { "reset" } else { "step" }.to_owned(), None));
    }
    let Request { r#type, data } = serde_json::from_slice(&crate::lenient_json::mended(message))?;
    Ok((r#type, Some(data.unwrap_or_default())))
}

#[derive(Serialize)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
enum Reply<'a> {
    Observation(Transition<'a>),
    State(EpisodeState<'a>),
    Error { message: String, code: Fault },
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Fault {
    InvalidJson,
    UnknownType,
    ValidationError,
    ExecutionError,
    CapacityReached,
    SessionError,
}

/// What a step takes.
#[derive(Deserialize, JsonSchema)]
// `verifiers` takes the title "Action" for an environment of tools, and needs one required field for bare text.
#[schemars(title = "Move")]
pub struct Action {
    /// A move, a list of moves, or a reply that ends with a line like "MOVES: 1-3, 2-1"
    #[schemars(required, with = "Option<Value>", extend("type" = ["string", "object", "array"]))]
    r#move: Option<MoveInput>,
    #[serde(default, deserialize_with = "move_list")]
    #[schemars(skip)]
    moves: Option<Vec<MoveInput>>,
}

impl Action {
    /// Whatever a model came up with is a move, if only one that is refused: an error would stop its trainer.
    fn moves_in(mut data: Map<String, Value>, episode: &Episode) -> Vec<MoveInput> {
        // Typed clients add it to every action.
        data.remove("metadata");
        match Self::deserialize(&data) {
            Ok(Self { r#move: Some(action), moves }) if moves.as_ref().is_none_or(Vec::is_empty) => {
                episode.moves_in(action)
            }
            Ok(Self { r#move: None, moves: Some(list) }) if !list.is_empty() => list,
            _ => vec![MoveInput(data.into())],
        }
    }
}

/// One socket's side of the protocol.
pub struct Dialogue {
    services: Services,
    game: &'static About,
    episode: Option<Episode>,
}

impl Dialogue {
    pub fn new(services: Services, game: &'static About) -> Self {
        Self { services, game, episode: None }
    }

    /// `None` if the client takes its leave.
    pub async fn answer(&mut self, message: &[u8]) -> Option<String> {
        let reply = match read(message) {
            Ok((kind, _)) if kind == "close" => return None,
            Ok((kind, data)) => self.reply(&kind, data).await,
            Err(error) => {
                let cause = clipped(&error.to_string(), 200);
                let message =
                    format!(r#"cannot read that ({cause}); send {{"type":"step","data":{{"move":"…"}}}}"#);
                Reply::Error {
                    message,
                    code: if error.is_data() { Fault::ValidationError } else { Fault::InvalidJson },
                }
            }
        };
        Some(serde_json::to_string(&reply).expect("a reply is plain data"))
    }

    async fn reply(&mut self, kind: &str, data: Option<Map<String, Value>>) -> Reply<'_> {
        let too_long = || format!("that is over {} KiB; send less", MAX_MESSAGE / 1024);
        match (kind, &mut self.episode, data) {
            ("reset", _, None) => Reply::Error { message: too_long(), code: Fault::ValidationError },
            ("reset", slot, Some(data)) => match self.services.dealer.begin_episode(self.game, data).await {
                Ok(episode) => Reply::Observation(slot.insert(episode).opening()),
                Err(error) => error.into(),
            },
            ("step", Some(episode), None) => {
                let stepped = episode.refuse_step(too_long());
                Reply::Observation(episode.transition(stepped))
            }
            ("step", Some(episode), Some(data)) => {
                let moves = Action::moves_in(data, episode);
                let stepped = self.services.solver.step(episode, moves).await;
                Reply::Observation(episode.transition(stepped))
            }
            ("step", None, _) => Reply::Error {
                message: "no episode has begun; reset first".to_owned(),
                code: Fault::SessionError,
            },
            ("state", episode, _) => Reply::State(episode.as_ref().map(Episode::state).unwrap_or_default()),
            _ => Reply::Error {
                message: format!("there is no type \"{}\"; send reset, step, state or close", excerpt(kind)),
                code: Fault::UnknownType,
            },
        }
    }
}

impl From<Error> for Reply<'_> {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(_) | Error::Deal(_) | Error::Scenario(_) => Fault::ValidationError,
            Error::Busy(_) => Fault::CapacityReached,
            _ => Fault::ExecutionError,
        };
        Self::Error { message: error.to_string(), code }
    }
}
