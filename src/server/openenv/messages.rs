//! OpenEnv's messages, and the answer to each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::services::Services;
use crate::sessions::Error;
use parlor_games::words::{clipped, excerpt};
use parlor_games::{About, Episode, EpisodeState, MoveInput, Transition, move_list};

#[derive(Deserialize)]
struct Request {
    r#type: String,
    data: Option<Map<String, Value>>,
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

/// One move or several. An object from `legal_moves` is an action too.
#[derive(Deserialize, JsonSchema)]
pub struct Action {
    r#move: Option<MoveInput>,
    /// Played in order, until one is refused or the episode ends
    #[serde(default, deserialize_with = "move_list")]
    #[schemars(with = "Option<Vec<MoveInput>>")]
    moves: Option<Vec<MoveInput>>,
}

impl Action {
    /// Whatever a model came up with is a move, if only one that is refused: an error would stop its trainer.
    fn moves_in(mut data: Map<String, Value>) -> Vec<MoveInput> {
        // Typed clients add it to every action.
        data.remove("metadata");
        match Self::deserialize(&data) {
            Ok(Self { r#move: Some(single), moves }) if moves.as_ref().is_none_or(Vec::is_empty) => {
                vec![single]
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
        let reply = match serde_json::from_slice::<Request>(message) {
            Ok(Request { r#type, .. }) if r#type == "close" => return None,
            Ok(Request { r#type, data }) => self.reply(&r#type, data.unwrap_or_default()).await,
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

    async fn reply(&mut self, kind: &str, data: Map<String, Value>) -> Reply<'_> {
        match (kind, &mut self.episode) {
            ("reset", slot) => match self.services.dealer.begin_episode(self.game, data).await {
                Ok(episode) => Reply::Observation(slot.insert(episode).opening()),
                Err(error) => error.into(),
            },
            ("step", Some(episode)) => {
                Reply::Observation(self.services.solver.step(episode, &Action::moves_in(data)).await)
            }
            ("step", None) => Reply::Error {
                message: "no episode has begun; reset first".to_owned(),
                code: Fault::SessionError,
            },
            ("state", episode) => Reply::State(episode.as_ref().map(Episode::state).unwrap_or_default()),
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
