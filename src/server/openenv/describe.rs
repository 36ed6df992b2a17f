//! What OpenEnv's tools ask of an environment over plain HTTP.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use schemars::schema_for;
use serde_json::{Map, Value, json};

use super::Named;
use super::messages::Action;
use crate::server::body::JsonBody;
use crate::server::{App, Failure};

use parlor_games::{EpisodeState, Observation, Scoring};

/// Of the protocol, which OpenEnv's validator reads from the OpenAPI document.
const STANDARD_VERSION: &str = "1.0.0";
const METHOD_NOT_FOUND: i32 = -32601;

pub async fn health(_: Named) -> Json<Value> {
    Json(json!({ "status": "healthy" }))
}

pub async fn metadata(Named(game): Named) -> Json<Value> {
    let scoring = if game.is_for_points { Scoring::Points } else { Scoring::Efficiency };
    Json(json!({
        "name": game.id,
        "description": game.summary,
        "readme_content": format!("{}\n\n{}", game.task_rules.trim_end(), scoring.rules()),
        "version": env!("CARGO_PKG_VERSION"),
    }))
}

pub async fn schema(_: Named) -> Json<Value> {
    Json(json!({
        "action": schema_for!(Action),
        "observation": schema_for!(Observation),
        "state": schema_for!(EpisodeState),
    }))
}

pub async fn openapi(Named(game): Named, State(app): State<App>, headers: HeaderMap) -> Json<Value> {
    let object = json!({ "application/json": { "schema": { "type": "object" } } });
    let failure = json!({
        "description": "A failure",
        "content": { "application/json": { "schema": schema_for!(Failure) } },
    });
    let get =
        |status: &str, answer| json!({ "get": { "responses": { status: answer, "default": failure } } });
    let read = |what: &str| get("200", json!({ "description": what, "content": object }));
    Json(json!({
        "openapi": "3.1.0",
        "info": { "title": format!("{} for OpenEnv", game.name), "version": STANDARD_VERSION },
        "servers": [{ "url": format!("{}/openenv/{}", app.site.base_url_for(&headers), game.id) }],
        "paths": {
            "/ws": get("101", json!({ "description": "A WebSocket that takes reset, step, state and close" })),
            "/health": read("The server is up"),
            "/metadata": read("The game's name and rules"),
            "/schema": read("The schemas of actions, observations and states"),
        },
    }))
}

/// An environment must answer in JSON-RPC here, even if it has no tools.
pub async fn mcp(_: Named, JsonBody(request): JsonBody<Map<String, Value>>) -> Json<Value> {
    let message = "this environment has no tools: step it over ./ws, or use the server's own /mcp";
    Json(json!({
        "jsonrpc": "2.0",
        "id": request.get("id"),
        "error": { "code": METHOD_NOT_FOUND, "message": message },
    }))
}
