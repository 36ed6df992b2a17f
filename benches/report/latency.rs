//! How long cheap requests take while others keep the server busy with expensive ones, against a quiet server.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::{try_join, try_join_all};
use serde_json::json;

use crate::client::Connection;
use crate::player::{LARGE_LEVEL, Player};
use crate::process::{Server, on_other_core};
use crate::solver::shuffles;
use crate::{Row, quantile};

const TURNS: usize = 2;
const REQUESTS_PER_TURN: usize = 150;
/// A server that had no rest would leave the expensive work no time to be in the way.
const PAUSE: Duration = Duration::from_millis(2);
/// One to run and one to wait, so that the pinned server's one search thread is never free.
const HOGS: usize = 2;

const CHEAP: [&str; 4] = ["a move", "a move with a picture", "a new level", "a replay with its review"];

#[derive(Clone, Copy)]
enum Load {
    Searches,
    Runs,
    Rungs,
}

pub fn run() -> Result<Vec<Row>> {
    let (folder, mut rows) = (tempfile::tempdir()?, Vec::new());
    let file = folder.path().join("parlor.db").display().to_string();
    let server = Server::pinned(&["--database", &file])?;
    for (load, name) in [
        (Load::Searches, "hard searches"),
        (Load::Runs, "runs of 400 tasks"),
        (Load::Rungs, "deals of rung 15"),
    ] {
        let [busy, quiet] = on_other_core(measure(&server, load))?;
        for ((cheap, busy), quiet) in CHEAP.into_iter().zip(busy).zip(quiet) {
            let (busy, quiet) = (quantile(busy, 0.99), quantile(quiet, 0.99));
            rows.push(Row {
                work: format!("p99 of {cheap}, behind {name}"),
                measured: format!("{busy:.1} ms; quiet {quiet:.1} ms"),
                ratio: format!("{:.1}×", busy / quiet),
            });
        }
    }
    Ok(rows)
}

type Millis = [Vec<f64>; CHEAP.len()];

async fn measure(server: &Server, load: Load) -> Result<[Millis; 2]> {
    let mut player = Player::start(Connection::open(server).await?, LARGE_LEVEL).await?;
    let [mut busy, mut quiet] = <[Millis; 2]>::default();
    for _ in 0..TURNS {
        time_requests(&mut player, &mut quiet).await?;
        let is_over = Cell::new(false);
        let requests = async {
            let (started, cpu) = (Instant::now(), server.cpu_seconds()?);
            time_requests(&mut player, &mut busy).await?;
            is_over.set(true);
            let share = (server.cpu_seconds()? - cpu) / started.elapsed().as_secs_f64();
            ensure!(share > 0.8, "the load kept the core only {:.0}% busy", 100.0 * share);
            Ok(())
        };
        try_join(try_join_all((0..HOGS).map(|_| load.until(server, &is_over))), requests).await?;
    }
    Ok([busy, quiet])
}

async fn time_requests(player: &mut Player, [moves, pictures, levels, replays]: &mut Millis) -> Result<()> {
    for _ in 0..REQUESTS_PER_TURN {
        timed(moves, player.make_move()).await?;
        let (session, mv) = player.advance();
        let arguments = json!({ "session": session, "move": mv, "image": true });
        let params = json!({ "name": "make_move", "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string();
        let connection = &mut player.connection;
        ensure!(timed(pictures, connection.post("/mcp", &call)).await?.contains("image/png"), "no picture");

        let setup = json!({ "level": 9, "seed": rand::random::<u32>() });
        let new = timed(levels, connection.post_json("/fix-bolto/new", &setup)).await?;
        let id = |name: &str| new[name].as_str().unwrap_or_default();
        let moves = json!({ "moves": [new["state"]["legal_moves"][0], "give_up"] });
        connection.post_json(&format!("/fix-bolto/s/{}/move", id("session")), &moves).await?;
        let path = format!("/replays/{}", id("replay"));
        ensure!(timed(replays, connection.get(&path)).await?.contains("\"grade\""), "no review");
    }
    Ok(())
}

async fn timed<T>(millis: &mut Vec<f64>, request: impl Future<Output = T>) -> T {
    tokio::time::sleep(PAUSE).await;
    let started = Instant::now();
    let answer = request.await;
    millis.push(started.elapsed().as_secs_f64() * 1e3);
    answer
}

impl Load {
    async fn until(self, server: &Server, is_over: &Cell<bool>) -> Result<()> {
        // A third empty tube and tall stacks leave so many moves that a search spends its whole budget.
        let board: Vec<Vec<char>> = shuffles(12, 8)[0].iter().map(|stack| stack.chars().collect()).collect();
        let mut connection = Connection::open(server).await?;
        while !is_over.get() {
            let (path, body) = match self {
                Self::Searches => ("/ball-sort/solve", json!({ "board": board, "empty": 1 })),
                Self::Runs => ("/runs", json!({ "suite": "core", "tasks": 400 })),
                Self::Rungs => ("/fix-bolto/new", json!({ "rung": 15, "seed": rand::random::<u32>() })),
            };
            let answer = connection.post_json(path, &body).await?;
            ensure!(answer["unknown"] != false, "the search was not hard: {answer}");
        }
        Ok(())
    }
}
