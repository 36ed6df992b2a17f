//! Following a game as it is played.

use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::{Error, Parlor, Result, State, limits};
use crate::games::Status;
use crate::store::ReplayId;

/// Moves made through another process are found by asking the store this often.
const POLL: Duration = Duration::from_millis(500);

/// A bell for each session that someone watches. Unwatched sessions pay nothing.
pub(super) struct Bells {
    bells: DashMap<ReplayId, watch::Sender<()>>,
    places: Arc<Semaphore>,
}

impl Default for Bells {
    fn default() -> Self {
        Self { bells: DashMap::new(), places: Arc::new(Semaphore::new(limits::WATCHERS)) }
    }
}

impl Bells {
    pub fn ring(&self, replay: ReplayId) {
        if let Some(bell) = self.bells.get(&replay) {
            bell.send_replace(());
        }
    }
}

/// A slow watcher skips states, and always gets the newest.
pub struct Watcher {
    parlor: Parlor,
    replay: ReplayId,
    bell: watch::Receiver<()>,
    /// What the last state sent showed. A refused move can end a task without taking a turn.
    shown: (u32, Status),
    _place: OwnedSemaphorePermit,
}

impl Parlor {
    /// The state now, and a watcher for those that follow. Watching keeps no session alive.
    pub async fn watch(&self, replay: ReplayId) -> Result<(State, Watcher)> {
        let _place = self.bells.places.clone().try_acquire_owned().map_err(|_| Error::Busy("watchers"))?;
        let bell = self.bells.bells.entry(replay).or_default().subscribe();
        let mut watcher = Watcher { parlor: self.clone(), replay, bell, shown: (0, Status::Playing), _place };
        let state = State::of(&self.observe(replay).await?.progress);
        watcher.shown = (state.turn(), state.play().status());
        Ok((state, watcher))
    }
}

impl Watcher {
    /// The next state, or `None` once the session has expired.
    pub async fn next(&mut self) -> Option<State> {
        loop {
            let _ = tokio::time::timeout(POLL, self.bell.changed()).await;
            match self.parlor.observe(self.replay).await {
                Ok(session) if (session.progress.turn, session.progress.play.status()) != self.shown => {
                    self.shown = (session.progress.turn, session.progress.play.status());
                    return Some(State::of(&session.progress));
                }
                Ok(session) if !self.parlor.has_expired(&session) => {}
                // The database may come back.
                Err(Error::Store) => {}
                _ => return None,
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Its own receiver goes first, so that of two watchers who leave together one sees none left.
        self.bell = watch::channel(()).1;
        self.parlor.bells.bells.remove_if(&self.replay, |_, bell| bell.receiver_count() == 0);
    }
}
