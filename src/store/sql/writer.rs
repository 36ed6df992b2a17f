//! Group commit: whatever arrives during one transaction goes into the next.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write as _;

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe};
use tokio::sync::{mpsc, oneshot};

use super::in_time;
use crate::store::{Result, StoreError, Tally, Write, Written};

/// Each number of rows makes a prepared statement of its own, and sqlx keeps the last 100 per connection.
const GROUP: usize = 64;
const WAITING: usize = 16_384;

type Job = (Write, oneshot::Sender<Result<Written>>);

pub struct Writer(mpsc::Sender<Job>);

impl Writer {
    /// The task ends when the writer is dropped.
    pub fn start(pool: AnyPool) -> Self {
        let (jobs, queue) = mpsc::channel(WAITING);
        tokio::spawn(work(pool, queue));
        Self(jobs)
    }

    pub async fn write(&self, write: Write) -> Result<Written> {
        let (answer, answered) = oneshot::channel();
        self.0.try_send((write, answer)).map_err(|_| StoreError("too many writes are waiting".to_owned()))?;
        answered.await.map_err(|_| StoreError("the writer has stopped".to_owned()))?
    }
}

async fn work(pool: AnyPool, mut queue: mpsc::Receiver<Job>) {
    while let Some(first) = queue.recv().await {
        // Requests that are ready to run get to join this group.
        tokio::task::yield_now().await;
        let mut jobs = vec![first];
        jobs.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(GROUP - 1));
        // One order of keys in every process, so that their transactions do not deadlock.
        jobs.sort_by_key(|(write, _)| write.replay);
        let (writes, answers): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
        match in_time(commit(&pool, &writes)).await {
            Ok(results) => {
                answers.into_iter().zip(results).for_each(|(answer, result)| drop(answer.send(result)))
            }
            Err(error) => {
                // Those that queued behind a failure have waited long enough.
                let queued = std::iter::from_fn(|| queue.try_recv().ok()).map(|(_, answer)| answer);
                answers.into_iter().chain(queued).for_each(|answer| drop(answer.send(Err(error.clone()))));
            }
        }
    }
}

/// A group that one of its writes may have spoilt is tried again write by write.
async fn commit(pool: &AnyPool, writes: &[Write]) -> sqlx::Result<Vec<Result<Written>>> {
    const DEADLOCK: &str = "40P01";
    let is_clash = |error: &sqlx::Error| {
        error.as_database_error().is_some_and(|error| {
            error.is_foreign_key_violation()
                || error.is_unique_violation()
                || error.code().as_deref() == Some(DEADLOCK)
        })
    };
    match transact(pool, writes).await {
        Err(error) if is_clash(&error) => {}
        other => return Ok(other?.into_iter().map(Ok).collect()),
    }
    let mut results = Vec::new();
    for write in writes {
        results.push(match transact(pool, std::slice::from_ref(write)).await {
            Err(error) if is_clash(&error) => Ok(Written::Outrun),
            other => other.map(|written| written[0]).map_err(StoreError::from),
        });
    }
    Ok(results)
}

async fn transact(pool: &AnyPool, writes: &[Write]) -> sqlx::Result<Vec<Written>> {
    // Its first statement writes, so SQLite waits for the lock instead of failing on a stale snapshot.
    let mut transaction = pool.begin().await?;
    insert_heads(&mut transaction, writes).await?;
    let written = insert_lines(&mut transaction, writes).await?;
    let stored = writes.iter().zip(&written).filter(|(_, written)| **written == Written::Stored);
    let stored: Vec<&Write> = stored.map(|(write, _)| write).collect();
    update_seen(&mut transaction, &stored).await?;
    add_tallies(&mut transaction, &stored).await?;
    transaction.commit().await?;
    Ok(written)
}

/// Stores sessions inside another's transaction, so that they exist only if the rest of it does.
pub(super) async fn insert_sessions(db: &mut AnyConnection, writes: &[Write]) -> sqlx::Result<()> {
    for group in writes.chunks(GROUP) {
        insert_heads(db, group).await?;
        insert_lines(db, group).await?;
    }
    Ok(())
}

async fn insert_heads(db: &mut AnyConnection, writes: &[Write]) -> sqlx::Result<()> {
    let heads: Vec<_> = writes.iter().filter_map(|write| write.head.as_ref()).collect();
    let sql = "INSERT INTO sessions (replay, session, agent, keep, run, created, seen) VALUES {ROWS}";
    let Some(mut query) = with_rows(sql, heads.len(), 7) else { return Ok(()) };
    for head in heads {
        query = query.bind(head.replay.0).bind(head.session.to_string()).bind(&*head.agent);
        query = query
            .bind(head.keep as i64)
            .bind(head.run.map(|run| run.0))
            .bind(head.created)
            .bind(head.created);
    }
    query.execute(db).await.map(drop)
}

