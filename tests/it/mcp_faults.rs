//! What real MCP clients do, sent as raw requests.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::harness::*;

fn rpc(server: &Api, path: &str, method: &str, params: Value) -> RequestBuilder {
    server
        .request(Method::POST, path)
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
}

fn calling(server: &Api, tool: &str, arguments: Value) -> RequestBuilder {
    rpc(server, "/mcp", "tools/call", json!({ "name": tool, "arguments": arguments }))
}

async fn call(server: &Api, tool: &str, arguments: Value) -> Value {
    ok(calling(server, tool, arguments)).await["result"].take()
}

async fn tools(server: &Api) -> Vec<Value> {
    ok(rpc(server, "/mcp", "tools/list", json!({}))).await["result"]["tools"].as_array().unwrap().clone()
}

async fn new_session(server: &Api) -> Value {
    call(server, "new_game", json!({ "game": "fix-bolto" })).await["structuredContent"]["session"].take()
}

#[tokio::test]
async fn a_move_may_be_a_string_that_holds_json() {
    let server = Server::start();
    let session = new_session(&server).await;
    let one = call(
        &server,
        "make_move",
        json!({ "session": session, "move": r#"{"type":"move","from":0,"to":3}"# }),
    )
    .await;
    let two =
        call(&server, "make_move", json!({ "session": session, "moves": r#"["2-3",{"type":"undo"}]"# }))
            .await;
    assert_eq!([one, two].map(|mut result| result["structuredContent"]["state"]["turn"].take()), [1, 3]);
}

#[tokio::test]
async fn an_integer_may_be_a_string_or_a_whole_float() {
    let server = Server::start();
    for level in [json!("5"), json!(5.0)] {
        let result = call(&server, "new_game", json!({ "game": "fix-bolto", "level": level })).await;
        assert_eq!(result["structuredContent"]["state"]["level"], 5);
    }
    let result = call(&server, "new_game", json!({ "game": "fix-bolto", "level": 5.5 })).await;
    assert_eq!(
        (&result["isError"], &result["content"][0]["text"]),
        (&json!(true), &json!("`level`: 5.5 is not a whole number"))
    );
}

#[tokio::test]
async fn arguments_may_be_null_or_missing() {
    let server = Server::start();
    for params in [json!({ "name": "list_games", "arguments": null }), json!({ "name": "list_games" })] {
        let result = ok(rpc(&server, "/mcp", "tools/call", params)).await["result"].take();
        assert_eq!(result["structuredContent"]["games"][0]["id"], "fix-bolto");
    }
}

/// Calls a tool that must succeed. One that takes a session gets a new Color Sort level 1.
async fn state_after(server: &Api, tool: &str, arguments: Value) -> Value {
    let mut result = call_in_game(server, tool, arguments.clone()).await;
    assert_eq!(result["isError"], false, "{arguments}: {result}");
    result["structuredContent"]["state"].take()
}

async fn call_in_game(server: &Api, tool: &str, mut arguments: Value) -> Value {
    if matches!(tool, "make_move" | "get_state" | "get_picture") {
        arguments["session"] = server.post("/color-sort/new", json!({})).await["session"].take();
    }
    call(server, tool, arguments).await
}

#[tokio::test]
async fn a_blank_that_would_be_refused_counts_as_left_out() {
    let server = Server::start();
    let plain = state_after(&server, "new_game", json!({ "game": "ball-sort" })).await;
    let blanks = json!(["", " ", 0, 0.0, null, false, [], {}, [""], [[]]]);
    for blank in blanks.as_array().unwrap() {
        let mut arguments = json!({ "game": "ball-sort" });
        for name in ["level", "rung", "mode", "board", "capacity", "empty", "frame", "agent", "image"] {
            arguments[name] = blank.clone();
        }
        assert_eq!(state_after(&server, "new_game", arguments).await, plain);
        for (given, other) in [("move", "moves"), ("moves", "move")] {
            let arguments =
                json!({ given: "1-4", other: blank, "turn": blank, "brief": blank, "game": blank });
            assert_eq!(state_after(&server, "make_move", arguments).await["moves"], 1);
        }
    }
    let quoted = json!({ "game": "ball-sort", "level": "0", "board": "[]", "seed": "null" });
    assert_eq!(state_after(&server, "new_game", quoted).await, plain);
    let own = json!({ "game": "ball-sort", "board": "ab ba -", "level": 0, "seed": 0, "capacity": 0 });
    assert_eq!(state_after(&server, "new_game", own).await["tubes"][0], json!(["a", "b"]));
}

#[tokio::test]
async fn a_blank_with_a_meaning_keeps_it() {
    let server = Server::start();
    let seeded = server.post("/color-sort/new", json!({ "level": 2, "seed": 0 })).await["state"].take();
    for seed in [json!(0), json!("0")] {
        let arguments = json!({ "game": "color-sort", "level": 2, "seed": seed, "mode": "", "board": [] });
        assert_eq!(state_after(&server, "new_game", arguments).await, seeded);
    }
    let resent = json!({ "session": new_session(&server).await, "move": "0-3", "turn": 0 });
    assert_eq!(call(&server, "make_move", resent.clone()).await, call(&server, "make_move", resent).await);

    let run = json!({ "suite": "smoke", "seed": 0, "tasks": 0, "tools": "", "legal_moves": false });
    let run = call(&server, "start_benchmark", run).await["structuredContent"]["run"].take();
    let card = server.get(&format!("/runs/{}", run.as_str().unwrap())).await;
    assert_eq!((&card["seed"], &card["settings"]["legal_moves"]), (&json!(0), &json!(false)));
}

#[tokio::test]
async fn a_client_that_fills_in_every_argument_plays_on() {
    let server = Server::start();
    let run = call(&server, "start_benchmark", json!({ "suite": "smoke", "seed": 1 })).await;
    let task = &run["structuredContent"]["next_task"];
    let (session, mut state) = (task["session"].clone(), task["state"].clone());
    for turn in 1..=2 {
        let mv = &state["legal_moves"][0];
        let padded = json!({ "session": session, "move": mv, "moves": [], "turn": 0, "actions": 0 });
        state = call(&server, "make_move", padded).await["structuredContent"]["state"].take();
        assert_eq!(state["turn"], turn);
    }
}

#[tokio::test]
async fn an_added_argument_is_ignored_and_both_forms_say_so() {
    let server = Server::start();
    for (tool, mut arguments) in [
        ("list_games", json!({})),
        ("get_rules", json!({ "game": "boole" })),
        ("new_game", json!({ "game": "boole" })),
        ("get_state", json!({})),
        ("make_move", json!({ "move": "1-4" })),
        ("start_benchmark", json!({ "suite": "smoke" })),
    ] {
        for name in ["requestId", "sessionId", "action", "run_in_parallel"] {
            arguments[name] = json!("sendMessage");
        }
        let result = call_in_game(&server, tool, arguments).await;
        assert_eq!(result["isError"], false, "{result}");
        let note = "Ignored `requestId`, `sessionId`, `action` and `run_in_parallel`";
        assert_mentions(&result["content"][0]["text"], note);
        assert_mentions(&result["structuredContent"]["notes"][0], note);
    }
    let crowd: serde_json::Map<_, _> = (0..1_000).map(|n| (format!("x{n}"), json!(n))).collect();
    let result = call(&server, "list_games", crowd.into()).await;
    assert_mentions(&result["structuredContent"]["notes"][0], "`x7` and 992 more");
}

#[tokio::test]
async fn an_argument_that_resembles_a_real_one_is_refused() {
    let server = Server::start();
    for (name, real) in [
        ("Level", "level"),
        ("lvl", "level"),
        ("level_number", "level"),
        ("startLevel", "level"),
        ("sead", "seed"),
        ("capasaty", "capacity"),
        ("topFirst", "top_first"),
        ("agentName", "agent"),
    ] {
        let result = call(&server, "new_game", json!({ "game": "ball-sort", name: 5 })).await;
        assert_eq!(result["isError"], true, "{name}");
        assert_mentions(&result["content"][0]["text"], &format!("`{name}`; did you mean `{real}`?"));
    }
    for (name, value, real) in
        [("tubes", json!([["a"], []]), "board"), ("setup", json!({ "level": 3 }), "level")]
    {
        let result = call(&server, "new_game", json!({ "game": "ball-sort", name: value })).await;
        assert_mentions(&result["content"][0]["text"], &format!("did you mean `{real}`?"));
    }
    assert_eq!(call(&server, "new_game", json!({ "game": "boole", "name": "x" })).await["isError"], false);
}

#[tokio::test]
async fn a_client_that_shows_only_json_is_led_to_a_picture_without_any() {
    let server = Server::start();
    let both = call_in_game(&server, "get_state", json!({ "image": true })).await;
    assert_mentions(&both["structuredContent"]["notes"][0], "get_picture");
    let alone = call_in_game(&server, "get_picture", json!({})).await;
    assert_eq!((&alone["content"][1]["type"], alone.get("structuredContent")), (&json!("image"), None));
    assert_eq!(alone["content"][1], both["content"][1]);
}

#[tokio::test]
#[ignore = "needs ../shared; .ci/run runs it"]
async fn shared_padded_calls() {
    let server = Server::start();
    for case in shared_cases("mcp") {
        let (tool, arguments) = (case["call"].as_str().unwrap(), case["arguments"].clone());
        if let Some(expected) = case["state"].as_object() {
            let state = state_after(&server, tool, arguments).await;
            assert!(expected.iter().all(|(name, value)| state[name] == *value), "{case}: {state}");
        } else {
            let result = call_in_game(&server, tool, arguments).await;
            assert_eq!(result["isError"], true, "{case}");
            let text = result["content"][0]["text"].as_str().unwrap();
            let words = case["mentions"].as_array().unwrap();
            assert!(words.iter().any(|word| text.contains(word.as_str().unwrap())), "{case}: {text}");
        }
    }
}

#[tokio::test]
async fn schemas_hold_nothing_that_a_client_rejects() {
    fn check(schema: &Value) {
        assert!(schema["type"].is_string() || schema["anyOf"].is_array(), "{schema}");
        assert!(["$ref", "oneOf", "format"].iter().all(|key| schema.get(key).is_none()), "{schema}");
        assert!(["minimum", "additionalProperties"].iter().all(|key| schema.get(key).is_none()), "{schema}");
        schema["properties"].as_object().into_iter().flat_map(|fields| fields.values()).for_each(check);
        schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")).for_each(check);
    }
    for tool in tools(&Server::start()).await {
        assert_eq!(tool["inputSchema"]["type"], "object");
        tool.get("outputSchema").into_iter().chain([&tool["inputSchema"]]).for_each(check);
    }
}

#[tokio::test]
async fn the_five_playing_tools_stay_under_4_kb() {
    let size = json!(tools(&Server::start()).await[..5]).to_string().len();
    assert!(size < 4000, "{size} bytes");
}

#[tokio::test]
async fn loose_headers_are_answered() {
    let server = Server::start();
    for (name, value) in
        [("accept", "application/json"), ("accept", "*/*"), ("mcp-session-id", "before-a-restart")]
    {
        let result = ok(calling(&server, "list_games", json!({})).header(name, value)).await["result"].take();
        assert_eq!(result["isError"], false, "{name}: {value}");
    }
}

#[tokio::test]
async fn the_text_and_the_json_are_each_enough_to_play_from() {
    let server = Server::start();
    let new = call(&server, "new_game", json!({ "game": "fix-bolto" })).await;
    let session = new["structuredContent"]["session"].as_str().unwrap();
    let mut results = vec![new.clone()];
    for mv in ["0-3", "1-3"] {
        results.push(call(&server, "make_move", json!({ "session": session, "move": mv })).await);
    }
    for result in &results {
        assert_eq!(result["structuredContent"]["session"], session);
        assert_mentions(
            &result["content"][0]["text"],
            result["structuredContent"]["state"]["text"].as_str().unwrap(),
        );
    }
    let texts: Vec<_> = results.iter().map(|result| result["content"][0]["text"].as_str().unwrap()).collect();
    insta::assert_snapshot!(
        texts
            .join("\n\n")
            .replace(session, "SESSION")
            .replace(new["structuredContent"]["watch"].as_str().unwrap(), "URL")
    );
}

#[tokio::test]
async fn a_refusal_is_an_ordinary_result_that_fits_the_output_schema() {
    let server = Server::start();
    let result =
        call(&server, "make_move", json!({ "session": new_session(&server).await, "move": "3-0" })).await;
    assert_eq!((&result["isError"], &result["structuredContent"]["ok"]), (&json!(false), &json!(false)));
    let schema =
        tools(&server).await.into_iter().find(|tool| tool["name"] == "make_move").unwrap()["outputSchema"]
            .take();
    assert!(schema.get("required").is_none() && schema.get("additionalProperties").is_none());
    for (name, field) in schema["properties"].as_object().unwrap() {
        let fits = match &result["structuredContent"][name] {
            Value::Bool(_) => field["type"] == "boolean",
            Value::String(_) => field["type"] == "string",
            Value::Object(_) => field["type"] == "object",
            other => other.is_null(),
        };
        assert!(fits, "{name}");
    }
}

#[tokio::test]
async fn an_unknown_game_or_session_says_what_to_call() {
    let server = Server::start();
    for (tool, arguments, advice) in [
        ("new_game", json!({ "game": "chess" }), "list_games"),
        ("new_game", json!({ "game": "fix-bolto", "levle": 1 }), "unknown field `levle`"),
        ("get_state", json!({ "session": "gone" }), "new_game"),
        ("make_move", json!({ "move": "0-3" }), "new_game"),
    ] {
        let result = call(&server, tool, arguments).await;
        assert_eq!(result["isError"], true);
        assert_mentions(&result["content"][0]["text"], advice);
    }
}

#[tokio::test]
async fn every_tool_is_annotated() {
    for tool in tools(&Server::start()).await {
        let (hints, name) = (&tool["annotations"], tool["name"].as_str().unwrap());
        assert!(tool["title"].is_string());
        assert_eq!(hints["readOnlyHint"], !matches!(name, "new_game" | "make_move" | "start_benchmark"));
        assert_eq!((&hints["destructiveHint"], &hints["openWorldHint"]), (&json!(false), &json!(false)));
    }
}

#[tokio::test]
async fn a_local_browser_client_passes_the_preflight_and_may_add_a_slash() {
    let server = Server::start();
    let origin = "http://localhost:6274";
    let preflight = server.request(Method::OPTIONS, "/mcp").header("origin", origin);
    let granted =
        preflight.header("access-control-request-headers", "mcp-protocol-version").send().await.unwrap();
    assert_eq!(granted.status(), 204);
    assert_eq!(granted.headers()["access-control-allow-headers"], "mcp-protocol-version");
    let pong = rpc(&server, "/mcp/", "ping", json!({})).header("origin", origin).send().await.unwrap();
    assert_eq!(pong.status(), 200);
    assert_eq!(pong.headers()["access-control-allow-origin"], origin);
}

#[tokio::test]
async fn ids_start_with_a_letter() {
    let server = Server::start();
    for _ in 0..40 {
        let new = server.post("/fix-bolto/new", json!({})).await;
        assert!(
            ["session", "replay"].iter().all(|id| new[id].as_str().unwrap().starts_with(char::is_alphabetic))
        );
    }
}

#[tokio::test]
async fn every_protocol_version_is_served() {
    let server = Server::start();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello = json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": { "name": "c", "version": "1" } });
        let result = ok(rpc(&server, "/mcp", "initialize", hello)).await["result"].take();
        assert_eq!(
            (&result["protocolVersion"], &result["serverInfo"]["name"]),
            (&json!(version), &json!("parlor"))
        );
    }
}

#[tokio::test]
async fn the_name_is_the_header_else_the_argument_else_the_client() {
    let server = Server::start();
    let stateless = |agent: Value| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "client", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({ "name": "new_game", "arguments": { "game": "fix-bolto", "agent": agent }, "_meta": meta });
        let request = rpc(&server, "/mcp", "tools/call", params).header("mcp-protocol-version", "2026-07-28");
        request.header("mcp-method", "tools/call").header("mcp-name", "new_game")
    };
    ok(stateless(json!("argument")).header("x-agent-name", "header")).await;
    ok(stateless(json!("argument"))).await;
    ok(stateless(Value::Null)).await;
    new_session(&server).await;
    for name in ["header", "argument", "client", "anonymous"] {
        assert_eq!(server.record_of(name).await, Some((1, 0)), "{name}");
    }
}

#[test]
fn arguments_may_be_null_over_stdio_too() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let mut server = parlor().arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "c", "version": "1" } });
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": { "name": "list_games", "arguments": null } }),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    let answer = BufReader::new(server.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
    assert!(answer.contains("fix-bolto"), "{answer}");
    assert!(server.wait().unwrap().success(), "it ends when its input does");
}
