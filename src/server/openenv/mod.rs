//! Each game as an OpenEnv environment. Episodes run over a WebSocket; the other routes describe it.

mod describe;
mod messages;
mod socket;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::routing::{get, post};

use super::body::Path;
use super::{App, Failure};
use crate::error::Error;
use parlor_games::About;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/openenv/{game}", get(describe::metadata))
        .route("/openenv/{game}/metadata", get(describe::metadata))
        .route("/openenv/{game}/health", get(describe::health))
        .route("/openenv/{game}/schema", get(describe::schema))
        .route("/openenv/{game}/openapi.json", get(describe::openapi))
        .route("/openenv/{game}/mcp", post(describe::mcp))
        .route("/openenv/{game}/ws", get(socket::open))
}

/// The game that the path names.
struct Named(&'static About);

impl FromRequestParts<App> for Named {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Failure> {
        let Path::<String>(name) = Path::from_request_parts(parts, app).await?;
        Ok(Self(app.services.catalog.find(&name).map_err(Error::from)?.about()))
    }
}
