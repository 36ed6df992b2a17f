//! REST moves against the same server's `/health`.

use anyhow::Result;

use crate::Row;
use crate::player::{LEVELS, Player};
use crate::process::{Server, on_other_core};
use crate::rate::{Rate, TURNS};

pub fn run() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("parlor.db").display().to_string();
    let mut rows = Vec::new();
    for (store, database) in [("in memory", "memory"), ("on SQLite", &file)] {
        for (level, size) in LEVELS {
            let (moves, health) = on_other_core(measure(&Server::pinned(&["--database", database])?, level))?;
            rows.push(Row {
                work: format!("REST moves {store}, {size}"),
                measured: format!("{moves}; `/health` {health}"),
                ratio: format!("{:.0}%", 100.0 * moves.over(&health)),
            });
        }
    }
    Ok(rows)
}

async fn measure(server: &Server, level: u32) -> Result<(Rate, Rate)> {
    let (mut moves, mut health) = <(Rate, Rate)>::default();
    let mut players = Player::start_all(server, level).await?;
    for _ in 0..TURNS {
        health.sample(server, &mut players, async |p| p.connection.get("/health").await.map(drop)).await?;
        moves.sample(server, &mut players, Player::make_move).await?;
    }
    Ok((moves, health))
}
