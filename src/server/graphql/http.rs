//! `/query`: POST, GET, and the upgrade to a WebSocket.

use async_graphql::Request;
use async_graphql::parser::types::OperationType;
use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::header::{ALLOW, CACHE_CONTROL, UPGRADE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde::Deserialize;

use super::{Graph, limits, refusal, socket};
use crate::error::Error;
use crate::players::Caller;
use crate::server::body::{JsonBody, Query};
use crate::server::{App, Failure};
use crate::services::Services;

pub fn routes(services: &Services) -> Router<App> {
    let query = get(read_or_upgrade).post(post).layer(Extension(Graph::new(services)));
    Router::new().route("/query", query)
}

/// A [`Failure`] in the shape that GraphQL clients read.
struct Rejection(Failure);

impl<E: Into<Failure>> From<E> for Rejection {
    fn from(failure: E) -> Self {
        Self(failure.into())
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let body = Json(refusal(&self.0.error));
        (self.0.into_response().into_parts().0, body).into_response()
    }
}

async fn post(
    Extension(graph): Extension<Graph>,
    caller: Result<Caller, Failure>,
    body: Result<JsonBody<Request>, Failure>,
) -> Result<Response, Rejection> {
    Ok(Json(graph.execute(body?.0, caller?).await).into_response())
}

/// The library's reader of these misses `operationName`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    query: String,
    operation_name: Option<String>,
    variables: String,
}

async fn read_or_upgrade(
    State(app): State<App>,
    Extension(graph): Extension<Graph>,
    mut parts: axum::http::request::Parts,
) -> Result<Response, Rejection> {
    let caller = Caller::from_request_parts(&mut parts, &()).await?;
    if parts.headers.contains_key(UPGRADE) && parts.uri.query().is_none_or(|text| !text.contains("query=")) {
        return Ok(socket::accept(app, graph, caller, parts).await?);
    }
    let Query(Parameters { query, operation_name, variables }) =
        Query::from_request_parts(&mut parts, &()).await?;
    let mut request = Request::new(query);
    request.operation_name = operation_name;
    if !variables.is_empty() {
        request.variables = serde_json::from_str(&variables)
            .map_err(|_| Error::Invalid("`variables` must be a JSON object".to_owned()))?;
    }
    // Any page can make a browser send a GET, so a GET changes nothing.
    if limits::check(&mut request) == Ok(Some(OperationType::Mutation)) {
        let body = Json(refusal("GET runs queries only; send a mutation with POST"));
        return Ok((StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")], body).into_response());
    }
    Ok(([(CACHE_CONTROL, "no-store")], Json(graph.execute(request, caller).await)).into_response())
}