async fn insert_lines(db: &mut AnyConnection, writes: &[Write]) -> sqlx::Result<Vec<Written>> {
    let place = |write: &Write| (write.replay.0, write.at.length as i64);
    // Of two writes for one place in one group, the first is the one that is tried.
    let mut tried = HashSet::with_capacity(writes.len());
    let rows: Vec<&Write> =
        writes.iter().filter(|write| !write.lines.is_empty() && tried.insert(place(write))).collect();
    // A database that has lost its last rows, as in a failover, must not get lines after the gap.
    let sql = "WITH sent (replay, at, lines, digest, continues) AS (VALUES {ROWS})
        INSERT INTO log (replay, at, lines, digest) SELECT replay, at, lines, digest FROM sent
        WHERE sent.at = 0 OR (
            SELECT log.at + octet_length(log.lines) = sent.at AND coalesce(log.digest, sent.continues) = sent.continues
            FROM log WHERE log.replay = sent.replay ORDER BY log.at DESC LIMIT 1
        ) ON CONFLICT DO NOTHING RETURNING replay, at";
    let mut won = HashSet::with_capacity(rows.len());
    if let Some(query) = with_rows(sql, rows.len(), 5) {
        let query = rows.iter().fold(query, |query, row| {
            let query = query.bind(row.replay.0).bind(row.at.length as i64).bind(&row.lines);
            query.bind(row.at.after(&row.lines).digest).bind(row.at.digest)
        });
        for row in query.fetch_all(db).await? {
            won.insert(<(i64, i64) as sqlx::FromRow<_>>::from_row(&row)?);
        }
    }
    let is_stored = |write: &Write| write.lines.is_empty() || won.remove(&place(write));
    Ok(writes
        .iter()
        .map(is_stored)
        .map(|stored| if stored { Written::Stored } else { Written::Outrun })
        .collect())
}

async fn update_seen(db: &mut AnyConnection, writes: &[&Write]) -> sqlx::Result<()> {
    let rows: Vec<_> = writes.iter().filter_map(|write| Some((write.replay.0, write.seen?))).collect();
    let sql = "WITH used (replay, seen) AS (VALUES {ROWS})
        UPDATE sessions SET seen = used.seen FROM used WHERE sessions.replay = used.replay AND sessions.seen < used.seen";
    let Some(query) = with_rows(sql, rows.len(), 2) else { return Ok(()) };
    rows.into_iter()
        .fold(query, |query, (replay, seen)| query.bind(replay).bind(seen))
        .execute(db)
        .await
        .map(drop)
}

async fn add_tallies(db: &mut AnyConnection, writes: &[&Write]) -> sqlx::Result<()> {
    let mut sums: BTreeMap<(&str, &str), Tally> = BTreeMap::new();
    for count in writes.iter().filter_map(|write| write.count.as_ref()) {
        *sums.entry((&count.agent, &count.game)).or_default() += count.tally;
    }
    let sql = "INSERT INTO tallies (agent, game, games, wins, efficiency, accepted, refused) VALUES {ROWS}
        ON CONFLICT (agent, game) DO UPDATE SET games = tallies.games + excluded.games,
            wins = tallies.wins + excluded.wins, efficiency = tallies.efficiency + excluded.efficiency,
            accepted = tallies.accepted + excluded.accepted, refused = tallies.refused + excluded.refused";
    let Some(mut query) = with_rows(sql, sums.len(), 7) else { return Ok(()) };
    for ((agent, game), Tally { games, wins, efficiency, accepted, refused }) in sums {
        query =
            query.bind(agent).bind(game).bind(games).bind(wins).bind(efficiency).bind(accepted).bind(refused);
    }
    query.execute(db).await.map(drop)
}

/// Spells `{ROWS}` out as `($1,$2),($3,$4)`. With no rows there is nothing to run.
fn with_rows(sql: &'static str, rows: usize, columns: usize) -> Option<Query<'static, Any, AnyArguments>> {
    let mut values = String::new();
    for index in 0..rows * columns {
        let lead = if index == 0 {
            "("
        } else if index % columns == 0 {
            "),("
        } else {
            ","
        };
        let _ = write!(values, "{lead}${}", index + 1);
    }
    (rows > 0).then(|| sqlx::query(AssertSqlSafe(sql.replace("{ROWS}", &(values + ")")))))
}
