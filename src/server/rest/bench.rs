//! The routes of suites, runs and the leaderboard.

use axum::extract::State;

use parlor_games::{Suite, SuiteList};

use super::{Answer, Json};
use crate::bench::*;
use crate::players::Caller;
use crate::server::body::{JsonBody, NoQuery, Path, Query};
use crate::services::Services;

pub async fn suites() -> Json<SuiteList> {
    Json(Suite::list())
}

pub async fn start_run(
    State(services): State<Services>,
    _: NoQuery,
    caller: Caller,
    JsonBody(request): JsonBody<RunRequest>,
) -> Answer<RunStarted> {
    Ok(Json(services.runs.start(request, &caller).await?))
}

pub async fn scorecard(State(services): State<Services>, Path(run): Path<String>) -> Answer<RunReport> {
    Ok(Json(services.runs.report(&run).await?))
}

pub async fn change_settings(
    State(services): State<Services>,
    Path(run): Path<String>,
    JsonBody(change): JsonBody<SettingsChange>,
) -> Answer<Settings> {
    Ok(Json(services.runs.change_settings(&run, change).await?))
}

pub async fn public_run(State(services): State<Services>, Path(id): Path<String>) -> Answer<PublicRun> {
    Ok(Json(services.runs.observe(&id).await?))
}

pub async fn leaderboard(
    State(services): State<Services>,
    Query(query): Query<LeaderboardQuery>,
) -> Answer<Leaderboard> {
    Ok(Json(services.rankings.leaderboard(&query).await?))
}

pub async fn agent(State(services): State<Services>, Query(query): Query<AgentQuery>) -> Answer<AgentRecord> {
    Ok(Json(services.rankings.agent_record(&query).await?))
}
