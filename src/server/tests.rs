//! The limits of a connection, through real sockets. They run in this process, so that a test can move the
//! clock, narrow the room and add a route that panics.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;
use parlor_games::Catalog;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::*;
use crate::config::Config;
use crate::store::Location;

const HEALTH: &str = "GET /health HTTP/1.1\r\n\r\n";

async fn panics() {
    panic!("on purpose");
}

async fn start(room: usize) -> App {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let app = App(Arc::new(ServerParts {
        services: Services::new(
            Catalog::default(),
            Location::Memory.open().await.unwrap(),
            Config::default(),
        ),
        site: Site {
            address: listener.local_addr().unwrap(),
            public_url: None,
            other_hosts: Vec::new(),
            guests: Vec::new(),
        },
        throttle: Arc::new(Throttle::new(1_000, 0)),
        metrics: PrometheusBuilder::new().build_recorder().handle(),
        stop: CancellationToken::new(),
        connections: TaskTracker::new(),
    }));
    let (routes, server) = (routes(&app.services).route("/panic", get(panics)), app.clone());
    tokio::spawn(async move { listen::accept(listener, routes, &server, room).await });
    app
}

/// The start of the answer, which is empty if the server hangs up.
async fn exchange(stream: &mut TcpStream, request: &str) -> String {
    // The server may answer and hang up before it has read everything.
    let _ = stream.write_all(request.as_bytes()).await;
    let mut answer = [0; 2048];
    let length = stream.read(&mut answer).await.unwrap_or(0);
    String::from_utf8_lossy(&answer[..length]).into_owned()
}

async fn ask(address: SocketAddr, request: &str) -> (TcpStream, String) {
    let mut stream = TcpStream::connect(address).await.unwrap();
    let answer = exchange(&mut stream, request).await;
    (stream, answer)
}

async fn takes_one_more_connection(app: &App) {
    let (first, answer) = ask(app.site.address, HEALTH).await;
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    assert_eq!(ask(app.site.address, HEALTH).await.1, "");
    drop(first);
    while !app.connections.is_empty() {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    assert!(ask(app.site.address, HEALTH).await.1.starts_with("HTTP/1.1 200"), "its place is free again");
}

#[tokio::test]
async fn a_connection_past_the_servers_room_is_dropped() {
    takes_one_more_connection(&start(1).await).await;
}

#[tokio::test]
async fn a_connection_past_a_clients_share_is_dropped() {
    let app = start(100).await;
    let client = IpAddr::from(Ipv4Addr::LOCALHOST).into();
    let mut share: Vec<_> = std::iter::from_fn(|| app.throttle.admit(client)).collect();
    share.pop();
    takes_one_more_connection(&app).await;
}

#[tokio::test]
async fn a_body_that_does_not_arrive_is_answered_408_and_a_silent_client_is_dropped() {
    let app = start(100).await;
    // The server asks for the body only once it has begun to wait for it.
    let head = "POST /fix-bolto/new HTTP/1.1\r\ncontent-length: 2\r\nexpect: 100-continue\r\n\r\n";
    let (mut slow, answer) = ask(app.site.address, head).await;
    assert!(answer.starts_with("HTTP/1.1 100"), "{answer}");
    let (mut silent, _) = ask(app.site.address, HEALTH).await;
    tokio::time::pause();
    let answer = exchange(&mut slow, "{").await;
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("too_slow"), "{answer}");
    assert_eq!(exchange(&mut silent, "").await, "");
}

#[tokio::test]
async fn an_oversized_head_is_answered_431() {
    let app = start(100).await;
    for (size, status) in [(65_000, 200), (66_000, 431), (70_000, 431), (200_000, 431)] {
        let request = format!("GET /health HTTP/1.1\r\nx-padding: {}\r\n\r\n", "x".repeat(size));
        let (_, answer) = ask(app.site.address, &request).await;
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{size}: {answer}");
    }
}

#[tokio::test]
async fn a_panic_is_answered_500_and_the_connection_goes_on() {
    let app = start(100).await;
    let (mut stream, answer) = ask(app.site.address, "GET /panic HTTP/1.1\r\n\r\n").await;
    assert!(answer.starts_with("HTTP/1.1 500") && answer.contains(r#""code":"internal""#), "{answer}");
    assert!(!answer.contains("on purpose"));
    assert!(exchange(&mut stream, HEALTH).await.starts_with("HTTP/1.1 200"));
}
