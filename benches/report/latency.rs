//! How long a move takes while hard searches fill every solver slot, against a quiet server.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::{try_join, try_join_all};
use serde_json::json;

use crate::client::Connection;
use crate::player::{LARGE_LEVEL, Player};
use crate::process::{Server, on_other_core};
use crate::rate::TURNS;
use crate::solver::shuffles;
use crate::{Row, quantile};

const MOVES_PER_TURN: usize = 400;
/// A server that had no rest would leave the searches no time to be in the way.
const PAUSE: Duration = Duration::from_millis(1);
/// One to run and one to wait, so that the pinned server's one slot is never free.
const SEARCHERS: usize = 2;

pub fn run() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("parlor.db").display().to_string();
    let row = |(store, database)| {
        let (busy, quiet) = on_other_core(measure(&Server::pinned(&["--database", database])?))?;
        Ok(Row {
            work: format!("p99 of a move {store} while searches fill every slot"),
            measured: format!("{busy:.0} µs; quiet {quiet:.0} µs"),
            ratio: format!("{:.1}×", busy / quiet),
        })
    };
    [("in memory", "memory"), ("on SQLite", &file)].into_iter().map(row).collect()
}

async fn measure(server: &Server) -> Result<(f64, f64)> {
    let mut player = Player::start(Connection::open(server).await?, LARGE_LEVEL).await?;
    let (mut busy, mut quiet) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        quiet.extend(time_moves(&mut player).await?);
        let is_over = Cell::new(false);
        let moves = async {
            let (started, cpu) = (Instant::now(), server.cpu_seconds()?);
            busy.extend(time_moves(&mut player).await?);
            is_over.set(true);
            let load = (server.cpu_seconds()? - cpu) / started.elapsed().as_secs_f64();
            ensure!(load > 0.3, "the searches kept the core only {:.0}% busy", 100.0 * load);
            Ok(())
        };
        try_join(try_join_all((0..SEARCHERS).map(|_| search_until(server, &is_over))), moves).await?;
    }
    Ok((quantile(busy, 0.99), quantile(quiet, 0.99)))
}

async fn time_moves(player: &mut Player) -> Result<Vec<f64>> {
    let mut micros = Vec::new();
    for _ in 0..MOVES_PER_TURN {
        tokio::time::sleep(PAUSE).await;
        let started = Instant::now();
        player.make_move().await?;
        micros.push(started.elapsed().as_secs_f64() * 1e6);
    }
    Ok(micros)
}

/// A third empty tube and tall stacks leave so many moves that a search spends its whole budget.
async fn search_until(server: &Server, is_over: &Cell<bool>) -> Result<()> {
    let board: Vec<Vec<char>> = shuffles(12, 8)[0].iter().map(|stack| stack.chars().collect()).collect();
    let (mut connection, setup) = (Connection::open(server).await?, json!({ "board": board, "empty": 1 }));
    while !is_over.get() {
        let answer = connection.post_json("/ball-sort/solve", &setup).await?;
        ensure!(answer["unknown"] == true, "the search was not hard: {answer}");
    }
    Ok(())
}
