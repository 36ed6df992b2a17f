//! The store that keeps nothing past the process. Logs live in the map of sessions alone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;

use super::*;

type Agents = BTreeMap<Arc<str>, BTreeMap<Cow<'static, str>, Tally>>;

#[derive(Default)]
pub struct Memory {
    agents: Mutex<Agents>,
}

impl Memory {
    fn agents(&self) -> MutexGuard<'_, Agents> {
        self.agents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Store for Memory {
    async fn write(&self, write: Write) -> Result<Written> {
        if let Some(Count { agent, game, tally }) = write.count {
            *self.agents().entry(agent).or_default().entry(game).or_default() += tally;
        }
        Ok(Written::Stored)
    }

    async fn load(&self, _: Key) -> Result<Option<(Head, Tail)>> {
        Ok(None)
    }

    async fn tail(&self, _: ReplayId, _: usize) -> Result<Option<Tail>> {
        Ok(Some(Tail { lines: String::new(), seen: Millis::MIN }))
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
