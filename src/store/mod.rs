//! Where everything is kept. A log is opaque text here; `sessions` gives it meaning.

mod ids;
mod location;
mod memory;
mod postgres_url;
mod records;
mod sql;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use async_trait::async_trait;

use crate::clock::{Clock, Millis};

pub use ids::{CardId, ReplayId, RunKey, SessionId};
pub use location::Location;
pub use records::*;
pub use sql::{Admission, Card, Contribution, HighScore, NewPlay, RunFilter, Standing};
pub use sql::{ArcadeTables, CardTables, RunTables};

#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(String);

pub type Result<T> = std::result::Result<T, StoreError>;

/// Only logs have a faster home than SQL in a database that keeps nothing.
#[derive(Clone)]
pub struct Store {
    pub logs: Arc<dyn Logs>,
    pub runs: RunTables,
    pub cards: CardTables,
    pub arcade: ArcadeTables,
}

/// The logs of sessions, and the counts that follow from them.
#[async_trait]
pub trait Logs: Send + Sync {
    /// Stores all of `write` or none of it.
    async fn write(&self, write: Write) -> Result<Written>;

    async fn load(&self, key: Key) -> Result<Option<(Head, Tail)>>;

    /// The log from byte `at` on, or `None` if the session has been deleted.
    async fn tail(&self, replay: ReplayId, at: usize) -> Result<Option<Tail>>;

    /// Deletes the sessions kept as `keep` that were last seen before `before`.
    async fn purge(&self, keep: Keep, before: Millis) -> Result<()>;

    /// Records a name, unless it is new and `limit` names exist already.
    async fn admit_name(&self, name: &str, limit: usize) -> Result<bool>;

    /// The counts of up to `limit` agents, by name from `from` on, and then by game.
    async fn tallies(&self, from: &str, limit: usize) -> Result<Vec<Count>>;

    /// Up to `limit` sessions that were used since then.
    async fn recent(&self, since: Millis, limit: usize) -> Result<Vec<ReplayId>>;

    /// Fails unless the database can be read and written.
    async fn ping(&self) -> Result<()> {
        Ok(())
    }

    /// Leaves the database tidy: for SQLite, as a single file.
    async fn close(&self) {}
}

impl From<StoreError> for crate::error::Error {
    /// An outage fails every request, so its cause is logged once a second.
    fn from(cause: StoreError) -> Self {
        static LOGGED_AT: AtomicI64 = AtomicI64::new(0);
        let second = Clock::System.now() / 1000;
        if LOGGED_AT.swap(second, Ordering::Relaxed) != second {
            tracing::error!(%cause, "the database failed");
        }
        metrics::counter!("parlor_database_failures_total").increment(1);
        Self::Store
    }
}
