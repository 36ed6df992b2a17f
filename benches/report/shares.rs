//! Whether dealing for some clients holds up the others, and whether it stops when they leave.

use std::cell::Cell;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::{join_all, try_join_all};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::client::Connection;
use crate::process::{Server, on_other_core};
use crate::{Row, median};

const STARTS: u32 = 40;
const WINNERS: usize = 3;
const POLLERS: usize = 20;
/// Long enough for the winners to reach a wave that cannot be dealt within one request.
const WINNING_TIME: Duration = Duration::from_secs(40);
const SECOND: Duration = Duration::from_secs(1);

pub fn run() -> Result<Vec<Row>> {
    let server = Server::pinned(&["--database", "memory"])?;
    on_other_core(async {
        let mut rows = vec![long_run(&server, "horizon").await?, long_run(&server, "ladder").await?];
        let quiet = start_runs(&server, 0).await?;
        let behind = |load: &str, busy: f64| Row {
            work: format!("Start a run, behind {load}"),
            measured: format!("{busy:.0} ms; quiet {quiet:.0} ms"),
            ratio: format!("{:.1}×", busy / quiet),
        };
        for (round, count) in [(1, 10), (2, 270)] {
            let flood = join_all((0..count).map(|_| ask_for_rung(&server)));
            let busy = tokio::select! {
                _ = flood => anyhow::bail!("the flood ended first"),
                busy = async { sleep(SECOND).await; start_runs(&server, round).await } => busy?,
            };
            rows.push(behind(&format!("{count} requests for rung 17"), busy));
        }
        sleep(SECOND).await;
        let cpu = server.cpu_seconds()?;
        sleep(SECOND).await;
        let share = format!("{:.0}% of a core", 100.0 * (server.cpu_seconds()? - cpu));
        rows.push(Row {
            work: "Work a second after those clients have left".into(),
            measured: share,
            ratio: String::new(),
        });

        let slowest = Cell::new(0.0);
        let busy = tokio::select! {
            failure = try_join_all((0..WINNERS).map(|_| win_everything(&server, &slowest))) => return Err(failure.unwrap_err()),
            busy = async { sleep(WINNING_TIME).await; start_runs(&server, 3).await } => busy?,
        };
        rows.push(behind(&format!("{WINNERS} agents that win everything and poll"), busy));
        let measured = format!("{:.1} s", slowest.get());
        rows.push(Row {
            work: "The slowest answer to those agents' moves".into(),
            measured,
            ratio: String::new(),
        });
        Ok(rows)
    })
}

/// The median milliseconds, each with boards that nobody has asked for yet.
async fn start_runs(server: &Server, round: u32) -> Result<f64> {
    let (mut connection, mut millis) = (Connection::open(server).await?, Vec::new());
    connection.set_header("x-agent-name", &format!("starter-{round}"));
    for _ in 0..STARTS {
        let started = Instant::now();
        connection.post("/runs", r#"{"suite":"horizon"}"#).await?;
        millis.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(millis))
}

async fn ask_for_rung(server: &Server) -> Result<String> {
    Connection::open(server)
        .await?
        .begin("fix-bolto", &json!({ "rung": 17, "seed": rand::random::<u32>() }))
        .await
}

async fn win_everything(server: &Server, slowest: &Cell<f64>) -> Result<Infallible> {
    let mut connection = Connection::open(server).await?;
    let mut answer = connection.post_json("/runs", &json!({ "suite": "horizon", "tasks": 400 })).await?;
    let run = format!("/runs/{}", answer["run"].as_str().context("no run")?);
    loop {
        let Some(session) = answer["next_task"]["session"].as_str() else {
            let poll = async |_| {
                anyhow::Ok(serde_json::from_str::<Value>(Connection::open(server).await?.get(&run).await?)?)
            };
            answer = try_join_all((0..POLLERS).map(poll)).await?.remove(0);
            continue;
        };
        let board = json!({ "board": answer["next_task"]["state"]["bolts"] });
        let moves = json!({ "moves": connection.post_json("/fix-bolto/solve", &board).await?["path"] });
        let (path, started) = (format!("/fix-bolto/s/{session}/move"), Instant::now());
        let moves = if moves["moves"].is_null() { json!({ "move": "give_up" }) } else { moves };
        answer = connection.post_json(&path, &moves).await?;
        slowest.set(slowest.get().max(started.elapsed().as_secs_f64()));
    }
}

async fn long_run(server: &Server, suite: &str) -> Result<Row> {
    let mut connection = Connection::open(server).await?;
    let mut give_up = async |tasks: usize| {
        let mut answer = connection.post_json("/runs", &json!({ "suite": suite, "tasks": tasks })).await?;
        let started = Instant::now();
        while let Some(session) = answer["next_task"]["session"].as_str() {
            answer = connection
                .post_json(&format!("/fix-bolto/s/{session}/move"), &json!({ "move": "give_up" }))
                .await?;
        }
        anyhow::Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    give_up(40).await?;
    let (short, long) = (give_up(40).await?, give_up(400).await?);
    Ok(Row {
        work: format!("Give up 400 tasks of `{suite}`"),
        measured: format!("{long:.0} ms; 40 take {short:.0} ms"),
        ratio: format!("{:.0}×", long / short),
    })
}
