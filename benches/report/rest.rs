//! REST moves against the same server's `/health`, and the memory of idle sessions.

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use parlor::{Puzzle, Solution};
use serde_json::json;

use crate::Row;
use crate::client::{CONNECTIONS, Connection, Rate};
use crate::process::{Server, on_other_core};

const SESSIONS_PER_CONNECTION: usize = 64;
/// The first with ten colours.
pub const LARGE_LEVEL: u32 = 15;

/// A connection that wins a level in each of its sessions, retries, and wins again.
pub struct Player {
    pub connection: Connection,
    sessions: Vec<String>,
    script: Vec<String>,
    made: usize,
}

fn solution(level: u32) -> Result<Vec<String>> {
    let Solution::Shortest(path) = Puzzle::level("fix-bolto", level)?.solve(u64::MAX) else {
        anyhow::bail!("no win")
    };
    Ok(path)
}

impl Player {
    pub async fn seat(mut connection: Connection, level: u32) -> Result<Self> {
        let mut sessions = Vec::new();
        for _ in 0..SESSIONS_PER_CONNECTION {
            sessions.push(connection.begin("fix-bolto", &json!({ "level": level }).to_string()).await?);
        }
        Ok(Self {
            connection,
            sessions,
            script: [solution(level)?, vec!["retry".to_owned()]].concat(),
            made: 0,
        })
    }

    pub async fn seat_all(server: &Server, level: u32) -> Result<Vec<Self>> {
        try_join_all(
            Connection::all(server).await?.into_iter().map(|connection| Self::seat(connection, level)),
        )
        .await
    }

    /// The next session, and its next move.
    pub fn advance(&mut self) -> (&str, &str) {
        let (round, seat) = (self.made / self.sessions.len(), self.made % self.sessions.len());
        self.made += 1;
        (&self.sessions[seat], &self.script[round % self.script.len()])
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

pub fn moves() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let file = |name: &str| folder.path().join(name).display().to_string();
    let mut rows = Vec::new();
    for (store, database, level, target) in [
        ("in memory, 3 colours", "memory".to_owned(), 1, "at least 50%"),
        ("in memory, 10 colours", "memory".to_owned(), LARGE_LEVEL, "at least 50%"),
        ("on SQLite, 3 colours", file("small.db"), 1, "at least 20%"),
        ("on SQLite, 10 colours", file("large.db"), LARGE_LEVEL, "at least 20%"),
    ] {
        let server = Server::pinned(&["--database", &database])?;
        let (mut health, mut moves) = (Rate::default(), Rate::default());
        on_other_core(async {
            let mut players = Player::seat_all(&server, level).await?;
            // By turns, so that a drift of the machine reaches both alike.
            for _ in 0..4 {
                health
                    .sample(&server, &mut players, async |p| p.connection.get("/health").await.map(drop))
                    .await?;
                moves.sample(&server, &mut players, Player::make_move).await?;
            }
            Ok(())
        })?;
        rows.push(Row {
            work: format!("REST moves {store}"),
            measured: format!("{moves}; `/health` {health}"),
            ratio: format!("{:.0}%", 100.0 * moves.per_second() / health.per_second()),
            target,
        });
    }
    Ok(rows)
}

pub fn memory() -> Result<Vec<Row>> {
    let server = Server::pinned(&["--database", "memory", "--max-sessions", "2000000"])?;
    let setup = json!({ "level": LARGE_LEVEL }).to_string();
    let opening = json!({ "moves": solution(LARGE_LEVEL)?[..16] }).to_string();
    let fill = async |connection: &mut Connection, count| {
        for _ in 0..count {
            let session = connection.begin("fix-bolto", &setup).await?;
            connection.post(&format!("/fix-bolto/s/{session}/move"), &opening).await?;
        }
        anyhow::Ok(())
    };
    on_other_core(async {
        let (mut connections, mut rows, mut made) = (Connection::all(&server).await?, Vec::new(), 0);
        let empty = server.resident_bytes()?;
        for sessions in [100_000usize, 1_000_000] {
            let each = (sessions - made).div_ceil(CONNECTIONS);
            try_join_all(connections.iter_mut().map(|connection| fill(connection, each))).await?;
            made += each * CONNECTIONS;
            let bytes = (server.resident_bytes()? - empty) / made as f64;
            rows.push(Row {
                work: format!("Memory of an idle 10-colour session, 16 moves in, among {sessions}"),
                measured: format!("{bytes:.0} bytes"),
                ratio: format!("{:.2} KiB", bytes / 1024.0),
                target: "at most 1 KiB",
            });
        }
        Ok(rows)
    })
}
