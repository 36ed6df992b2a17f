//! MCP over streamable HTTP. It keeps no MCP session, so restarts and replicas cost a client nothing.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::{Handler, without_null_arguments};
use crate::server::{App, Failure, body};
use crate::sessions::Parlor;

type Service = StreamableHttpService<Handler, NeverSessionManager>;

pub fn routes(parlor: &Parlor) -> Router<App> {
    let handler = Handler::new(parlor);
    // Hosts and origins are checked for every route alike, before a request gets here.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .disable_allowed_origins();
    let service = Arc::new(Service::new(move || Ok(handler.clone()), Arc::default(), config));
    let route = axum::routing::post(async move |request| handle(&service, request).await);
    Router::new().route("/mcp", route.clone()).route("/mcp/", route)
}

async fn handle(service: &Service, request: Request) -> Result<Response, Failure> {
    let (mut parts, body) = request.into_parts();
    let body = http_body_util::Full::new(without_null_arguments(body::read(body).await?));
    // rmcp insists on headers that real clients leave out, though the answer is plain JSON either way.
    parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    Ok(service.handle(Request::from_parts(parts, body)).await.into_response())
}
