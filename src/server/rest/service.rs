//! The routes about the server itself.

use axum::extract::State;
use axum::http::HeaderMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Answer, Json};
use crate::error::Error;
use crate::players::{Stats, StatsQuery};
use crate::server::body::Query;
use crate::server::{App, llms};
use crate::services::Services;

#[derive(Serialize, JsonSchema)]
pub struct Health {
    ok: bool,
    version: &'static str,
}

pub async fn health() -> Json<Health> {
    Json(Health { ok: true, version: env!("CARGO_PKG_VERSION") })
}

pub async fn ready(State(services): State<Services>) -> Answer<Health> {
    services.store.logs.ping().await.map_err(Error::from)?;
    Ok(health().await)
}

pub async fn stats(State(services): State<Services>, Query(query): Query<StatsQuery>) -> Answer<Stats> {
    Ok(Json(Stats::read(&services.store, &query).await?))
}

pub async fn llms(State(app): State<App>, headers: HeaderMap) -> String {
    llms::render(&app.services.catalog, &app.site.base_url_for(&headers))
}
