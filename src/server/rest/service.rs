//! The routes about the server itself.

use axum::extract::State;
use axum::http::HeaderMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Answer, Json};
use crate::server::body::Query;
use crate::server::{App, llms};
use crate::sessions::{Parlor, Stats, StatsQuery};

#[derive(Serialize, JsonSchema)]
pub struct Health {
    ok: bool,
    version: &'static str,
}

pub async fn health() -> Json<Health> {
    Json(Health { ok: true, version: env!("CARGO_PKG_VERSION") })
}

pub async fn ready(State(parlor): State<Parlor>) -> Answer<Health> {
    parlor.ping().await?;
    Ok(health().await)
}

pub async fn stats(State(parlor): State<Parlor>, Query(query): Query<StatsQuery>) -> Answer<Stats> {
    Ok(Json(parlor.stats(&query).await?))
}

pub async fn llms(State(app): State<App>, headers: HeaderMap) -> String {
    llms::render(&app.parlor.catalog, &app.site.base_url_for(&headers))
}

pub async fn openapi(State(app): State<App>, headers: HeaderMap) -> Json<Value> {
    Json(super::openapi::document(&app.parlor.catalog, &app.site.base_url_for(&headers)))
}
