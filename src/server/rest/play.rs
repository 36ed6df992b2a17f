//! The routes of games and sessions.

use axum::extract::State;
use serde::Deserialize;

use super::{Answer, Json};
use crate::bench::MoveReport;
use crate::players::Caller;
use crate::rules::{GameList, Rules};
use crate::search::{Hint, Solution, SolveRequest};
use crate::server::body::{JsonBody, NoQuery, Path};
use crate::services::Services;
use crate::sessions::{MoveRequest, SessionAnswer, SessionRef};
use parlor_games::Setup;

#[derive(Deserialize)]
pub struct SessionPath {
    game: String,
    session: String,
}

impl SessionPath {
    fn session_ref(&self) -> SessionRef<'_> {
        SessionRef { session: &self.session, game: Some(&self.game) }
    }
}

/// The body of a route that takes no options.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

pub async fn games(State(services): State<Services>) -> Json<GameList> {
    Json(GameList::of(&services.catalog))
}

pub async fn rules(State(services): State<Services>, Path(game): Path<String>) -> Answer<Rules> {
    Ok(Json(Rules::of_game(&services.catalog, &game)?))
}

pub async fn new_game(
    State(services): State<Services>,
    Path(game): Path<String>,
    _: NoQuery,
    caller: Caller,
    JsonBody(setup): JsonBody<Setup>,
) -> Answer<SessionAnswer> {
    Ok(Json(services.sessions.new_game(&game, setup, &caller).await?))
}

pub async fn state(State(services): State<Services>, Path(path): Path<SessionPath>) -> Answer<SessionAnswer> {
    Ok(Json(services.sessions.state(path.session_ref()).await?))
}

pub async fn make_move(
    State(services): State<Services>,
    Path(path): Path<SessionPath>,
    JsonBody(request): JsonBody<MoveRequest>,
) -> Answer<MoveReport> {
    let answer = services.sessions.make_move(path.session_ref(), &request).await?;
    Ok(Json(services.runs.follow_up(answer).await))
}

pub async fn fork(
    State(services): State<Services>,
    Path(path): Path<SessionPath>,
    _: JsonBody<Nothing>,
) -> Answer<SessionAnswer> {
    Ok(Json(services.sessions.fork(path.session_ref()).await?))
}

pub async fn hint(
    State(services): State<Services>,
    Path(path): Path<SessionPath>,
    _: JsonBody<Nothing>,
) -> Answer<Hint> {
    Ok(Json(services.sessions.hint(path.session_ref()).await?))
}

pub async fn solve(
    State(services): State<Services>,
    Path(game): Path<String>,
    _: NoQuery,
    JsonBody(request): JsonBody<SolveRequest>,
) -> Answer<Solution> {
    Ok(Json(services.solver.answer(&game, request).await?))
}
