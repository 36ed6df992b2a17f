//! What every request passes: admission on the way in, and one log line on the way out.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::*;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::throttle::Client;
use super::{App, Failure, telemetry};

pub async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    // The pattern, never the URI: that holds the session id.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = match app.site.check(request.headers(), request.uri().path()) {
        Ok(()) => with_cors(&app, request, next).await,
        Err(failure) => failure.into_response(),
    };
    let route = route.as_ref().map_or("unknown", MatchedPath::as_str);
    telemetry::record(route, response.status(), started.elapsed());
    tracing::debug!(%method, route, status = response.status().as_u16(), elapsed = ?started.elapsed(), "request");
    response
}

/// Only trusted origins come this far, so each is granted what it asks for.
async fn with_cors(app: &App, request: Request, next: Next) -> Response {
    let Some(origin) = request.headers().get(ORIGIN).cloned() else {
        return throttled(app, request, next).await.into_response();
    };
    let mut response = match *request.method() {
        Method::OPTIONS => preflight(request.headers()),
        _ => throttled(app, request, next).await.into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
    headers.append(VARY, HeaderValue::from_static("origin"));
    response
}

async fn throttled(app: &App, request: Request, next: Next) -> Result<Response, Failure> {
    // A liveness probe may share its address with players, and failing it would restart the server.
    if let Some(&peer) = request.extensions().get::<Client>().filter(|_| request.uri().path() != "/health") {
        app.throttle.check(app.throttle.sender(peer, request.headers()))?;
    }
    Ok(next.run(request).await)
}

fn preflight(asked: &HeaderMap) -> Response {
    let headers = asked
        .get(ACCESS_CONTROL_REQUEST_HEADERS)
        .map(|names| [(ACCESS_CONTROL_ALLOW_HEADERS, names.clone())]);
    let grants = [(ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"), (ACCESS_CONTROL_MAX_AGE, "7200")];
    (StatusCode::NO_CONTENT, grants, headers, ()).into_response()
}
