//! What an agent reads for each move, in each form that it can ask for.

use anyhow::{Context, Result, ensure};
use parlor::{Puzzle, Setup};
use serde_json::{Value, json};

use crate::Row;
use crate::client::Connection;
use crate::mcp::tool_call;
use crate::player::solution;
use crate::process::{Server, on_other_core};

const LEVEL: u32 = 5;

pub fn run() -> Result<Vec<Row>> {
    let server = Server::pinned(&["--database", "memory"])?;
    Puzzle::games().into_iter().map(|game| on_other_core(measure(&server, game))).collect()
}

async fn measure(server: &Server, game: &str) -> Result<Row> {
    let (setup, moves) = script(game)?;
    let mut connection = Connection::open(server).await?;
    let (text, full) = mean_sizes(&mut connection, game, &setup, &moves, false).await?;
    let (_, brief) = mean_sizes(&mut connection, game, &setup, &moves, true).await?;
    Ok(Row {
        work: format!("Bytes read per move, `{game}`"),
        measured: format!("JSON {full}; brief JSON {brief}; MCP text {text}"),
        ratio: format!("{}%; {}%", 100 * brief / full, 100 * text / full),
    })
}

/// Of the text and of the JSON, which is also the body of a REST answer.
async fn mean_sizes(
    connection: &mut Connection,
    game: &str,
    setup: &Value,
    moves: &[String],
    brief: bool,
) -> Result<(usize, usize)> {
    let (session, mut text, mut json) = (connection.begin(game, setup).await?, 0, 0);
    for mv in moves {
        let call =
            tool_call("make_move", &json!({ "session": session, "move": mv, "brief": brief }).to_string());
        let result = serde_json::from_str::<Value>(connection.post("/mcp", &call).await?)?["result"].take();
        ensure!(result["structuredContent"]["ok"] == true, "{result}");
        text += result["content"][0]["text"].as_str().context("no text")?.len();
        json += result["structuredContent"].to_string().len();
    }
    Ok((text / moves.len(), json / moves.len()))
}

/// A shortest win, or in a game without levels twenty legal moves.
fn script(game: &str) -> Result<(Value, Vec<String>)> {
    if Puzzle::level(game, LEVEL).is_ok() {
        return Ok((json!({ "level": LEVEL }), solution(game, LEVEL)?));
    }
    let setup = json!({ "seed": 1 });
    let mut puzzle = Puzzle::new(game, &serde_json::from_value::<Setup>(setup.clone())?)?;
    let play = |_| {
        let mv = puzzle.legal_moves().swap_remove(0);
        puzzle.play(&mv).map(|_| mv)
    };
    Ok((setup, (0..20).map(play).collect::<Result<_, _>>()?))
}
