//! A game's states as they come.

use std::sync::Arc;
use std::time::Duration;

use parlor_games::Status;

use crate::error::{Error, Result};
use crate::sessions::{SessionTable, State, Subscription};
use crate::store::ReplayId;

/// Moves made through another process are found by asking the store this often.
const POLL: Duration = Duration::from_millis(500);

/// A slow watcher skips states, and always gets the newest.
pub struct Watcher {
    table: Arc<SessionTable>,
    replay: ReplayId,
    changes: Subscription,
    /// What the last state sent showed. A refused move can end a task without taking a turn.
    shown: (u32, Status),
}

impl Watcher {
    /// With the state now. Watching keeps no session alive.
    pub async fn start(table: Arc<SessionTable>, replay: ReplayId) -> Result<(State, Self)> {
        let changes = table.watchers.subscribe(replay)?;
        let state = State::of(&table.observe(replay).await?.position);
        let shown = (state.turn(), state.play().status());
        Ok((state, Self { table, replay, changes, shown }))
    }

    /// The next state, or `None` once the session has expired.
    pub async fn next(&mut self) -> Option<State> {
        loop {
            let _ = tokio::time::timeout(POLL, self.changes.changed()).await;
            match self.table.observe(self.replay).await {
                Ok(session) if (session.position.turn, session.position.play().status()) != self.shown => {
                    self.shown = (session.position.turn, session.position.play().status());
                    return Some(State::of(&session.position));
                }
                Ok(session) if !session.has_expired(&self.table.config) => {}
                // The database may come back.
                Err(Error::Store) => {}
                _ => return None,
            }
        }
    }
}
