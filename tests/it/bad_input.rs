use reqwest::Method;
use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn a_bad_body_for_new_is_refused_with_its_cause() {
    let server = Server::start();
    let nested = format!(r#"{{"board":{}{}}}"#, "[".repeat(5000), "]".repeat(5000));
    for (body, code, cause) in [
        (r#"{"level":"#, "bad_json", "EOF while parsing"),
        ("level=1", "bad_json", "must start with a brace"),
        ("[5]", "bad_json", "must start with a brace"),
        (&nested, "bad_json", "nested too deeply"),
        (r#"{"levle":1}"#, "bad_request", "unknown field `levle`, expected one of `level`"),
        (r#"{"level":"one"}"#, "bad_request", "`level`: \"one\" is not a whole number"),
        (r#"{"level":-1}"#, "bad_request", "`level`: -1 is negative"),
        (r#"{"level":0}"#, "bad_request", "`level` must be from 1"),
        (r#"{"seed":99999999999999999999999}"#, "bad_request", "is too large"),
        (r#"{"mode":"byte"}"#, "bad_request", "fix-bolto takes no `mode`"),
        (r#"{"capacity":3}"#, "bad_request", "describe a `board`"),
        (r#"{"level":2,"board":[["a"],[]]}"#, "bad_request", "leave out `level`"),
        (r#"{"board":[["a","a"],["b"],[]]}"#, "bad_request", "1 b, expected 2 of each"),
        (r#"{"board":[[],[]]}"#, "bad_request", "bolt"),
        (r#"{"board":[["a"],[]],"capacity":4000000000}"#, "bad_request", "capacity"),
        (r#"{"board":{"a":1}}"#, "bad_request", "lists of colour names"),
    ] {
        fails(server.posting("/fix-bolto/new", body), 400, code, cause).await;
    }
    fails(server.posting("/fix-bolto/new", " ".repeat(300_000)), 413, "too_large", "at most 256 KiB").await;
    fails(server.posting("/fix-bolto/new?level=5", ""), 400, "bad_request", "in the body").await;
    let long_name = server.posting("/fix-bolto/new", "").header("x-agent-name", "n".repeat(65));
    fails(long_name, 400, "bad_request", "at most 64").await;
    assert_eq!(server.get("/stats").await["agents"], json!([]));
}

#[tokio::test]
async fn a_bad_move_changes_nothing() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({})).await;
    let before = server.get(&session).await;
    for (body, cause) in [
        (json!({}), "send `move`"),
        (json!({ "moves": [] }), "send `move`"),
        (json!({ "from": 0, "to": 3 }), "unknown field `from`, expected one of `move`"),
        (json!({ "move": "0-3", "moves": ["0-3"] }), "not both"),
        (json!({ "moves": 7 }), "`moves`"),
        (json!({ "move": "0-3", "turn": 1.5 }), "`turn`: 1.5 is not a whole number"),
        (json!({ "moves": vec!["retry"; 1001] }), "at most 1000"),
    ] {
        fails(server.posting(&format!("{session}/move"), body), 400, "bad_request", cause).await;
    }
    for mv in [json!(7), json!("dance"), json!({ "type": "fly" }), json!({ "from": 1e99, "to": 0 })] {
        let answer = server.send(&session, json!({ "move": mv })).await;
        assert_eq!((&answer["code"], &answer["state"]), (&json!("unreadable_move"), &before["state"]));
    }
    assert_eq!(server.get(&session).await, before);
}

#[tokio::test]
async fn unknown_things_are_named() {
    let server = Server::start();
    let get = |path| server.request(Method::GET, path);
    fails(server.posting("/chess/new", ""), 404, "unknown_game", "choose fix-bolto").await;
    fails(get("/fix-bolto/s/SESSION"), 404, "unknown_session", "start a new game").await;
    fails(get("/fix-bolto/s/a0000000-0000-4000-8000-000000000000"), 404, "unknown_session", "expired").await;
    fails(get("/fix-bolto/no/such/route"), 404, "unknown_route", "/llms.txt").await;
    fails(get("/fix-bolto/new"), 405, "wrong_method", "use POST").await;
    fails(get("/%ff"), 400, "bad_request", "UTF-8").await;
}
