//! MCP through rmcp's own client.

use std::process::Stdio;

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::harness::*;

pub struct Agent(RunningService<RoleClient, ()>);

impl Agent {
    pub async fn connect(server: &Api) -> Self {
        Self(().serve(StreamableHttpClientTransport::from_uri(format!("{}/mcp", server.base))).await.unwrap())
    }

    pub async fn over_stdio(mut command: std::process::Command) -> Self {
        command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped());
        // The server ends when the client drops its input.
        let server = tokio::process::Command::from(command).spawn().unwrap();
        Self(().serve((server.stdout.unwrap(), server.stdin.unwrap())).await.unwrap())
    }

    pub async fn result(&self, tool: &'static str, arguments: Value) -> CallToolResult {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        self.0.call_tool(request).await.unwrap()
    }

    pub async fn tool_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.0.list_all_tools().await.unwrap().into_iter().map(|tool| tool.name.into()).collect();
        names.sort();
        names
    }

    pub async fn lacks(&self, tool: &'static str) -> bool {
        self.0.call_tool(CallToolRequestParams::new(tool)).await.is_err()
    }

    pub async fn call(&self, tool: &'static str, arguments: Value) -> Value {
        let result = self.result(tool, arguments).await;
        assert_ne!(result.is_error, Some(true), "{result:?}");
        result.structured_content.unwrap()
    }
}

#[tokio::test]
async fn levels_1_to_40_are_won_in_two_calls_each() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    for level in 1..=40 {
        let new =
            agent.call("new_game", json!({ "game": "fix-bolto", "level": level, "agent": "mcp" })).await;
        let moves = server.solution("fix-bolto", json!({ "board": new["state"]["bolts"] })).await;
        let state =
            agent.call("make_move", json!({ "session": new["session"], "moves": moves })).await["state"]
                .take();
        assert_eq!((&state["status"], &state["moves"]), (&json!("won"), &new["state"]["solver_moves"]));
    }
    assert_eq!(server.record_of("mcp").await, Some((40, 40)));
}

#[tokio::test]
async fn one_session_is_played_half_through_each_front() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let session = server.begin("fix-bolto", json!({ "level": 5 })).await;
    let moves = server.solution("fix-bolto", json!({ "level": 5 })).await;
    let (first, second) = moves.split_at(moves.len() / 2);
    server.send(&session, json!({ "moves": first })).await;
    let (id, turn) = (id_of(&session), first.len());
    let won = agent.call("make_move", json!({ "session": id, "moves": second, "turn": turn })).await;
    assert_eq!(won["state"]["status"], "won");

    assert_eq!(server.send(&session, json!({ "moves": second, "turn": turn })).await, won);
    assert_eq!(agent.call("get_state", json!({ "session": id })).await, server.get(&session).await);
    assert_eq!(agent.call("list_games", json!({})).await, server.get("/games").await);
    assert_eq!(agent.call("get_rules", json!({ "game": "FIX_BOLTO" })).await, server.get("/fix-bolto").await);
}

#[tokio::test]
async fn stdio_serves_the_same_tools() {
    let agent = Agent::over_stdio(parlor()).await;
    let new = agent.call("new_game", json!({ "game": "fix-bolto" })).await;
    let parlor::Solution::Shortest(moves) = parlor::Puzzle::level("fix-bolto", 1).unwrap().solve(u64::MAX)
    else {
        panic!("level 1 can be won")
    };
    let won = agent.call("make_move", json!({ "session": new["session"], "moves": moves })).await;
    assert_eq!(won["state"]["status"], "won");
}
