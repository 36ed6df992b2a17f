//! Reads and start-up on a database of 1,000,000 games, against one of 100,000.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde_json::json;

use crate::client::{CONNECTIONS, Connection};
use crate::history::forfeit_run;
use crate::player::solution;
use crate::process::{Server, on_other_core};
use crate::{Row, median};

const SMALL: usize = 100_000;
const LARGE: usize = 1_000_000;
/// The agents grow in number with the games, and so do their ranked runs.
const GAMES_PER_AGENT: usize = 100;
const GAMES_PER_RUN: usize = 1_000;
const READS: [(&str, &str); 2] = [("`/leaderboard`", "/leaderboard?suite=ladder"), ("`/stats`", "/stats")];

pub fn run() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let files = ["small.db", "large.db"].map(|name| folder.path().join(name));
    on_other_core(fill(&files[0], 0..SMALL))?;
    std::fs::copy(&files[0], &files[1])?;
    on_other_core(fill(&files[1], SMALL..LARGE))?;

    // For each size, the milliseconds of start-up and then of each read.
    let mut times = <[[Vec<f64>; 3]; 2]>::default();
    for _ in 0..15 {
        for (file, times) in files.iter().zip(&mut times) {
            on_other_core(visit(file, times))?;
        }
    }
    let [small, large] = times.map(|times| times.map(median));
    let row = |(work, (small, large))| Row {
        work: format!("{work} with 1,000,000 stored games"),
        measured: format!("{large:.2} ms; with 100,000, {small:.2} ms"),
        ratio: format!("{:.1}×", large / small),
    };
    Ok(["Start-up", READS[0].0, READS[1].0].into_iter().zip(small.into_iter().zip(large)).map(row).collect())
}

fn serve(file: &Path) -> Result<Server> {
    Server::pinned(&["--database", &file.display().to_string(), "--max-sessions", "2000000"])
}

async fn visit(file: &Path, [start_up, reads @ ..]: &mut [Vec<f64>; 3]) -> Result<()> {
    let millis = |since: Instant| since.elapsed().as_secs_f64() * 1e3;
    let started = Instant::now();
    let server = serve(file)?;
    let mut connection = Connection::open(&server).await?;
    connection.get("/ready").await?;
    start_up.push(millis(started));
    for ((_, path), times) in READS.iter().zip(reads) {
        for _ in 0..20 {
            let started = Instant::now();
            let rows = connection.get(path).await?.matches("\"agent-").count();
            times.push(millis(started));
            ensure!(rows >= 100, "{path} shows only {rows} agents");
        }
    }
    server.stop()
}

/// Through the API, so that the database holds what a server really writes.
async fn fill(file: &Path, games: Range<usize>) -> Result<()> {
    let (server, win) = (serve(file)?, json!({ "moves": solution("fix-bolto", 1)? }).to_string());
    let play = async |(lane, mut connection): (usize, Connection)| {
        for game in games.clone().skip(lane).step_by(CONNECTIONS) {
            connection.set_header("x-agent-name", &format!("agent-{}", game / GAMES_PER_AGENT));
            let session = connection.begin("fix-bolto", &json!({})).await?;
            connection.post(&format!("/fix-bolto/s/{session}/move"), &win).await?;
        }
        anyhow::Ok(())
    };
    try_join_all(Connection::all(&server).await?.into_iter().enumerate().map(play)).await?;
    let run = async |(lane, mut connection): (usize, Connection)| {
        for game in games.clone().step_by(GAMES_PER_RUN).skip(lane).step_by(CONNECTIONS / 4) {
            forfeit_run(&mut connection, &format!("agent-{}", game / GAMES_PER_AGENT)).await?;
        }
        anyhow::Ok(())
    };
    try_join_all(Connection::all(&server).await?.into_iter().take(CONNECTIONS / 4).enumerate().map(run))
        .await?;
    server.stop()
}
