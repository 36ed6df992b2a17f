//! ARC-AGI-3's REST protocol.

mod commands;
mod fault;

use axum::Router;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use parlor_games::arc::GameId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::body::{JsonBody, Path};
use super::json::Json;
use super::{App, Failure, identity};
use crate::arc::{CardOpening, Error, Listing, PublicCard, Scorecard, Sender};
use crate::services::Services;
use crate::store::SessionId;
use fault::Fault;
pub use fault::answer_in_time_and_kind;

/// A base URL that ends in a slash gives the second, and the client would not follow a redirect with its body.
const PREFIXES: [&str; 2] = ["/api/", "//api/"];

type Answer<T> = Result<Json<T>, Fault>;

pub fn serves(path: &str) -> bool {
    PREFIXES.iter().any(|prefix| path.starts_with(prefix))
}

pub fn routes() -> Router<App> {
    PREFIXES.into_iter().fold(Router::new(), |router, prefix| {
        router
            .route(&format!("{prefix}games"), get(games))
            .route(&format!("{prefix}games/anonkey"), get(anonymous_key))
            .route(&format!("{prefix}games/{{game}}"), get(game))
            .route(&format!("{prefix}scorecard/open"), post(open_card))
            .route(&format!("{prefix}scorecard/close"), post(close_card))
            .route(&format!("{prefix}scorecard/{{card}}"), get(read_card))
            .route(&format!("{prefix}scorecard/{{card}}/{{game}}"), get(read_card))
            .route(&format!("{prefix}public/scorecard/{{card}}"), get(public_card))
            .route(&format!("{prefix}cmd/{{command}}"), post(commands::command))
    })
}

impl<S: Sync> FromRequestParts<S> for Sender {
    type Rejection = Fault;

    /// Any key will do, and so will none.
    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Fault> {
        let key = parts.headers.get("x-api-key").map(|key| key.as_bytes()).unwrap_or_default();
        let caller = identity::caller(&parts.headers).map_err(Failure::from)?;
        Ok(Self { key: String::from_utf8_lossy(key).into_owned(), caller })
    }
}

#[derive(Serialize)]
struct Game {
    game_id: GameId,
    title: String,
    tags: [&'static str; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_actions: Option<Vec<u32>>,
}

impl From<Listing> for Game {
    fn from(Listing { id, baselines, .. }: Listing) -> Self {
        Self {
            game_id: id,
            title: id.stem().to_uppercase(),
            tags: ["keyboard_click"],
            baseline_actions: baselines,
        }
    }
}

async fn anonymous_key() -> Json<Value> {
    Json(json!({ "api_key": SessionId::random() }))
}

async fn games(State(services): State<Services>) -> Json<Vec<Game>> {
    Json(services.arc_games.list().await.into_iter().map(Game::from).collect())
}

async fn game(State(services): State<Services>, Path(id): Path<String>) -> Answer<Game> {
    let id = id.parse().map_err(|unknown| Fault::of_reading(Error::UnknownGame(unknown)))?;
    Ok(Json(services.arc_games.list_of(&[id]).await.remove(0).into()))
}

async fn open_card(
    State(services): State<Services>,
    sender: Sender,
    JsonBody(opening): JsonBody<CardOpening>,
) -> Answer<Value> {
    Ok(Json(json!({ "card_id": services.arc_cards.open(opening, &sender).await? })))
}

#[derive(Deserialize)]
struct CardPath {
    card: String,
    game: Option<String>,
}

async fn read_card(
    State(app): State<App>,
    sender: Sender,
    headers: HeaderMap,
    Path(CardPath { card, game }): Path<CardPath>,
) -> Answer<Scorecard> {
    let game = game
        .map(|id| id.parse())
        .transpose()
        .map_err(|unknown| Fault::of_reading(Error::UnknownGame(unknown)))?;
    let card = app.services.arc_cards.read(&card, game, &sender, &app.site.base_url_for(&headers)).await;
    card.map(Json).map_err(Fault::of_reading)
}

async fn public_card(
    State(app): State<App>,
    headers: HeaderMap,
    Path(id): Path<String>,
) -> Answer<PublicCard> {
    app.services
        .arc_cards
        .observe(&id, &app.site.base_url_for(&headers))
        .await
        .map(Json)
        .map_err(Fault::of_reading)
}

#[derive(Deserialize)]
struct Closing {
    card_id: String,
}

async fn close_card(
    State(app): State<App>,
    sender: Sender,
    headers: HeaderMap,
    JsonBody(Closing { card_id }): JsonBody<Closing>,
) -> Answer<Scorecard> {
    match app.services.arc_cards.close(&card_id, &sender, &app.site.base_url_for(&headers)).await {
        Err(error @ (Error::UnknownCard | Error::ClosedCard)) => {
            Err(Fault { status: StatusCode::NOT_FOUND, ..Fault::invalid(error) })
        }
        card => Ok(Json(card?)),
    }
}
