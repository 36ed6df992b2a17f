//! The routes for onlookers.

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderName};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};

use super::{Answer, Json};
use crate::replays::{RecentGames, Replay, ReplayQuery, replay_id};
use crate::server::body::{Path, Query};
use crate::server::{App, Failure, picture};
use crate::services::Services;

pub async fn recent(State(services): State<Services>) -> Answer<RecentGames> {
    Ok(Json(services.replays.recent().await?))
}

pub async fn replay(
    State(services): State<Services>,
    Path(id): Path<String>,
    Query(query): Query<ReplayQuery>,
) -> Answer<Replay> {
    Ok(Json(services.replays.replay(&id, query).await?))
}

/// The state now and each new one, then an `end` event if the session expires. When the server stops, the
/// stream just closes, so that a browser connects again.
pub async fn events(State(app): State<App>, Path(id): Path<String>) -> Result<impl IntoResponse, Failure> {
    let (now, watcher) = app.services.replays.watch(replay_id(&id)?).await?;
    let later = stream::unfold(watcher, async |mut watcher| Some((watcher.next().await?, watcher)));
    let states = stream::iter([now]).chain(later).map(|state| Event::default().json_data(state));
    let events = states.chain(stream::iter([Ok(Event::default().event("end").data("expired"))]));
    let sse =
        Sse::new(events.take_until(app.stop.clone().cancelled_owned())).keep_alive(KeepAlive::default());
    // nginx would otherwise hold events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], sse))
}

pub async fn svg(
    State(services): State<Services>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let picture = services.replays.overview(replay_id(&id)?).await?.state.play().picture();
    Ok((picture_headers("image/svg+xml"), picture))
}

pub async fn png(
    State(services): State<Services>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let state = services.replays.overview(replay_id(&id)?).await?.state;
    Ok((picture_headers("image/png"), picture::png(&services, &state).await?))
}

fn picture_headers(media_type: &'static str) -> [(HeaderName, &'static str); 3] {
    [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache"), (CONTENT_SECURITY_POLICY, "default-src 'none'")]
}
