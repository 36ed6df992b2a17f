//! What a server does for all the runs on its database, whoever plays them.

use std::sync::Arc;

use super::Runs;
use crate::error::{Error, Result};
use crate::store::RunFilter;

pub struct Upkeep(pub Arc<Runs>);

impl Upkeep {
    /// Counts the runs that have expired, with zeros for what they left undone.
    async fn close_expired_runs(&self) -> Result<()> {
        let (idle_since, now) = (self.0.config.surely_expired_before(), self.0.config.clock.now());
        for run in self.0.store.runs.runs(RunFilter::Expired { idle_since, now }).await? {
            // A damaged run has been logged, and must not keep the others open.
            if let Err(Error::Store) = async { self.0.close(&mut self.0.with_waves(run).await?).await }.await
            {
                return Err(Error::Store);
            }
        }
        Ok(())
    }

    /// Records what this server means for the others on its database, and for the runs that they hold.
    pub async fn announce_server(&self) -> Result<()> {
        self.0.players.publish_reserved_names().await?;
        self.note_solver().await
    }

    /// A solver that is on can solve a copy of any task, whichever server holds it.
    async fn note_solver(&self) -> Result<()> {
        if !self.0.players.solver.helps_nobody() {
            self.0.store.runs.note_solver().await?;
        }
        Ok(())
    }

    /// Closes expired runs until it is dropped.
    pub async fn sweep(self) {
        loop {
            tokio::time::sleep(self.0.config.tick()).await;
            // A failure has been logged, and the next round tries again.
            let _ = (self.note_solver().await, self.close_expired_runs().await);
        }
    }
}
