//! What the MCP specification asks of a server.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::harness::*;

const MODERN: &str = "2026-07-28";

fn message(id: u32, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

fn sending(server: &Api, message: &Value, headers: &[(&str, &str)]) -> RequestBuilder {
    headers
        .iter()
        .fold(server.posting("/mcp", message), |request, &(name, value)| request.header(name, value))
}

#[tokio::test]
async fn a_move_is_made_only_if_its_headers_and_metadata_agree() {
    let server = Server::start();
    let meta = |version| json!({ "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} });
    let [version, method, name] =
        [("mcp-protocol-version", MODERN), ("mcp-method", "tools/call"), ("mcp-name", "make_move")];
    let legacy = ("mcp-protocol-version", "2025-11-25");
    let envelopes: [(&[_], Value, u16); _] = [
        (&[], json!({}), 200),
        (&[legacy], json!({ "progressToken": 1 }), 200),
        (&[legacy], meta("2025-11-25"), 200),
        (&[version, method, name], meta(MODERN), 200),
        (&[legacy, legacy], json!({}), 400),
        (&[legacy], meta(MODERN), 400),
        (&[], meta(MODERN), 400),
        (&[("mcp-protocol-version", "1999-01-01")], json!({}), 400),
        (&[version, method, name], json!({}), 400),
        (&[version, method, name], json!({ "io.modelcontextprotocol/protocolVersion": MODERN }), 400),
        (&[version, name], meta(MODERN), 400),
        (&[version, method, ("mcp-name", "get_state")], meta(MODERN), 400),
    ];
    for (headers, meta, status) in envelopes {
        let session = server.begin("fix-bolto", json!({})).await;
        let arguments = json!({ "session": id_of(&session), "move": "0-3" });
        let params = json!({ "name": "make_move", "arguments": arguments, "_meta": meta });
        let response = sending(&server, &message(7, "tools/call", params), headers).send().await.unwrap();
        assert_eq!(response.status(), status, "{headers:?} {meta}");
        assert_eq!(server.get(&session).await["state"]["turn"], u32::from(status == 200));
    }
}

#[tokio::test]
async fn without_a_handshake_a_result_names_its_server() {
    let server = Server::start();
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {} });
    let list = message(1, "tools/list", json!({ "_meta": meta }));
    let answer =
        ok(sending(&server, &list, &[("mcp-protocol-version", MODERN), ("mcp-method", "tools/list")])).await;
    assert_eq!(answer["result"]["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "parlor");
}

#[tokio::test]
async fn bad_parameters_are_not_called_an_unknown_method() {
    let server = Server::start();
    for (method, params, code) in [
        ("initialize", json!({}), -32602),
        ("resources/read", json!({}), -32602),
        ("prompts/get", json!({ "name": "none" }), -32602),
        ("tools/list", json!({ "cursor": "made up" }), -32602),
        ("resources/list", json!({ "cursor": "made up" }), -32602),
        ("no/such/method", json!({}), -32601),
    ] {
        assert_eq!(
            ok(server.posting("/mcp", message(1, method, params))).await["error"]["code"],
            code,
            "{method}"
        );
    }
}

#[tokio::test]
async fn a_batch_is_answered_in_the_one_version_that_has_them() {
    let server = Server::start();
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let batch = json!([message(1, "ping", json!({})), notice, message(2, "tools/list", json!({}))]);
    let answers = ok(sending(&server, &batch, &[("mcp-protocol-version", "2025-03-26")])).await;
    assert_eq!(answers.as_array().unwrap().iter().map(|answer| &answer["id"]).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(server.posting("/mcp", json!([notice])).send().await.unwrap().status(), 202);
    assert_eq!(answer(sending(&server, &batch, &[("mcp-protocol-version", "2025-06-18")])).await.0, 400);
    assert_eq!(answer(server.posting("/mcp", json!(vec![notice; 33]))).await.0, 400);
}

#[test]
fn stdio_outlasts_an_oversized_line_and_takes_a_batch() {
    let mut server = parlor().arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut exchange = |message: Value| {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()
    };
    let client = json!({ "name": "c", "version": "1" });
    exchange(message(
        1,
        "initialize",
        json!({ "protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": client }),
    ));
    let refused = exchange(message(2, "tools/call", json!({ "name": "x".repeat(300_000) })));
    assert_eq!((&refused["id"], &refused["error"]["code"]), (&json!(2), &json!(-32600)));
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    assert_eq!(exchange(json!([notice, message(3, "ping", json!({}))]))["id"], 3);
    assert!(server.wait().unwrap().success());
}
