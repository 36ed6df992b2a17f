//! The JSON API.

mod bench;
mod openapi;
mod play;
mod replays;
mod service;

use axum::Router;
use axum::routing::{get, post};

use super::{App, Failure};

type Answer<T> = Result<Json<T>, Failure>;

/// Like axum's, without its buffer's repeated growth: a state is the server's most common answer.
struct Json<T>(T);

impl<T: serde::Serialize> axum::response::IntoResponse for Json<T> {
    fn into_response(self) -> axum::response::Response {
        use axum::http::{HeaderValue, header::CONTENT_TYPE};

        let mut body = Vec::with_capacity(2048);
        if let Err(cause) = serde_json::to_writer(&mut body, &self.0) {
            return Failure::from(crate::sessions::Error::internal(cause)).into_response();
        }
        // A closing newline keeps a shell's prompt off the answer.
        body.push(b'\n');
        let mut response = axum::response::Response::new(body.into());
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/llms.txt", get(service::llms))
        .route("/openapi.json", get(service::openapi))
        .route("/health", get(service::health))
        .route("/ready", get(service::ready))
        .route("/stats", get(service::stats))
        .route("/suites", get(bench::suites))
        .route("/runs", post(bench::start_run))
        .route("/runs/{run}", get(bench::scorecard))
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
