//! What makes a server safe on a public address.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;
use crate::mcp::Agent;

#[tokio::test]
async fn a_page_on_another_origin_can_neither_play_nor_read() {
    let server =
        Server::with(&["--public-url", "https://parlor.example", "--allow-origin", "https://friend.example"]);
    for origin in ["https://evil.example", "null", "http://localhost:3000", "http://parlor.example"] {
        for request in [server.posting("/fix-bolto/new", ""), server.request(Method::GET, "/stats")] {
            fails(request.header("origin", origin), 403, "forbidden_origin", "--allow-origin").await;
        }
    }
    fails(server.posting("/mcp", "{}").header("origin", "https://evil.example"), 403, "forbidden_origin", "")
        .await;
    fails(
        server.request(Method::GET, "/stats").header("host", "rebound.example"),
        403,
        "forbidden_host",
        "--public-url",
    )
    .await;
    for origin in [&server.base, "https://parlor.example", "https://friend.example"] {
        ok(server.posting("/fix-bolto/new", "").header("origin", origin)).await;
    }
    ok(server.request(Method::GET, "/stats").header("host", "parlor.example")).await;
}

/// Sends requests, each with its own `X-Forwarded-For`, and counts the refused.
async fn limited(server: &Api, count: usize, forwarded: impl Fn(usize) -> String) -> usize {
    let requests = (0..count)
        .map(|n| server.request(Method::GET, "/games").header("x-forwarded-for", forwarded(n)).send());
    let responses = join_all(requests).await.into_iter().map(Result::unwrap);
    responses.filter(|r| r.status() == 429).inspect(|r| assert_eq!(r.headers()["retry-after"], "1")).count()
}

#[tokio::test]
async fn the_rate_limit_is_per_client_and_trusts_only_named_proxies() {
    let many_clients = |n| format!("192.0.2.1, 198.51.100.{n}");
    assert_eq!(limited(&Server::start(), 200, many_clients).await, 0, "off on loopback");
    let direct = Server::with(&["--rate-limit", "1"]);
    assert!(limited(&direct, 40, many_clients).await > 0);
    direct.get("/health").await;

    let proxied = Server::with(&["--rate-limit", "1", "--trusted-proxies", "1"]);
    assert_eq!(limited(&proxied, 40, many_clients).await, 0);
    assert!(limited(&proxied, 40, |n| format!("198.51.100.{n}, 192.0.2.1")).await > 0);
}

#[tokio::test]
async fn a_reserved_name_needs_its_token() {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "Champion 0123456789abcdef\n").unwrap();
    let server = Server::with(&["--keys", keys.path().to_str().unwrap()]);
    let new = |name: &str| server.posting("/fix-bolto/new", "").header("x-agent-name", name);
    fails(new(" CHAMPION "), 401, "unauthorized", "reserved").await;
    fails(new("Champion").bearer_auth("guess"), 401, "unauthorized", "does not know that token").await;
    fails(new("other").bearer_auth("0123456789abcdef"), 401, "unauthorized", "another name").await;
    let impostor = Agent::connect(&server)
        .await
        .result("new_game", json!({ "game": "fix-bolto", "agent": "champion" }))
        .await;
    assert_eq!(impostor.is_error, Some(true));

    for request in [
        new("champion").bearer_auth("0123456789abcdef"),
        new("").bearer_auth("0123456789abcdef"),
        new("free"),
    ] {
        ok(request).await;
    }
    assert_eq!(
        (server.record_of("Champion").await, server.record_of("free").await),
        (Some((2, 0)), Some((1, 0)))
    );
}

#[tokio::test]
async fn no_solver_reveals_nothing_about_a_pasted_board() {
    let server = Server::with(&["--no-solver"]);
    let new = server.post("/fix-bolto/new", json!({})).await;
    assert_eq!(new["state"]["solver_moves"], 10);
    fails(server.posting(&format!("{}/hint", path_of(&new)), ""), 403, "solver_off", "--no-solver").await;
    fails(server.posting("/fix-bolto/solve", ""), 403, "solver_off", "--no-solver").await;
    let pasted = server.post("/fix-bolto/new", json!({ "board": new["state"]["bolts"] })).await;
    assert_eq!(pasted["state"]["solver_moves"], Value::Null);
}

#[tokio::test]
async fn sessions_and_their_actions_are_limited() {
    let server = Server::with(&["--max-sessions", "1"]);
    let session = server.begin("fix-bolto", json!({})).await;
    fails(server.posting("/fix-bolto/new", ""), 503, "busy", "live sessions").await;
    fails(server.posting(&format!("{session}/fork"), ""), 503, "busy", "live sessions").await;
    for _ in 0..20 {
        server.send(&session, json!({ "moves": vec!["retry"; 1000] })).await;
    }
    fails(server.posting(&format!("{session}/move"), json!({ "move": "0-3" })), 409, "session_full", "20000")
        .await;
    assert_eq!(server.get(&session).await["state"]["turn"], 20_000);
}
