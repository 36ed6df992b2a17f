//! Accepting connections, and draining them at the end.

use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::Service;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::throttle::Client;
use super::{App, ServerParts, telemetry};
use crate::bench::Upkeep;

const MAX_CONNECTIONS: usize = 20_000;
const MAX_HEAD: usize = 64 * 1024;
/// How long a connection may take to send a request's head, the quiet time before it included. A client
/// that stops reading gets as long.
const QUIET_TIMEOUT: Duration = Duration::from_secs(30);
/// How long requests under way may take to finish at the end.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(8);

/// Serves until `parts.stop` is cancelled, and then lets the requests under way finish.
pub async fn serve(listener: TcpListener, parts: ServerParts) {
    let app = App(parts.into());
    let _chores = [
        tokio::spawn(app.services.table.clone().sweep(true)),
        tokio::spawn(Upkeep(app.services.runs.clone()).sweep()),
        tokio::spawn(app.services.arc_cards.clone().sweep()),
        tokio::spawn(app.throttle.clone().forget_quiet_clients()),
        tokio::spawn(telemetry::keep_up(app.metrics.clone())),
    ]
    .map(AbortOnDropHandle::new);
    accept(listener, super::routes(&app.services), &app, connection_room()).await;
}

/// Keeps at most `room` connections open, and hangs up on any more.
pub(super) async fn accept(listener: TcpListener, routes: Router<App>, app: &App, room: usize) {
    let (router, connections) = (super::guard::guarded(routes, app.clone()), &app.connections);
    while let Some(accepted) = app.stop.run_until_cancelled(listener.accept()).await {
        let Ok((stream, peer)) = accepted.inspect_err(|error| tracing::warn!(%error, "cannot accept")) else {
            // Most often the system is out of file handles, and trying at once would spin.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let peer = Client::from(peer.ip());
        let Some(admission) = app.throttle.admit(peer).filter(|_| connections.len() < room) else {
            metrics::counter!("parlor_refused_connections_total").increment(1);
            continue;
        };
        let conversation = converse(stream, peer, router.clone(), app.stop.child_token());
        connections.spawn(async move {
            conversation.await;
            drop(admission);
        });
    }
    drop(listener);
    connections.close();
    if tokio::time::timeout(DRAIN_TIMEOUT, connections.wait()).await.is_err() {
        tracing::warn!(open = connections.len(), "stopped before every connection had finished");
    }
}

/// How many connections fit, with file handles to spare for the database.
fn connection_room() -> usize {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        /// macOS names no hard limit, and yet may refuse more than this.
        const OPEN_MAX: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let raise_to = |current| setrlimit(Resource::Nofile, Rlimit { current, maximum });
        let _ = raise_to(maximum).or_else(|_| raise_to(current.map(|handles| handles.max(OPEN_MAX))));
        if let Some(handles) = getrlimit(Resource::Nofile).current {
            return MAX_CONNECTIONS.min(handles as usize * 3 / 4);
        }
    }
    MAX_CONNECTIONS
}

async fn converse(stream: TcpStream, peer: Client, router: Router, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(QUIET_TIMEOUT));
    let router = TowerToHyperService::new(router);
    let service = hyper::service::service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(QUIET_TIMEOUT)
        .max_buf_size(MAX_HEAD)
        .max_header_size(MAX_HEAD)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    // An error here is a client that went away or spoke no HTTP.
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
