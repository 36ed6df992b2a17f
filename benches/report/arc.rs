//! ARC's commands with their frames, against ARC's own server and the same server's `/health`.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::Row;
use crate::client::{CONNECTIONS, Connection};
use crate::player::solution;
use crate::process::{Server, on_other_core};
use crate::rate::{Rate, TURNS};

/// Actions a second of ARC's local server, on this kind of machine.
const REFERENCE: (f64, f64) = (73.0, 155.0);

pub fn run() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("parlor.db").display().to_string();
    let (script, mut rows) = (script()?, Vec::new());
    let launches = script.iter().filter(|mv| *mv == "launch").count();
    for (store, database) in [("in memory", "memory"), ("on SQLite", &file)] {
        for clients in [1, CONNECTIONS] {
            let server = Server::pinned(&["--database", database])?;
            let (actions, health) = on_other_core(measure(&server, &script, clients))?;
            let (slowest, fastest) = REFERENCE;
            rows.push(Row {
                work: format!(
                    "ARC actions {store}, {launches} in {} a launch, {clients} at once",
                    script.len()
                ),
                measured: format!("{actions}; ARC's server makes {slowest} to {fastest}; `/health` {health}"),
                ratio: format!(
                    "{:.0}× its best; {:.0}%",
                    actions.per_second() / fastest,
                    100.0 * actions.over(&health)
                ),
            });
        }
    }
    Ok(rows)
}

/// Each of the six levels is a failed launch and then a shortest win.
fn script() -> Result<Vec<String>> {
    let levels = (1..=6).map(|level| Ok([vec!["launch".to_owned()], solution("sp80", level)?].concat()));
    Ok(levels.collect::<Result<Vec<_>>>()?.concat())
}

async fn measure(server: &Server, script: &[String], clients: usize) -> Result<(Rate, Rate)> {
    let (mut actions, mut health) = <(Rate, Rate)>::default();
    let mut agents = try_join_all((0..clients).map(|_| Agent::open(server))).await?;
    for _ in 0..TURNS {
        health.sample(server, &mut agents, async |a| a.connection.get("/health").await.map(drop)).await?;
        actions.sample(server, &mut agents, async |agent| agent.act(script).await).await?;
    }
    Ok((actions, health))
}

/// A connection that wins play after play. Starting one takes time, and counts as no action.
struct Agent {
    connection: Connection,
    card: Value,
    guid: Value,
    made: usize,
}

impl Agent {
    async fn open(server: &Server) -> Result<Self> {
        let mut connection = Connection::open(server).await?;
        connection.set_header("x-api-key", "bench");
        // As the real client does.
        connection.get("/api/games").await?;
        let card = connection.post_json("/api/scorecard/open", &json!({})).await?["card_id"].take();
        Ok(Self { connection, card, guid: Value::Null, made: 0 })
    }

    async fn act(&mut self, script: &[String]) -> Result<()> {
        let step = self.made % script.len();
        if step == 0 {
            let start = json!({ "game_id": "sp80", "card_id": self.card });
            self.guid = self.connection.post_json("/api/cmd/RESET", &start).await?["guid"].take();
        }
        let mut words = script[step].split(' ');
        let word = words.next();
        let index =
            ["up", "down", "left", "right", "launch", "click"].iter().position(|known| Some(*known) == word);
        let path = format!("/api/cmd/ACTION{}", index.context("no such action")? + 1);
        let body = json!({
            "game_id": "sp80", "guid": self.guid, "x": words.next(), "y": words.next(),
            "reasoning": r#"{"why": "It is the next move of a shortest win."}"#,
        });
        let answer = self.connection.post(&path, &body.to_string()).await?;
        ensure!(step + 1 < script.len() || answer.contains(r#""state":"WIN""#), "a play was not won");
        self.made += 1;
        Ok(())
    }
}
