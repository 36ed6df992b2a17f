//! The store on SQLite or PostgreSQL.

mod arcade;
mod cards;
mod connect;
mod log_size;
mod readiness;
mod reserved;
mod runs;
mod schema;
mod standings;
mod upgrade;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use sqlx::AnyPool;

use super::records::StoredEnd;
use super::{Count, Head, Keep, Key, Logs, ReplayId, Result, Store, StoreError, Tail, Tally, Write, Written};
use crate::clock::Millis;
pub use arcade::{ArcadeTables, HighScore};
pub use cards::{Admission, Card, CardTables, NewPlay};
use readiness::Readiness;
pub use runs::RunFilter;
pub use standings::{Contribution, Standing};
use writer::Writer;

/// For a database that neither answers nor hangs up.
const QUERY_TIMEOUT: Duration = Duration::from_secs(15);
/// Sessions per `DELETE`, so that moves get their turn in between.
const PURGE_STEP: i64 = 200;

pub struct Sql {
    reading: AnyPool,
    writing: AnyPool,
    writer: Writer,
    readiness: Readiness,
}

#[derive(Clone)]
pub struct RunTables {
    reading: AnyPool,
    writing: AnyPool,
}

impl Sql {
    fn new(reading: AnyPool, writing: AnyPool) -> Self {
        Self { reading, writer: Writer::start(writing.clone()), writing, readiness: Readiness::default() }
    }

    pub fn into_store<L: Logs + 'static>(self, logs: impl FnOnce(Self) -> L) -> Store {
        let (reading, writing) = (|| self.reading.clone(), || self.writing.clone());
        Store {
            runs: RunTables { reading: reading(), writing: writing() },
            cards: CardTables { reading: reading(), writing: writing() },
            arcade: ArcadeTables { reading: reading(), writing: writing() },
            logs: Arc::new(logs(self)),
        }
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(error.to_string())
    }
}

async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let late = |_| StoreError(format!("no answer within {} seconds", QUERY_TIMEOUT.as_secs()));
    Ok(tokio::time::timeout(QUERY_TIMEOUT, work).await.map_err(late)??)
}

macro_rules! select_head {
    ($key:literal) => {
        concat!(
            "SELECT replay, session, agent, keep, coalesce(run, -1), created FROM sessions WHERE ",
            $key,
            " = $1"
        )
    };
}

#[async_trait]
impl Logs for Sql {
    async fn write(&self, write: Write) -> Result<Written> {
        self.writer.write(write).await
    }

    async fn load(&self, key: Key) -> Result<Option<(Head, Tail)>> {
        let query = match key {
            Key::Session(id) => sqlx::query_as(select_head!("session")).bind(id.to_string()),
            Key::Replay(id) => sqlx::query_as(select_head!("replay")).bind(id.0),
        };
        let row: Option<(i64, String, String, i64, i64, i64)> =
            in_time(query.fetch_optional(&self.reading)).await?;
        let Some((replay, session, agent, keep, run, created)) = row else { return Ok(None) };
        let head = session.parse().ok().zip(Keep::from_number(keep)).map(|(session, keep)| Head {
            session,
            replay: ReplayId(replay),
            agent: agent.into(),
            keep,
            run: (run >= 0).then_some(ReplayId(run)),
            created,
        });
        let head = head.ok_or_else(|| StoreError(format!("the row of {} is damaged", ReplayId(replay))))?;
        Ok(self.tail(head.replay, 0).await?.map(|tail| (head, tail)))
    }

