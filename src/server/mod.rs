//! The HTTP fronts. Each parses a request, calls one of the services, and formats the answer.

mod arc;
mod body;
mod failure;
mod graphql;
mod guard;
mod identity;
mod json;
mod listen;
mod llms;
pub mod mcp;
mod openenv;
mod origins;
mod picture;
mod rest;
mod socket;
mod telemetry;
#[cfg(test)]
mod tests;
mod throttle;
mod web;

use std::ops::Deref;
use std::sync::Arc;

use axum::Router;
use axum::extract::FromRef;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use graphql::Graph;
pub use listen::serve;
pub use origins::Site;
pub use telemetry::install as install_metrics;
pub use throttle::Throttle;

use crate::services::Services;
use failure::Failure;

/// Every request clones it more than once, so it is one pointer.
#[derive(Clone)]
pub struct App(Arc<ServerParts>);

pub struct ServerParts {
    pub services: Services,
    pub site: Site,
    pub throttle: Arc<Throttle>,
    pub metrics: PrometheusHandle,
    /// Cancelled when the server is to drain.
    pub stop: CancellationToken,
    /// A WebSocket outlives its HTTP connection, and takes a token of its own.
    pub connections: TaskTracker,
}

impl Deref for App {
    type Target = ServerParts;

    fn deref(&self) -> &ServerParts {
        &self.0
    }
}

impl FromRef<App> for Services {
    fn from_ref(app: &App) -> Self {
        app.services.clone()
    }
}

fn routes(services: &Services) -> Router<App> {
    rest::routes()
        .merge(web::routes())
        .merge(mcp::routes(services))
        .merge(graphql::routes(services))
        .merge(openenv::routes())
        .merge(arc::routes())
        .route("/metrics", axum::routing::get(telemetry::render))
        .fallback(failure::unknown_route)
        .method_not_allowed_fallback(failure::wrong_method)
        .layer(axum::middleware::from_fn(web::guide_lost_browsers))
}
