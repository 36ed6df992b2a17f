//! The memory of idle sessions.

use anyhow::Result;
use futures_util::future::try_join_all;
use serde_json::json;

use crate::Row;
use crate::client::{CONNECTIONS, Connection};
use crate::player::{LARGE_LEVEL, solution};
use crate::process::{Server, on_other_core};

pub fn run() -> Result<Vec<Row>> {
    let server = Server::pinned(&["--database", "memory", "--max-sessions", "2000000"])?;
    let setup = json!({ "level": LARGE_LEVEL });
    let opening = json!({ "moves": solution("fix-bolto", LARGE_LEVEL)?[..16] }).to_string();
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
        for (sessions, among) in [(100_000usize, "100,000"), (1_000_000, "1,000,000")] {
            let each = (sessions - made).div_ceil(CONNECTIONS);
            try_join_all(connections.iter_mut().map(|connection| fill(connection, each))).await?;
            made += each * CONNECTIONS;
            let bytes = (server.resident_bytes()? - empty) / made as f64;
            rows.push(Row {
                work: format!("Memory of an idle 10-colour session, 16 moves in, among {among}"),
                measured: format!("{bytes:.0} bytes"),
                ratio: format!("{:.2} KiB", bytes / 1024.0),
            });
        }
        Ok(rows)
    })
}
