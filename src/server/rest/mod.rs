//! The JSON API.

mod bench;
mod openapi;
mod play;
mod replays;
mod service;

use axum::Router;
use axum::routing::{get, post};

use super::json::Json;
use super::{App, Failure};

type Answer<T> = Result<Json<T>, Failure>;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/llms.txt", get(service::llms))
        .route("/openapi.json", get(openapi::serve))
        .route("/health", get(service::health))
        .route("/ready", get(service::ready))
        .route("/stats", get(service::stats))
        .route("/suites", get(bench::suites))
        .route("/runs", post(bench::start_run))
        .route("/runs/{run}", get(bench::scorecard))
        .route("/runs/{run}/settings", post(bench::change_settings))
        .route("/runs/public/{id}", get(bench::public_run))
        .route("/leaderboard", get(bench::leaderboard))
        .route("/agents", get(bench::agent))
        .route("/replays", get(replays::recent))
        .route("/replays/{replay}", get(replays::replay))
        .route("/replays/{replay}/events", get(replays::events))
        .route("/replays/{replay}/board.svg", get(replays::svg))
        .route("/replays/{replay}/board.png", get(replays::png))
        .route("/games", get(play::games))
        .route("/{game}", get(play::rules))
        .route("/{game}/new", post(play::new_game))
        .route("/{game}/solve", post(play::solve))
        .route("/{game}/s/{session}", get(play::state))
        .route("/{game}/s/{session}/move", post(play::make_move))
        .route("/{game}/s/{session}/fork", post(play::fork))
        .route("/{game}/s/{session}/hint", post(play::hint))
}
