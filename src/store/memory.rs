//! The store that keeps nothing past the process. The logs of plain games live in the map of sessions
//! alone. Benchmark tasks and ARC plays must outlast that map, so they go to a SQL database in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use dashmap::DashSet;

use super::sql::Sql;
use super::{Count, Head, Keep, Key, Logs, ReplayId, Result, Store, Tail, Tally, Write, Written};
use crate::clock::Millis;

type Agents = BTreeMap<Arc<str>, BTreeMap<Cow<'static, str>, Tally>>;

pub struct Memory {
    agents: Mutex<Agents>,
    /// Those that have been loaded from `sql`, where their runs or cards put them.
    in_sql: DashSet<ReplayId>,
    sql: Sql,
    _keeper: Mutex<sqlx::AnyConnection>,
}

impl Memory {
    pub async fn open() -> Result<Store> {
        let (sql, keeper) = Sql::in_memory().await?;
        Ok(sql.into_store(|sql| Self {
            agents: Mutex::default(),
            in_sql: DashSet::new(),
            sql,
            _keeper: Mutex::new(keeper),
        }))
    }

    fn agents(&self) -> MutexGuard<'_, Agents> {
        self.agents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Logs for Memory {
    async fn write(&self, mut write: Write) -> Result<Written> {
        let count = write.count.take();
        if self.in_sql.contains(&write.replay) && self.sql.write(write).await? == Written::Outrun {
            return Ok(Written::Outrun);
        }
        if let Some(Count { agent, game, tally }) = count {
            *self.agents().entry(agent).or_default().entry(game).or_default() += tally;
        }
        Ok(Written::Stored)
    }

    async fn load(&self, key: Key) -> Result<Option<(Head, Tail)>> {
        let loaded = self.sql.load(key).await?;
        if let Some((head, _)) = &loaded {
            self.in_sql.insert(head.replay);
        }
        Ok(loaded)
    }

    async fn tail(&self, replay: ReplayId, at: usize) -> Result<Option<Tail>> {
        if self.in_sql.contains(&replay) {
            return self.sql.tail(replay, at).await;
        }
        Ok(Some(Tail { lines: String::new(), seen: Millis::MIN, end: None }))
    }

    async fn recent(&self, since: Millis, limit: usize) -> Result<Vec<ReplayId>> {
        self.sql.recent(since, limit).await
    }

    async fn purge(&self, _: Keep, _: Millis) -> Result<()> {
        Ok(())
    }

    async fn admit_name(&self, name: &str, limit: usize) -> Result<bool> {
        let mut agents = self.agents();
        if agents.len() < limit {
            agents.entry(name.into()).or_default();
        }
        Ok(agents.contains_key(name))
    }

    async fn tallies(&self, from: &str, limit: usize) -> Result<Vec<Count>> {
        let agents = self.agents();
        let page = agents.range::<str, _>((Bound::Included(from), Bound::Unbounded));
        let counts = page.filter(|(_, games)| !games.is_empty()).take(limit).flat_map(|(agent, games)| {
            games.iter().map(|(game, &tally)| Count { agent: agent.clone(), game: game.clone(), tally })
        });
        Ok(counts.collect())
    }
}
