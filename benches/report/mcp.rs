//! `make_move` against our own `ping`, and against a trivial tool on each official SDK.

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde_json::json;

use crate::Row;
use crate::client::Connection;
use crate::player::{LEVELS, Player};
use crate::process::{Server, on_other_core};
use crate::rate::{Rate, TURNS};

/// The last version that has `ping`.
const PROTOCOL: &str = "2025-11-25";

pub fn run() -> Result<Vec<Row>> {
    let python = Server::peer("PARLOR_MCP_PYTHON", "mcp_server.py")?;
    let typescript = Server::peer("PARLOR_NODE", "mcp_server.ts")?;
    let mut rows = Vec::new();
    for (level, size) in LEVELS {
        let server = Server::pinned(&["--database", "memory"])?;
        let [moves, ping, in_python, in_typescript] =
            on_other_core(measure(&server, level, [&python, &typescript]))?;
        let work = format!("MCP `make_move`, {size}");
        for (sdk, echo) in [("Python", in_python), ("TypeScript", in_typescript)] {
            rows.push(Row {
                work: work.clone(),
                measured: format!("{moves}; the {sdk} SDK {echo}"),
                ratio: format!("{:.1}×", moves.over(&echo)),
            });
        }
        rows.push(Row {
            work,
            measured: format!("{moves}; `ping` {ping}"),
            ratio: format!("{:.0}%", 100.0 * moves.over(&ping)),
        });
    }
    Ok(rows)
}

async fn measure(server: &Server, level: u32, peers: [&Server; 2]) -> Result<[Rate; 4]> {
    let mut players = Player::start_all(server, level).await?;
    try_join_all(players.iter_mut().map(|player| initialize(&mut player.connection))).await?;
    let mut clients = [Connection::all(peers[0]).await?, Connection::all(peers[1]).await?];
    for (peer, clients) in peers.iter().zip(&mut clients) {
        try_join_all(clients.iter_mut().map(initialize)).await?;
        // A just-in-time compiler is slow at first.
        for _ in 0..2 * TURNS {
            Rate::default().sample(peer, clients, echo).await?;
        }
    }
    let mut rates = <[Rate; 4]>::default();
    for _ in 0..TURNS {
        rates[0].sample(server, &mut players, make_move).await?;
        rates[1].sample(server, &mut players, ping).await?;
        rates[2].sample(peers[0], &mut clients[0], echo).await?;
        rates[3].sample(peers[1], &mut clients[1], echo).await?;
    }
    Ok(rates)
}

async fn initialize(connection: &mut Connection) -> Result<()> {
    connection.set_header("content-type", "application/json");
    connection.set_header("accept", "application/json, text/event-stream");
    let client = json!({ "name": "benchmark", "version": "1" });
    let params = json!({ "protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client });
    let request = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params });
    connection.post("/mcp", &request.to_string()).await?;
    connection.set_header("mcp-protocol-version", PROTOCOL);
    if let Some(session) = connection.header("mcp-session-id") {
        connection.set_header("mcp-session-id", &session);
    }
    connection.post("/mcp", r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).await.map(drop)
}

pub fn tool_call(name: &str, arguments: &str) -> String {
    const START: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":""#;
    [START, name, r#"","arguments":"#, arguments, "}}"].concat()
}

async fn expect(connection: &mut Connection, request: &str, wanted: &str) -> Result<()> {
    let answer = connection.post("/mcp", request).await?;
    ensure!(answer.contains(wanted), "{answer}");
    Ok(())
}

async fn make_move(player: &mut Player) -> Result<()> {
    let (session, mv) = player.advance();
    let request =
        tool_call("make_move", &[r#"{"session":""#, session, r#"","move":""#, mv, r#""}"#].concat());
    expect(&mut player.connection, &request, r#"{"ok":true"#).await
}

async fn ping(player: &mut Player) -> Result<()> {
    expect(&mut player.connection, r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#, r#""result""#).await
}

async fn echo(connection: &mut Connection) -> Result<()> {
    expect(connection, &tool_call("echo", r#"{"text":"0-3"}"#), r#""text":"0-3""#).await
}
