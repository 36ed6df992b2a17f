//! What every request passes on its way to a route, in this order: the deadline of ARC's protocol, the check of
//! its host and origin, CORS, the rate limit, and a net for panics.

use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{ORIGIN, RETRY_AFTER};
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::throttle::Client;
use super::{App, Failure, arc, telemetry};
use crate::error::Error;

pub fn guarded(routes: Router<App>, app: App) -> Router {
    // Only trusted origins come this far, so each is granted what it asks for.
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .expose_headers([RETRY_AFTER])
        .vary([ORIGIN])
        .max_age(Duration::from_hours(2));
    let on_panic = |_| Failure::from(Error::internal("a request panicked")).into_response();
    let layers = (
        from_fn(arc::answer_in_time_and_kind),
        from_fn_with_state(app.clone(), check_and_log),
        cors,
        from_fn_with_state(app.clone(), throttle),
        CatchPanicLayer::custom(on_panic),
    );
    routes.layer(layers).with_state(app)
}

async fn check_and_log(State(app): State<App>, request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    // The pattern, never the URI: that holds the session id.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = match app.site.check(request.headers(), request.uri().path()) {
        // The CORS layer would answer a preflight with 200, and clients have seen 204.
        Ok(()) if method == Method::OPTIONS => {
            (StatusCode::NO_CONTENT, next.run(request).await).into_response()
        }
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    let route = route.as_ref().map_or("unknown", MatchedPath::as_str);
    telemetry::record(route, response.status(), started.elapsed());
    tracing::debug!(%method, route, status = response.status().as_u16(), elapsed = ?started.elapsed(), "request");
    response
}

async fn throttle(State(app): State<App>, request: Request, next: Next) -> Result<Response, Failure> {
    // A liveness probe may share its address with players, and failing it would restart the server.
    if let Some(&peer) = request.extensions().get::<Client>().filter(|_| request.uri().path() != "/health") {
        let sender = app.throttle.sender(peer, request.headers());
        if arc::serves(request.uri().path()) {
            app.throttle.delay(sender).await?;
        } else {
            app.throttle.check(sender)?;
        }
    }
    Ok(next.run(request).await)
}
