//! Finishing a ranked run under a name with a long history, against a name with none.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::client::Connection;
use crate::process::{Server, on_other_core};
use crate::{Row, median};

const HISTORY: usize = 500;
const SAMPLES: usize = 20;

pub fn run() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let server = Server::pinned(&["--database", &folder.path().join("parlor.db").display().to_string()])?;
    let (mut veteran, mut newcomers) = (Vec::new(), Vec::new());
    on_other_core(async {
        let mut connection = Connection::open(&server).await?;
        for _ in 0..HISTORY {
            forfeit_run(&mut connection, "veteran").await?;
        }
        for sample in 0..SAMPLES {
            veteran.push(forfeit_run(&mut connection, "veteran").await?);
            newcomers.push(forfeit_run(&mut connection, &format!("newcomer-{sample}")).await?);
        }
        Ok(())
    })?;
    let (veteran, newcomer) = (median(veteran), median(newcomers));
    Ok(vec![Row {
        work: format!("The move that finishes a ranked run, after {HISTORY} runs under that name"),
        measured: format!("{veteran:.1} ms; after none {newcomer:.1} ms"),
        ratio: format!("{:.1}×", veteran / newcomer),
    }])
}

/// Gives up every task, and returns the milliseconds of the last move.
pub async fn forfeit_run(connection: &mut Connection, name: &str) -> Result<f64> {
    connection.set_header("x-agent-name", name);
    let run = connection.post_json("/runs", &json!({ "suite": "ladder" })).await?;
    let (mut millis, mut has_finished) = (0.0, false);
    for task in run["tasks"].as_array().context("no tasks")? {
        let (session, started) = (task["session"].as_str().context("no session")?, Instant::now());
        let answer =
            connection.post(&format!("/fix-bolto/s/{session}/move"), r#"{"move":"give_up"}"#).await?;
        (millis, has_finished) = (started.elapsed().as_secs_f64() * 1e3, answer.contains("\"scorecard\""));
    }
    ensure!(has_finished, "the run did not finish");
    Ok(millis)
}
