//! The load of the move benchmarks: Fix Bolto levels, won over and over.

use anyhow::{Result, bail, ensure};
use futures_util::future::try_join_all;
use parlor::{Puzzle, Solution};
use serde_json::json;

use crate::client::Connection;
use crate::process::Server;

const SESSIONS_PER_CONNECTION: usize = 64;
/// The first with ten colours.
pub const LARGE_LEVEL: u32 = 15;
pub const LEVELS: [(u32, &str); 2] = [(1, "3 colours"), (LARGE_LEVEL, "10 colours")];

/// A connection that wins a level in each of its sessions, retries, and wins again.
pub struct Player {
    pub connection: Connection,
    sessions: Vec<String>,
    script: Vec<String>,
    made: usize,
}

pub fn solution(game: &str, level: u32) -> Result<Vec<String>> {
    match Puzzle::level(game, level)?.solve(u64::MAX) {
        Solution::Shortest(path) => Ok(path),
        _ => bail!("level {level} of {game} has no win"),
    }
}

impl Player {
    pub async fn start(mut connection: Connection, level: u32) -> Result<Self> {
        let mut sessions = Vec::new();
        for _ in 0..SESSIONS_PER_CONNECTION {
            sessions.push(connection.begin("fix-bolto", &json!({ "level": level })).await?);
        }
        let script = [solution("fix-bolto", level)?, vec!["retry".to_owned()]].concat();
        Ok(Self { connection, sessions, script, made: 0 })
    }

    pub async fn start_all(server: &Server, level: u32) -> Result<Vec<Self>> {
        try_join_all(
            Connection::all(server).await?.into_iter().map(|connection| Self::start(connection, level)),
        )
        .await
    }

    /// The next session, and its next move.
    pub fn advance(&mut self) -> (&str, &str) {
        let (round, index) = (self.made / self.sessions.len(), self.made % self.sessions.len());
        self.made += 1;
        (&self.sessions[index], &self.script[round % self.script.len()])
    }

    pub async fn make_move(&mut self) -> Result<()> {
        let (session, mv) = self.advance();
        let (path, body) =
            (["/fix-bolto/s/", session, "/move"].concat(), [r#"{"move":""#, mv, r#""}"#].concat());
        let answer = self.connection.post(&path, &body).await?;
        ensure!(answer.starts_with(r#"{"ok":true"#), "{answer}");
        Ok(())
    }
}
