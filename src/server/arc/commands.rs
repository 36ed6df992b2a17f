//! `RESET`, and `ACTION1` to `ACTION7`.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parlor_games::arc::{Action, GameId, RunState};
use parlor_games::lenient;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Fault;
use crate::arc::{Command, Error, PlayRef, Sender};
use crate::server::body::{JsonBody, Path};
use crate::server::json::Json;
use crate::services::Services;
use crate::store::SessionId;

/// Each has its index as its `id`.
const NAMES: [&str; 8] =
    ["RESET", "ACTION1", "ACTION2", "ACTION3", "ACTION4", "ACTION5", "ACTION6", "ACTION7"];
const LAST_PIXEL: u16 = 63;

#[derive(Deserialize)]
pub struct Body {
    game_id: String,
    card_id: Option<String>,
    guid: Option<String>,
    // Only a click reads them, and some agents send them with every command.
    #[serde(default)]
    x: Value,
    #[serde(default)]
    y: Value,
    #[serde(default)]
    reasoning: Value,
}

#[derive(Serialize)]
struct Answer<'a> {
    game_id: GameId,
    guid: SessionId,
    state: RunState,
    levels_completed: usize,
    win_levels: usize,
    available_actions: [u8; 6],
    action_input: Input,
    full_reset: bool,
    frame: Vec<Vec<&'a [u8]>>,
}

/// A command, as its answer repeats it.
#[derive(Serialize)]
struct Input {
    id: usize,
    data: Data,
    reasoning: Value,
}

#[derive(Serialize)]
struct Data {
    game_id: GameId,
    #[serde(flatten)]
    click: Option<Click>,
}

#[derive(Clone, Copy, Serialize)]
struct Click {
    x: u16,
    y: u16,
}

pub async fn command(
    State(services): State<Services>,
    sender: Sender,
    Path(name): Path<String>,
    JsonBody(body): JsonBody<Body>,
) -> Result<Response, Fault> {
    let id = id_of(&name)?;
    let (command, game) = (read(id, &body)?, body.game_id.parse().map_err(Error::UnknownGame)?);
    let [guid, card] = [&body.guid, &body.card_id].map(|id| id.as_deref().filter(|id| !id.is_empty()));
    let observed = match (guid, card, command) {
        (Some(guid), ..) => {
            services
                .arc_commands
                .command(PlayRef { guid, game, card }, command, &body.reasoning, &sender)
                .await?
        }
        (None, Some(card), Command::Reset) => {
            services.arc_commands.start(card, game, &body.reasoning, &sender).await?
        }
        (None, None, Command::Reset) => {
            return Err(Fault::invalid("send `card_id` to start a play, or its `guid`"));
        }
        (None, ..) => return Err(Fault::invalid("send the `guid` that RESET gave")),
    };
    let click = if let Command::Act(Action::Click { x, y }) = command { Some(Click { x, y }) } else { None };
    let (run, frames) = (&observed.run, observed.frames());
    let answer = Answer {
        game_id: game,
        guid: observed.guid,
        state: run.state,
        levels_completed: run.levels_completed,
        win_levels: run.level_actions.len(),
        available_actions: [1, 2, 3, 4, 5, 6],
        action_input: Input { id, data: Data { game_id: game, click }, reasoning: body.reasoning },
        full_reset: run.actions() == 0,
        frame: frames.iter().map(|frame| frame.iter().map(|row| &row[..]).collect()).collect(),
    };
    Ok(Json(answer).into_response())
}

fn id_of(name: &str) -> Result<usize, Fault> {
    NAMES.iter().position(|known| *known == name).ok_or_else(|| Fault {
        status: StatusCode::NOT_FOUND,
        ..Fault::invalid("there is no such command; send RESET, or one of ACTION1 to ACTION7")
    })
}

fn read(id: usize, body: &Body) -> Result<Command, Fault> {
    let pixel = |value: &Value| {
        let pixel = lenient::whole(value).ok().filter(|&pixel| pixel <= LAST_PIXEL);
        pixel.ok_or_else(|| Fault::invalid(format!("ACTION6 takes an `x` and a `y` from 0 to {LAST_PIXEL}")))
    };
    Ok(Command::Act(match id {
        0 => return Ok(Command::Reset),
        1 => Action::Up,
        2 => Action::Down,
        3 => Action::Left,
        4 => Action::Right,
        5 => Action::Launch,
        6 => Action::Click { x: pixel(&body.x)?, y: pixel(&body.y)? },
        _ => Action::Wait,
    }))
}