    async fn tail(&self, replay: ReplayId, at: usize) -> Result<Option<Tail>> {
        // With the row before `at`, so that the last row is always among them.
        let sql = "SELECT coalesce((SELECT max(seen) FROM sessions AS task WHERE task.run = sessions.run), seen),
            coalesce(at, 0), coalesce(lines, ''), CASE WHEN digest IS NULL THEN 0 ELSE 1 END, coalesce(digest, 0)
            FROM sessions LEFT JOIN log ON log.replay = sessions.replay
            AND at >= coalesce((SELECT max(at) FROM log WHERE replay = $1 AND at < $2), 0)
            WHERE sessions.replay = $1 ORDER BY at";
        let query = sqlx::query_as::<_, (i64, i64, String, i32, i64)>(sql).bind(replay.0).bind(at as i64);
        let rows = in_time(query.fetch_all(&self.reading)).await?;
        Ok(rows.last().map(|&(seen, last_at, ref last, has_digest, digest)| Tail {
            lines: rows.iter().filter(|row| row.1 >= at as i64).map(|row| &*row.2).collect(),
            seen,
            end: Some(StoredEnd {
                length: last_at as usize + last.len(),
                digest: (has_digest == 1).then_some(digest),
            }),
        }))
    }

    async fn purge(&self, keep: Keep, before: Millis) -> Result<()> {
        // The age is asked twice, because PostgreSQL rechecks only the outer condition on a row just used.
        // Without the order it would rather scan the table than use the index.
        let sql = "DELETE FROM sessions WHERE seen < $2
            AND replay IN (SELECT replay FROM sessions WHERE keep = $1 AND seen < $2 ORDER BY seen LIMIT $3)";
        loop {
            let query = sqlx::query(sql).bind(keep as i64).bind(before).bind(PURGE_STEP);
            if in_time(query.execute(&self.writing)).await?.rows_affected() < PURGE_STEP as u64 {
                return Ok(());
            }
        }
    }

    async fn admit_name(&self, name: &str, limit: usize) -> Result<bool> {
        let sql =
            "INSERT INTO names (name, number) SELECT $1, coalesce((SELECT max(number) FROM names), 0) + 1
            WHERE coalesce((SELECT max(number) FROM names), 0) < $2 ON CONFLICT DO NOTHING";
        let query = sqlx::query(sql).bind(name).bind(i64::try_from(limit).unwrap_or(i64::MAX));
        in_time(query.execute(&self.writing)).await?;
        let query = sqlx::query("SELECT number FROM names WHERE name = $1").bind(name);
        Ok(in_time(query.fetch_optional(&self.reading)).await?.is_some())
    }

    async fn tallies(&self, from: &str, limit: usize) -> Result<Vec<Count>> {
        let sql = "SELECT agent, game, games, wins, efficiency, accepted, refused FROM tallies
            WHERE agent IN (SELECT DISTINCT agent FROM tallies WHERE agent >= $1 ORDER BY agent LIMIT $2)
            ORDER BY agent, game";
        let query = sqlx::query_as::<_, (String, String, _, _, _, _, _)>(sql).bind(from).bind(limit as i64);
        let rows = in_time(query.fetch_all(&self.reading)).await?.into_iter();
        let counts = rows.map(|(agent, game, games, wins, efficiency, accepted, refused)| Count {
            agent: agent.into(),
            game: game.into(),
            tally: Tally { games, wins, efficiency, accepted, refused },
        });
        Ok(counts.collect())
    }

    async fn recent(&self, since: Millis, limit: usize) -> Result<Vec<ReplayId>> {
        let mut replays = Vec::new();
        // One range of the index each. Games at this machine's terminal are nobody else's business.
        for keep in [Keep::Anonymous, Keep::Named, Keep::Card] {
            let sql =
                "SELECT replay FROM sessions WHERE keep = $1 AND seen >= $2 ORDER BY seen DESC LIMIT $3";
            let query = sqlx::query_scalar(sql).bind(keep as i64).bind(since).bind(limit as i64);
            replays.extend(in_time(query.fetch_all(&self.reading)).await?.into_iter().map(ReplayId));
        }
        Ok(replays)
    }

    async fn ping(&self) -> Result<()> {
        self.readiness.check(&self.reading, &self.writing).await
    }

    async fn close(&self) {
        self.reading.close().await;
        self.writing.close().await;
    }
}
