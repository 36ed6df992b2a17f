//! Prometheus metrics. Every label comes from the code, never from a user.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use metrics_exporter_prometheus::{BuildError, PrometheusBuilder, PrometheusHandle};

use super::App;

const BUCKETS: [f64; 10] = [0.0001, 0.0005, 0.001, 0.005, 0.02, 0.1, 0.5, 2.0, 10.0, 30.0];

pub fn install() -> Result<PrometheusHandle, BuildError> {
    PrometheusBuilder::new().set_buckets(&BUCKETS)?.install_recorder()
}

/// Folds timings into their buckets, which would otherwise pile up until someone asks.
pub(super) async fn keep_up(metrics: PrometheusHandle) {
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        metrics.run_upkeep();
    }
}

pub(super) fn record(route: &str, status: StatusCode, elapsed: Duration) {
    let labels = [("route", route.to_owned()), ("status", status.as_str().to_owned())];
    metrics::histogram!("parlor_request_seconds", &labels).record(elapsed);
}

pub(super) async fn render(State(app): State<App>) -> impl IntoResponse {
    metrics::gauge!("parlor_live_sessions").set(app.services.table.live_sessions() as f64);
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.metrics.render())
}
