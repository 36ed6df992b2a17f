//! MCP over streamable HTTP. It keeps no MCP session, so restarts and replicas cost a client nothing.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use http_body_util::{BodyExt, Full};
use rmcp::ServerHandler;
use rmcp::model::ProtocolVersion;
use rmcp::transport::common::http_header::HEADER_MCP_PROTOCOL_VERSION;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::value::RawValue;

use super::{Handler, normalize};
use crate::error::Error;
use crate::server::json::Json;
use crate::server::{App, Failure, body};
use crate::services::Services;

pub fn routes(services: &Services) -> Router<App> {
    let route = endpoint(Handler::new(services));
    Router::new().route("/mcp", route.clone()).route("/mcp/", route)
}

pub(super) fn endpoint<S: Clone + Send + Sync + 'static>(
    handler: impl ServerHandler + Clone,
) -> MethodRouter<S> {
    // Hosts and origins are checked before a request gets here, or else the path is a secret.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .disable_allowed_origins();
    let service = StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config);
    let endpoint = Arc::new(Endpoint { service });
    axum::routing::post(async move |request| endpoint.handle(request).await)
}

struct Endpoint<H> {
    service: StreamableHttpService<H, NeverSessionManager>,
}

impl<H: ServerHandler> Endpoint<H> {
    async fn handle(&self, request: Request) -> Result<Response, Failure> {
        let (parts, body) = request.into_parts();
        let message = body::read(body).await?;
        let version = parts.headers.get(HEADER_MCP_PROTOCOL_VERSION);
        let has_batches = version.is_none_or(|version| version == ProtocolVersion::V_2025_03_26.as_str());
        match normalize::batch(&message).filter(|_| has_batches) {
            Some(messages) => self.answer_batch(parts, messages).await,
            None => Ok(self.answer(parts, message).await),
        }
    }

    async fn answer(&self, mut parts: Parts, message: Bytes) -> Response {
        // rmcp insists on headers that real clients leave out, though the answer is plain JSON either way.
        parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let body = Full::new(normalize::message(message));
        self.service.handle(Request::from_parts(parts, body)).await.into_response()
    }

    async fn answer_batch(&self, parts: Parts, messages: Vec<Bytes>) -> Result<Response, Failure> {
        let mut answers: Vec<Box<RawValue>> = Vec::new();
        for message in messages {
            let body = self.answer(parts.clone(), message).await.collect().await.map_err(Error::internal)?;
            // A notification has no answer.
            answers.extend(serde_json::from_slice(&body.to_bytes()).ok());
        }
        Ok(if answers.is_empty() {
            StatusCode::ACCEPTED.into_response()
        } else {
            Json(answers).into_response()
        })
    }
}
