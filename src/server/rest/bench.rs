//! The routes of suites, runs and the leaderboard.

use axum::extract::State;

use super::{Answer, Json};
use crate::bench::*;
use crate::server::body::{JsonBody, NoQuery, Path, Query};
use crate::sessions::{Caller, Parlor};

pub async fn suites() -> Json<SuiteList> {
    Json(Suite::list())
}

pub async fn start_run(
    State(parlor): State<Parlor>,
    _: NoQuery,
    caller: Caller,
    JsonBody(request): JsonBody<RunRequest>,
) -> Answer<RunStarted> {
    Ok(Json(parlor.start_run(request, &caller).await?))
}

pub async fn scorecard(State(parlor): State<Parlor>, Path(run): Path<String>) -> Answer<RunReport> {
    Ok(Json(parlor.run_report(&run).await?))
}

pub async fn leaderboard(
    State(parlor): State<Parlor>,
    Query(query): Query<LeaderboardQuery>,
) -> Answer<Leaderboard> {
    Ok(Json(parlor.leaderboard(&query).await?))
}

pub async fn agent(State(parlor): State<Parlor>, Query(query): Query<AgentQuery>) -> Answer<AgentRecord> {
    Ok(Json(parlor.agent_record(&query).await?))
}
