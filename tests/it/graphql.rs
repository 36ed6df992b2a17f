//! GraphQL over HTTP and WebSockets.

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::harness::{Api, Server, answer, assert_mentions, id_of, ok};

const WIN: &str = "1-4,2-4,3-2,3-4,2-3,2-1,3-2,1-3";

async fn ask(api: &Api, query: &str) -> Value {
    api.post("/query", json!({ "query": query })).await
}

async fn start(api: &Api) -> String {
    let started = ask(api, "mutation { newGame(levelId: 1) { id } }").await;
    started["data"]["newGame"]["id"].as_str().unwrap().to_owned()
}

async fn change(api: &Api, id: &str, field: &str, more: &str) -> Value {
    let fields = "moves history { from to } solved";
    ask(api, &format!(r#"mutation {{ it: {field}(gameId: "{id}" {more}) {{ {fields} }} }}"#)).await
}

#[track_caller]
fn assert_refused(answer: &Value, cause: &str) {
    assert_eq!(answer["data"], Value::Null, "{answer}");
    assert_mentions(&answer["errors"][0]["message"], cause);
}

#[tokio::test]
async fn a_game_is_played_whole_or_not_at_all_and_through_any_front() {
    let server = Server::start();
    let id = start(&server).await;
    assert_refused(&change(&server, &id, "undo", "").await, "no move to undo");
    assert_refused(&change(&server, &id, "move", "from: -1, to: 300").await, "count from 1 to 5");
    for (moves, cause) in
        [("1-4, 2 - 2", "move 2 (2-2)"), ("", "move 1"), ("1-4,", "move 2"), ("undo", "no pour")]
    {
        assert_refused(&change(&server, &id, "moveBulk", &format!("moves: {moves:?}")).await, cause);
    }
    let moved = change(&server, &id, "move", "from: 1, to: 4").await;
    assert_eq!(
        moved["data"]["it"],
        json!({ "moves": 1, "history": [{ "from": 1, "to": 4 }], "solved": false })
    );
    assert_eq!(
        server.send(&format!("/color-sort/s/{id}"), json!({ "move": "2-4" })).await["state"]["moves"],
        2
    );
    let reset = change(&server, &id, "resetGame", "").await;
    assert_eq!(reset["data"]["it"], json!({ "moves": 0, "history": [], "solved": false }));

    let won = &change(&server, &id, "moveBulk", &format!(r#"moves: "{WIN},9-9""#)).await["data"]["it"];
    assert_eq!((&won["moves"], &won["solved"]), (&json!(8), &json!(true)));
    assert_refused(&change(&server, &id, "move", "from: 2, to: 5").await, "already won");
    assert_eq!(change(&server, &id, "undo", "").await["data"]["it"]["moves"], 7);
}

#[tokio::test]
async fn unknown_ids_give_null_and_an_error() {
    let server = Server::start();
    let other = server.begin("fix-bolto", json!({})).await;
    let query = format!(
        r#"{{ level(id: 31) {{ id }} game(id: "x") {{ id }} b: game(id: "{}") {{ id }} }}"#,
        id_of(&other)
    );
    let found = ask(&server, &query).await;
    assert_eq!(found["data"], json!({ "level": null, "game": null, "b": null }));
    assert_eq!(found["errors"].as_array().unwrap().len(), 3);
    let mixed = ask(&server, "{ level(id: 1) { id } solvable(levelId: 0) { level } }").await;
    assert_refused(&mixed, "level 0 not found");
}

#[tokio::test]
async fn get_runs_queries_only_and_bad_requests_answer_in_graphql() {
    let server = Server::start();
    let get = |pairs: &[(&str, &str)]| {
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        answer(server.request(Method::GET, &format!("/query?{query}")))
    };
    let both =
        "query A($d: Difficulty) { levels(difficulty: $d) { id } } mutation B { newGame(levelId: 1) { id } }";
    let (status, hard) =
        get(&[("query", both), ("operationName", "A"), ("variables", r#"{"d":"HARD"}"#)]).await;
    assert_eq!((status, &hard["data"]["levels"][0]["id"]), (200, &json!(21)), "{hard}");
    let (status, refused) = get(&[("query", both), ("operationName", "B")]).await;
    assert_eq!(status, 405);
    assert_refused(&refused, "POST");
    assert_refused(&get(&[]).await.1, "no `query`");
    let (status, broken) = answer(server.posting("/query", "{ levels")).await;
    assert_eq!(status, 400);
    assert_refused(&broken, "not a JSON object");
}

#[tokio::test]
async fn the_solver_can_be_silenced_and_names_are_honoured() {
    let query = "{ solvable(levelId: 1, includePath: true) { solvable minMoves path } }";
    let open = Server::start();
    assert_eq!(ask(&open, query).await["data"]["solvable"]["path"].as_array().unwrap().len(), 8);
    let unasked = ask(&open, "{ solvable(levelId: 1) { path } }").await;
    assert_eq!(unasked, json!({ "data": { "solvable": { "path": null } } }));

    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "ada a-token-that-is-long-enough\n").unwrap();
    let server = Server::with(&["--no-solver", "--keys", keys.path().to_str().unwrap()]);
    let silent = ask(&server, query).await;
    assert_eq!(silent["data"]["solvable"], json!({ "solvable": true, "minMoves": 8, "path": null }));
    assert_mentions(&silent["errors"][0]["message"], "--no-solver");

    let new = || server.posting("/query", json!({ "query": "mutation { newGame(levelId: 1) { id } }" }));
    assert_refused(&ok(new().header("x-agent-name", "ada")).await, "reserved");
    ok(new().bearer_auth("a-token-that-is-long-enough")).await;
    assert_eq!(server.record_of("ada").await, Some((1, 0)));
}

#[tokio::test]
async fn a_full_introspection_shows_the_promised_schema() {
    let reference = format!("{} kind name {}", "kind name ofType { ".repeat(9), "} ".repeat(9));
    let query = format!(
        "{{ __schema {{ queryType {{ name }} mutationType {{ name }} subscriptionType {{ name }} types {{ ...Full }}
            directives {{ name description locations args {{ ...Input }} }} }} }}
        fragment Full on __Type {{ kind name description inputFields {{ ...Input }} interfaces {{ ...Ref }}
            fields(includeDeprecated: true) {{
                name description args {{ ...Input }} type {{ ...Ref }} isDeprecated deprecationReason }}
            enumValues(includeDeprecated: true) {{ name description isDeprecated deprecationReason }}
            possibleTypes {{ ...Ref }} }}
        fragment Input on __InputValue {{ name description type {{ ...Ref }} defaultValue }}
        fragment Ref on __Type {{ {reference} }}"
    );
    fn spell(of: &Value) -> String {
        match of["kind"].as_str() {
            Some("NON_NULL") => spell(&of["ofType"]) + "!",
            Some("LIST") => format!("[{}]", spell(&of["ofType"])),
            _ => of["name"].as_str().unwrap().to_owned(),
        }
    }
    fn list(of: &Value) -> &[Value] {
        of.as_array().map_or(&[], |list| list)
    }
    let typed = |field: &Value| format!("{}: {}", spell(field), spell(&field["type"]));
    let answer = ask(&Server::start(), &query).await;
    let mut lines = Vec::new();
    for owner in list(&answer["data"]["__schema"]["types"]).iter().filter(|it| !spell(it).starts_with("__")) {
        lines.extend(list(&owner["enumValues"]).iter().map(|it| format!("{}.{}", spell(owner), spell(it))));
        for field in list(&owner["fields"]) {
            let arguments =
                list(&field["args"]).iter().map(|argument| match argument["defaultValue"].as_str() {
                    Some(value) => format!(" ({} = {value})", typed(argument)),
                    None => format!(" ({})", typed(argument)),
                });
            lines.push(format!("{}.{}{}", spell(owner), typed(field), arguments.collect::<String>()));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[tokio::test]
async fn oversized_documents_are_refused_before_they_run() {
    let server = Server::start();
    let aliased = |field: &str| (0..20).map(|n| format!("a{n}: {field} ")).collect::<String>();
    let doubling = (0..20).map(|n| format!("fragment F{n} on Query {{ ...F{0} ...F{0} }}", n + 1));
    let nested = |open: &str, times, close: &str| format!("{}a{}", open.repeat(times), close.repeat(times));
    for (query, cause) in [
        (format!("{{ {} }}", aliased("solvable(levelId: 1) { level }")), "too complex"),
        (format!("mutation {{ {} }}", aliased("newGame(levelId: 1) { id }")), "too complex"),
        (format!("{{ ...F0 }} {}", doubling.collect::<String>()), "too complex"),
        (format!("{{ __schema {{ types {{ {} }} }} }}", nested("fields { type { ", 4, "} }")), "too complex"),
        ("{ ...A } fragment A on Query { ...A }".to_owned(), "too deep"),
        (nested("{ a ", 30, "}"), "too deep"),
        (nested("{ a ", 200, "}"), "ecursion"),
        (format!("{{ level(id: {}) {{ id }} }}", nested("{a:", 197, "}")), "Invalid value"),
        (format!("{{ level(id: {}) {{ id }} }}", nested("[", 5_000, "]")), "too large"),
    ] {
        assert_refused(&ask(&server, &query).await, cause);
    }
    assert_eq!(server.record_of("anonymous").await, None);
}

#[tokio::test]
async fn the_playground_is_served_under_a_strict_policy() {
    let server = Server::start();
    let page = server.request(Method::GET, "/playground").send().await.unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap().to_owned();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/playground")).unwrap();
    for file in folder.map(Result::unwrap).filter(|file| file.file_name() != "index.html") {
        let served = server.text(&format!("/playground/{}", file.file_name().display())).await;
        assert_eq!(served, std::fs::read_to_string(file.path()).unwrap());
    }
}

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    async fn connect(server: &Server, protocol: &str) -> Self {
        let mut request = format!("ws://{}/query", server.address()).into_client_request().unwrap();
        request.headers_mut().insert("sec-websocket-protocol", protocol.parse().unwrap());
        request.headers_mut().insert("x-agent-name", "listener".parse().unwrap());
        Self(tokio_tungstenite::connect_async(request).await.unwrap().0)
    }

    async fn open(server: &Server, protocol: &str) -> Self {
        let mut socket = Self::connect(server, protocol).await;
        socket.send(json!({ "type": "connection_init" })).await;
        assert_eq!(socket.next().await["type"], "connection_ack");
        socket
    }

    async fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).await.unwrap();
    }

    async fn start(&mut self, kind: &str, id: impl ToString, query: &str) {
        self.send(json!({ "type": kind, "id": id.to_string(), "payload": { "query": query } })).await;
    }

    /// A message, or the code that closes the connection.
    async fn next(&mut self) -> Value {
        loop {
            match self.0.next().await.unwrap().unwrap() {
                Message::Text(text) => return serde_json::from_str(&text).unwrap(),
                Message::Close(frame) => return u16::from(frame.unwrap().code).into(),
                _ => {}
            }
        }
    }
}

fn following(id: &str) -> String {
    format!(r#"subscription {{ gameUpdated(gameId: "{id}") {{ id moves solved }} }}"#)
}

#[tokio::test]
async fn both_protocols_follow_a_game() {
    let server = Server::start();
    for (protocol, begin, update, end) in
        [("graphql-transport-ws", "subscribe", "next", "complete"), ("graphql-ws", "start", "data", "stop")]
    {
        let (id, mut socket) = (start(&server).await, Socket::open(&server, protocol).await);
        socket.start(begin, "lost", &following("x")).await;
        assert_refused(&socket.next().await["payload"], "not found");
        assert_eq!(socket.next().await["type"], "complete");

        // Neither protocol says when a subscription has begun, so the game is reset until it shows.
        socket.start(begin, "game", &following(&id)).await;
        let resets = async {
            loop {
                change(&server, &id, "resetGame", "").await;
            }
        };
        let mut message =
            tokio::select! { message = socket.next() => message, () = resets => unreachable!() };
        change(&server, &id, "moveBulk", &format!("moves: {WIN:?}")).await;
        while message["payload"]["data"]["gameUpdated"]["moves"] == 0 {
            message = socket.next().await;
        }
        let won = json!({ "data": { "gameUpdated": { "id": id, "moves": 8, "solved": true } } });
        assert_eq!(message, json!({ "type": update, "id": "game", "payload": won }));
        socket.send(json!({ "type": end, "id": "game" })).await;
        assert_eq!(socket.next().await, json!({ "type": "complete", "id": "game" }));

        socket.start(begin, "new", "mutation { newGame(levelId: 2) { levelId } }").await;
        assert_eq!(socket.next().await["payload"]["data"]["newGame"]["levelId"], 2);
    }
    assert_eq!(server.record_of("listener").await, Some((2, 0)));
}

#[tokio::test]
async fn a_socket_has_limits() {
    let server = Server::start();
    let (id, mut socket) = (start(&server).await, Socket::open(&server, "graphql-transport-ws").await);
    for number in 1..=33 {
        socket.start("subscribe", number, &following(&id)).await;
    }
    // That this comes first also shows that joining sends nothing.
    let refused = socket.next().await;
    assert_eq!(refused["id"], "33");
    assert_refused(&refused["payload"], "at most 32");
    assert_eq!(socket.next().await["type"], "complete");
    socket.send(json!({ "type": "é".repeat(200) })).await;
    assert_eq!(socket.next().await, 4400);

    let mut socket = Socket::open(&server, "graphql-ws").await;
    socket.send(json!("x".repeat(65 * 1024))).await;
    assert_eq!(socket.next().await, 1008);
}

#[tokio::test]
async fn a_breach_of_the_protocol_closes_with_its_code() {
    let server = Server::start();
    let mut silent = Socket::connect(&server, "graphql-transport-ws").await;
    let subscribe =
        json!({ "type": "subscribe", "id": "1", "payload": { "query": following(&start(&server).await) } });
    for (messages, code) in [
        (vec![json!("hello")], 4400),
        (vec![json!({ "type": "start", "id": "1", "payload": { "query": "{ __typename }" } })], 4400),
        (vec![json!({ "type": "subscribe", "payload": { "query": "{ __typename }" } })], 4400),
        (vec![json!({ "type": "subscribe", "id": "1", "payload": {} })], 4400),
        (vec![subscribe.clone(), subscribe.clone()], 4409),
        (vec![json!({ "type": "connection_init" })], 4429),
    ] {
        let mut socket = Socket::open(&server, "graphql-transport-ws").await;
        for message in &messages {
            socket.send(message.clone()).await;
        }
        assert_eq!(socket.next().await, code, "{messages:?}");
    }
    let mut hasty = Socket::connect(&server, "graphql-transport-ws").await;
    hasty.send(subscribe).await;
    assert_eq!(hasty.next().await, 4401);
    assert_eq!(silent.next().await, 4408);
}

#[tokio::test]
async fn an_id_is_free_again_once_either_side_has_completed_it() {
    let server = Server::start();
    let (id, mut socket) = (start(&server).await, Socket::open(&server, "graphql-transport-ws").await);
    socket.start("subscribe", 1, &following(&id)).await;
    socket.send(json!({ "type": "complete", "id": "1" })).await;
    socket.start("subscribe", 1, "{ __typename }").await;
    for kind in ["complete", "next", "complete"] {
        assert_eq!(socket.next().await["type"], kind);
    }
    socket.send(json!({ "type": "ping", "payload": { "sent": 1 } })).await;
    assert_eq!(socket.next().await["type"], "pong");
    socket.start("subscribe", 1, "{ __typename }").await;
    assert_eq!(socket.next().await["type"], "next");
}

#[cfg(unix)]
#[tokio::test]
async fn a_stopping_server_closes_its_sockets() {
    let mut server = Server::start();
    let (id, mut socket) = (start(&server).await, Socket::open(&server, "graphql-transport-ws").await);
    socket.start("subscribe", 1, &following(&id)).await;
    assert!(
        std::process::Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success()
    );
    assert_eq!(socket.next().await, 1001);
    assert!(server.process.wait().unwrap().success());
}
