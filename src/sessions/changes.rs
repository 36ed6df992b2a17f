//! Waking those who watch a session when it changes. Unwatched sessions pay nothing.

use std::sync::Arc;

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::error::{Error, Result};
use crate::limits;
use crate::store::ReplayId;

type Channels = Arc<DashMap<ReplayId, watch::Sender<()>>>;

pub struct Watchers {
    channels: Channels,
    places: Arc<Semaphore>,
}

impl Default for Watchers {
    fn default() -> Self {
        Self { channels: Arc::default(), places: Arc::new(Semaphore::new(limits::WATCHERS)) }
    }
}

impl Watchers {
    pub fn notify(&self, replay: ReplayId) {
        if let Some(channel) = self.channels.get(&replay) {
            channel.send_replace(());
        }
    }

    pub fn subscribe(&self, replay: ReplayId) -> Result<Subscription> {
        let _place = self.places.clone().try_acquire_owned().map_err(|_| Error::Busy("watchers"))?;
        let receiver = self.channels.entry(replay).or_default().subscribe();
        Ok(Subscription { channels: self.channels.clone(), replay, receiver, _place })
    }
}

pub struct Subscription {
    channels: Channels,
    replay: ReplayId,
    receiver: watch::Receiver<()>,
    _place: OwnedSemaphorePermit,
}

impl Subscription {
    pub async fn changed(&mut self) {
        // The sender lives as long as any subscription to it.
        let _ = self.receiver.changed().await;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        // Its own receiver goes first, so that of two watchers who leave together one sees none left.
        self.receiver = watch::channel(()).1;
        self.channels.remove_if(&self.replay, |_, channel| channel.receiver_count() == 0);
    }
}
